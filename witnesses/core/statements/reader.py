"""What a statement says of the person, with the words that each fact came from.

It reads by rule, and in doubt proposes nothing. An adjective counts only where it is plainly said
of the person or of a part of them: one that stands by a word that is not known is left alone.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mugshots.core.scale import HIGHEST, LOWEST
from witnesses.core.statements.tokens import Token, tokens_of
from witnesses.core.statements.vocabulary import ONLY_DENIED, PERSON, Meaning, Vocabulary

MIDDLE = (LOWEST + HIGHEST) // 2
# What an adjective is said of, where that is neither the person nor a part of them.
OTHER = "other"
_NOUNS = ("part", "person", "pronoun", "thing", "bystander", "mark")
_DEGREE = ("very", "slightly", "filler")
_JOINS = ("and", "or", "comma")
# Where a mark is, by the part named. Any other part is on the face.
_PLACES = {"head": "head", "hair": "head", "ears": "head", "neck": "neck", "arms": "arm"}
_PLACES |= {"shoulders": "arm", "hands": "hand", "legs": "leg", "feet": "foot", "skin": ""}
_PLACES |= {"chest": "chest", "abdomen": "abdomen", "back": "back", "build": "", "height": ""}
# How many tokens after a mark its place may be named: "of a snake on the left side of his neck".
_PLACE_WITHIN = 14


@dataclass(frozen=True)
class Proposal:
    """`fact` is "answer", "sex", "age", "height_cm" or "mark"."""

    fact: str
    # An answer's feature, or a mark's kind.
    key: str
    # A level, a sex, the two ends of a range, or a mark's place.
    value: int | str | tuple[int, int]
    # Where in the statement it was said.
    start: int
    end: int


def read_statement(statement: str, vocabulary: Vocabulary) -> list[Proposal]:
    """In the order said. Of two answers that disagree, neither is proposed."""
    tokens, language = tokens_of(statement, vocabulary)
    found = list(_Reader(tokens, vocabulary, spanish=language == "es").proposals())
    said: dict[tuple[object, ...], list[Proposal]] = {}
    for each in found:
        place = each.value if each.fact == "mark" else ""
        said.setdefault((each.fact, each.key, place), []).append(each)
    return sorted(filter(None, map(_settled, said.values())), key=lambda each: each.start)


def _settled(said: Sequence[Proposal]) -> Proposal | None:
    """The later of two close values is the more exact, as in "short, buzzed really"."""
    values = [each.value for each in said]
    if levels := [value for value in values if isinstance(value, int)]:
        return said[-1] if max(levels) - min(levels) <= 1 else None
    if ranges := [value for value in values if isinstance(value, tuple)]:
        low, high = min(each[0] for each in ranges), max(each[1] for each in ranges)
        near = high - low <= max(b - a for a, b in ranges) + 10
        return (
            Proposal(said[0].fact, "", (low, high), said[0].start, said[0].end) if near else said[0]
        )
    return said[0]


@dataclass
class _Reader:
    tokens: list[Token]
    vocabulary: Vocabulary
    spanish: bool
    # The features that a noun has been given an answer for by its adjective: "thick beard".
    _qualified: set[tuple[int, str]] = field(default_factory=set)

    def proposals(self) -> Iterator[Proposal]:
        self.sex, self.muted = "", set[int]()
        self.muted = set(self._muted())
        if sex := self._sex():
            self.sex = str(sex.value)
            self.muted = set(self._muted())
            yield sex
        heard = [at for at in range(len(self.tokens)) if at not in self.muted]
        for at in heard:
            if self.tokens[at].describes:
                yield from self._described(at)
        for at in heard:
            token = self.tokens[at]
            if token.measure and self._measures_the_person(at):
                value = token.measure.low, token.measure.high
                yield Proposal(token.measure.kind, "", value, token.start, token.end)
            elif token.has("mark"):
                yield from self._marked(at)
            elif token.names_a_feature:
                yield from self._named(at)

    # Who is being spoken of

    def _muted(self) -> Iterator[int]:
        """Tokens that are about someone else, or that the witness says they do not know."""
        until: tuple[str, ...] = ()
        for at, token in enumerate(self.tokens):
            if token.has(*until):
                until = ()
            if token.has("unsure") and not until:
                until = ("stop", "comma", "but")
            elif token.has("self", "compare"):
                until = ("stop", "comma", "but", "pronoun", "person", "owner", "see")
            elif self._is_someone_else(at):
                spoken_of = self._next(at, skipping=("comma", *_DEGREE))
                if spoken_of.has("be", "have", "of") or (self.spanish and spoken_of.describes):
                    until = ("stop", "but", "pronoun", "person")
                yield at
            if until:
                yield at

    def _is_someone_else(self, at: int) -> bool:
        token = self.tokens[at]
        if token.has("bystander"):
            return True
        if not token.has("person") or token.describes and self.spanish and self._follows_noun(at):
            return False
        sex, first = token.meaning.roles["person"], self._phrase_start(at)
        # After the person has been introduced, "pushed an old man" brings in another.
        introduced = any(each.has("person", "pronoun") for each in self.tokens[:first])
        before = self._token(first - 1)
        as_object = self._token(first).has("article") and (
            before.is_unknown or before.has("at", "have", "of")
        )
        return bool(sex and self.sex and sex != self.sex) or (introduced and as_object)

    def _follows_noun(self, at: int) -> bool:
        return self._token(at - 1).has("part", "thing", *_DEGREE)

    def _sex(self) -> Proposal | None:
        """By a majority of the words that give one, with the first counting a little more."""
        votes, first = Counter[str](), dict[str, Token]()
        for at, token in enumerate(self.tokens):
            roles = token.meaning.roles
            sex = roles.get("person") or roles.get("pronoun") or roles.get("owner")
            if sex and at not in self.muted and not self._is_denied(at):
                if not (token.describes and self._follows_noun(at)):
                    votes[sex] += 2 + (not votes)
                    first.setdefault(sex, token)
        for sex, _ in votes.most_common(1):
            return Proposal("sex", "", sex, first[sex].start, first[sex].end)
        return None

    def _measures_the_person(self, at: int) -> bool:
        ahead = self._token(at + 1)
        of_another = ahead.has("thing", "bystander") or (
            ahead.has("person") and at + 1 in self.muted
        )
        subject, linked = self._subject(at, skipping=("of", "owner", "article", "at"))
        return not (of_another or self._is_denied(at) or (subject == OTHER and linked))

    # Adjectives

    def _described(self, at: int) -> Iterator[Proposal]:
        token = self.tokens[at]
        part, noun = self._said_of(at)
        first, last = sorted((at, at if noun is None or abs(noun - at) > 6 else noun))
        start, end = self.tokens[min(first, self._degree(at)[1])].start, self.tokens[last].end
        for feature, value in token.meaning.answers.get(part, {}).items():
            degree, _ = self._degree(at)
            if not self._is_denied(at):
                value = _to_degree(value, degree)
            elif self._denies_both_ends(at, part, feature):
                value = MIDDLE
            elif degree == "very" and value != MIDDLE:
                value = MIDDLE - 1 if value > MIDDLE else MIDDLE + 1
            else:
                continue
            self._qualified.add((noun or 0, feature))
            yield Proposal("answer", feature, value, start, end)

    def _denies_both_ends(self, at: int, part: str, feature: str) -> bool:
        """As in "not fat, not thin"."""
        near = range(max(0, at - 5), min(len(self.tokens), at + 6))
        values = [
            self.tokens[each].meaning.answers.get(part, {}).get(feature, MIDDLE)
            for each in near
            if self._is_denied(each)
        ]
        return min(values) < MIDDLE < max(values)

    def _said_of(self, at: int) -> tuple[str, int | None]:
        """The part that an adjective describes, and the place of its noun if that is near."""
        token = self.tokens[at]
        senses = token.meaning.answers
        ahead, noun, joined = self._noun_ahead(at)
        behind, linked = self._subject(at)
        if self.spanish and linked and (behind in senses or behind == OTHER):
            return behind, self._noun_behind(at)
        if ahead and not joined and not (linked and behind in senses and ahead not in senses):
            if not self.spanish or ahead in senses:
                return self._part_in(noun, senses) or ahead, noun
        if ahead in senses and joined and not (linked and behind in senses):
            # "Short, dark hair" could be either, unless "had" or "with" came before it.
            possessed = self._token(self._phrase_start(at) - 1).has("have", "owner")
            if possessed or PERSON not in senses or self._token(at + 1).has("and"):
                return ahead, noun
            return OTHER, None
        if ahead == OTHER and token.has("general") and not linked:
            return OTHER, None
        if linked:
            return behind, self._noun_behind(at)
        if behind in senses and behind != PERSON:
            # In "brown hair, thin", it may be the hair or the person.
            return OTHER if PERSON in senses else behind, self._noun_behind(at)
        return OTHER if behind == OTHER and token.has("general") else PERSON, None

    def _part_in(self, noun: int | None, senses: Mapping[str, object]) -> str:
        """In "shaved head of hair" or "long hair style", the noun's own part."""
        part = self._token(noun).meaning.roles.get("part", "") if noun is not None else ""
        return part if part in senses else ""

    def _noun_ahead(self, at: int) -> tuple[str, int | None, bool]:
        """What follows an adjective and its fellows, and whether a comma or "and" came between."""
        joined, unknown = False, 0
        for place in range(at + 1, at + 10):
            token = self._token(place)
            if self._is_noun(place):
                if self._token(place - 1).has(*_JOINS):
                    break
                # The first of two nouns only qualifies the second, as in "long face mask".
                last = (
                    place + 1
                    if self._token(place + 1).has("thing") and not token.has("part", "person")
                    else place
                )
                return self._what_is(last), last, joined
            if token.is_unknown and unknown < 2 and not self.spanish:
                unknown += 1
            elif token.has(*_JOINS) and not (self.spanish or self._token(place - 1).has(*_JOINS)):
                joined = True
            elif self.spanish or not (token.describes or token.has(*_DEGREE)):
                break
        beside_unknown = self._next(at, skipping=("general",)).is_unknown and not self.spanish
        return (OTHER if beside_unknown and self.tokens[at].has("general") else ""), None, False

    def _subject(self, at: int, skipping: tuple[str, ...] = ()) -> tuple[str, bool]:
        """What was last spoken of, and whether a verb or its nearness links the token to that."""
        verb = comma = False
        for place in range(at - 1, -1, -1):
            token = self.tokens[place]
            if token.has("it") and not token.has("have"):
                earlier = next((p for p in range(place - 1, -1, -1) if self._is_noun(p)), None)
                topic = OTHER if earlier is None else self._what_is(earlier)
                return OTHER if topic == PERSON else topic, True
            if self._is_noun(place) or token.is_unknown:
                what = OTHER if token.is_unknown else self._what_is(place)
                if token.is_unknown and comma and not verb:
                    return OTHER, False
                return what, verb and not (
                    comma and what != OTHER and self._changes_topic(place, at)
                ) or not comma
            if token.has("be"):
                verb = True
                if self.spanish and self._token(place - 1).has(
                    "stop", "comma", "and", "but", "not"
                ):
                    return PERSON, not comma
            elif token.has("comma", "and"):
                if verb:
                    return PERSON, True
                comma = comma or token.has("comma") or not self._token(place - 1).describes
            elif token.measure:
                comma = True
            elif not (
                token.describes or token.has("or", "not", "article", "of", *_DEGREE, *skipping)
            ):
                break
        return PERSON, False

    def _changes_topic(self, noun: int, at: int) -> bool:
        return self._what_is(noun) not in self.tokens[at].meaning.answers

    def _noun_behind(self, at: int) -> int | None:
        return next((place for place in range(at - 1, -1, -1) if self._is_noun(place)), None)

    def _is_noun(self, at: int) -> bool:
        token = self._token(at)
        if token.describes and token.has("person") and self._follows_noun(at):
            return False
        return token.has(*_NOUNS) or token.names_a_feature

    def _what_is(self, noun: int) -> str:
        token = self.tokens[noun]
        if noun in self.muted or self._token(self._phrase_start(noun)).has("mine"):
            return OTHER
        return token.meaning.roles.get("part") or (
            PERSON if token.has("person", "pronoun") else OTHER
        )

    # Nouns that are features, and marks

    def _named(self, at: int) -> Iterator[Proposal]:
        token, denied = self.tokens[at], self._is_denied(at)
        if self._token(self._phrase_start(at)).has("mine"):
            return
        degree, first = self._degree(at)
        for feature, value in token.meaning.answers[""].items():
            if (at, feature) in self._qualified or (value == ONLY_DENIED and not denied):
                continue
            # Without a ponytail, hair can still be any length.
            if (
                not denied
                or value == ONLY_DENIED
                or (value == MIDDLE + 1 and "hair" not in feature)
            ):
                level = LOWEST if denied else _to_amount(value, degree)
                yield Proposal("answer", feature, level, self.tokens[first].start, token.end)

    def _marked(self, at: int) -> Iterator[Proposal]:
        token, kind = self.tokens[at], self.tokens[at].meaning.roles["mark"]
        places = dict(self._places(at))
        senses = {**self.vocabulary.for_marks, **token.meaning.answers}
        if self._is_denied(at):
            where = [f"{kind}:{place}" for place in places] or [
                p for p in senses if p.startswith(f"{kind}:")
            ]
            for feature in {feature for each in where for feature in senses.get(each, {})}:
                yield Proposal("answer", feature, LOWEST, self._token(at - 1).start, token.end)
            return
        for place, noun in (places or {"": at}).items():
            start, end = self.tokens[min(at, noun)].start, self.tokens[max(at, noun)].end
            yield Proposal("mark", kind, place, start, end)
            for feature, value in senses.get(f"{kind}:{place}", {}).items():
                yield Proposal(
                    "answer", feature, _to_amount(value, self._degree(at)[0]), start, end
                )

    def _places(self, at: int) -> Iterator[tuple[str, int]]:
        """As in "neck tattoo", "face covered in tattoos" and "scar on his cheek and neck"."""
        back = at - 1
        while self._token(back).has("be", "very", "filler"):
            back -= 1
        located, found = self.tokens[at].has("mark") and self._token(at + 1).has("part"), False
        for place in range(at + 1, at + _PLACE_WITHIN):
            token = self._token(place)
            if token.has("stop", "but", "not", "have") or (
                token.has("mark") and (found or located)
            ):
                break
            if found and not (token.has("and", "owner", "filler", "at", "part", "of")):
                break
            located = located or token.has("at", "of")
            if located and token.has("part") and not (self._token(place - 1).describes and found):
                found = True
                yield _PLACES.get(token.meaning.roles["part"], "face"), place
            elif token.has("comma") and not self._next(place, skipping=_DEGREE).has("at"):
                break
        if not found and self._token(back).has("part"):
            yield _PLACES.get(self.tokens[back].meaning.roles["part"], "face"), back

    # Degree and denial

    def _degree(self, at: int) -> tuple[str, int]:
        """Either "very", "slightly" or "", and where the phrase then starts."""
        first = at - 1
        while self._token(first).has("filler", "article") and not self._token(first).has(
            "very", "slightly"
        ):
            first -= 1
        degree = next((role for role in ("slightly", "very") if self._token(first).has(role)), "")
        return (degree, first) if degree else ("", at)

    def _is_denied(self, at: int) -> bool:
        """A denial reaches through "or" and a list that ends in one, but not through "and"."""
        listing = False
        for place in range(at - 1, -1, -1):
            token = self.tokens[place]
            if token.has("not"):
                return not self._token(place + 1).has("comma")
            if token.has("or") or (token.has("comma") and (listing or self._list_ends_in_or(at))):
                listing = True
            elif (
                self._is_noun(place)
                and not token.has("pronoun")
                or token.describes
                or token.is_unknown
            ):
                if not listing and not (token.describes and self._is_noun(at)):
                    return False
            elif not token.has(
                "be", "have", "see", "article", "owner", "of", "pronoun", "self", *_DEGREE
            ):
                return False
        return False

    def _list_ends_in_or(self, at: int) -> bool:
        while self._is_noun(at) and self._token(at + 1).has("comma"):
            at += 2
        return self._token(at).has("or") or (self._is_noun(at) and self._token(at + 1).has("or"))

    # Moving about

    def _phrase_start(self, at: int) -> int:
        """Back over a noun's adjectives, to its article if it has one."""
        while (before := self._token(at - 1)).describes or before.measure or before.has(*_DEGREE):
            at -= 1
        return at - self._token(at - 1).has("article", "mine")

    def _next(self, at: int, *, skipping: tuple[str, ...]) -> Token:
        while self._token(at + 1).has(*skipping) and not self._token(at + 1).has("be"):
            at += 1
        return self._token(at + 1)

    def _token(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else _BEYOND


_BEYOND = Token(0, 0, Meaning("en", {"stop": ""}))


def _to_degree(value: int, degree: str) -> int:
    """Towards the nearer end of the scale, or away from it."""
    if degree == "very" and value != MIDDLE:
        return LOWEST if value < MIDDLE else HIGHEST
    return min(max(value, LOWEST + 1), HIGHEST - 1) if degree == "slightly" else value


def _to_amount(value: int, degree: str) -> int:
    """For a scale that runs from none to much."""
    if degree == "very" and value >= MIDDLE:
        return min(value + 1, HIGHEST)
    return max(value - 1, LOWEST + 1) if degree == "slightly" and value > LOWEST else value
