"""What an adjective or a measure is said of: the person, a part of them, or something else."""

from dataclasses import dataclass
from itertools import takewhile

from witnesses.core.statements.tokens import NOUNS, PADDING, Token
from witnesses.core.statements.vocabulary import PERSON

# Clothes, cars and other people, and whatever cannot be told.
OTHER = "other"
_JOINS = ("comma", "and", "or")
_OPENERS = ("have", "article", "owner", "mine")
# What may lie between a noun and something that is said of it later.
_PREDICATE = ("adjective", "origin", "measure", "not", "or", "article", "of", "over", "under")


@dataclass(frozen=True)
class Subject:
    part: str
    noun: Token | None = None
    # Whether a verb such as "was" ties the word to the noun.
    by_verb: bool = False
    # Whether a comma or the like parts them.
    apart: bool = False


def subjects_of(adjective: Token) -> list[Subject]:
    """There are two in "brown hair and eyes", and in "pelo y ojos negros"."""
    first = _subject_of(adjective)
    if not first.noun or first.part in (PERSON, OTHER):
        return [first]
    if first.noun.start > adjective.start:
        join, second = first.noun.next, first.noun.next.next
    else:
        join = first.noun.before("owner")
        second = join.previous
    is_bare = not (second.previous.has("adjective") or second.next.has("adjective", "be", "mark"))
    if join.has("and") and second.has("part") and is_bare and not second.has("feature"):
        return [first, Subject(second.roles["part"], second)]
    return [first]


def _subject_of(adjective: Token) -> Subject:
    if adjective.has("person"):
        return Subject(PERSON, adjective)
    if part := _part_after_preposition(adjective):
        return Subject(part.roles["part"], part)
    ahead, behind = _noun_ahead(adjective), noun_behind(adjective)
    if ahead and _goes_with_noun_ahead(adjective, ahead, behind):
        return ahead
    if ahead and _could_go_either_way(adjective, ahead, behind):
        return Subject(OTHER)
    if behind.part != PERSON and behind.part in adjective.answers:
        return _part_or_person(adjective, behind)
    if PERSON not in adjective.answers and not adjective.has("origin"):
        return _topic(adjective)
    return Subject(OTHER if _stays_with(adjective, behind) else PERSON)


def noun_behind(word: Token) -> Subject:
    """With no noun in its clause, a word is about the person."""
    verb, apart = None, False
    for token in word.earlier():
        if token.has("it"):
            return Subject(*_last_part(token), by_verb=True, apart=apart)
        if token.has("unknown", *NOUNS):
            noun = _subject_of_verb(token, verb) if verb else token
            return Subject(_part_named(noun), noun, by_verb=bool(verb), apart=apart)
        if token.has("be"):
            verb = token
        elif token.has("comma", "and") or (token.has("but") and not verb):
            if verb and not verb.has("which"):
                break
            # "And" goes on with a list of adjectives, or else starts something new.
            apart |= token.has("comma") or not token.before(*PADDING).has("adjective")
        elif not token.has(*_PREDICATE, *PADDING):
            break
    return Subject(PERSON, by_verb=bool(verb), apart=apart)


def _topic(adjective: Token) -> Subject:
    """The part still being spoken of, in "his eyebrows sat low and were very straight"."""
    noun = adjective.before("unknown", "be", "adjective", *_JOINS, *PADDING)
    if adjective.after(*PADDING).has("unknown") and adjective.language == "en":
        return Subject(OTHER)
    # In Spanish, the word before it may be a noun that is not known.
    if adjective.before(*PADDING).has("unknown") and adjective.language == "es":
        return Subject(OTHER)
    return Subject(_part_named(noun), noun) if noun.has("part") else Subject(OTHER)


def _part_after_preposition(adjective: Token) -> Token | None:
    """As in "thin in the face" and "ancho de cara", but not in "alto, de cara ancha"."""
    part = adjective.next.after("owner")
    has_its_own = part.after(*PADDING).has("adjective")
    fits = part.roles.get("part") in adjective.answers
    return part if adjective.next.has("of") and fits and not has_its_own else None


def _noun_ahead(adjective: Token) -> Subject | None:
    """The noun that ends a run of adjectives. A word that is not known may be one."""
    unknown, apart = list[Token](), False
    for token in adjective.later():
        if token.has(*NOUNS) and not (token.has("pronoun") or token.previous.has(*_JOINS)):
            return Subject(_part_named(token), token, apart=apart)
        if token.text == "one":
            return Subject(OTHER, token) if adjective.has("general") else None
        if token.has("unknown") and adjective.language == "en" and len(unknown) < 2 and not apart:
            unknown.append(token)
        elif token.has(*_JOINS) and not unknown:
            apart = True
        elif not token.has("adjective", "origin", *PADDING):
            break
    return Subject(OTHER, unknown[0]) if unknown else None


def _goes_with_noun_ahead(adjective: Token, ahead: Subject, behind: Subject) -> bool:
    fits, suits_person = ahead.part in adjective.answers, _suits_person(adjective)
    follows_its_part = behind.part != PERSON and not behind.apart
    if adjective.language == "es":
        # Adjectives follow their nouns, but for the like of "poco pelo".
        return fits and not (suits_person or ahead.apart or follows_its_part)
    if follows_its_part and behind.part in adjective.answers and _awaits_adjective(behind):
        return False
    if ahead.part == PERSON or adjective.before("adjective", *_JOINS, *PADDING).has(*_OPENERS):
        return fits or not ahead.apart or adjective.has("general") or not suits_person
    if adjective.after(*PADDING) is ahead.noun:
        return fits or adjective.has("general") or not _names_looks(ahead)
    if not suits_person:
        return not ahead.apart or (fits and behind.part not in adjective.answers)
    if ahead.apart or _is_predicate_of_person(adjective, behind):
        return False
    return _whole_run_fits(adjective, ahead) or (ahead.part == OTHER and adjective.has("general"))


def _could_go_either_way(adjective: Token, ahead: Subject, behind: Subject) -> bool:
    """As "short" could in "Male, short, dark hair"."""
    if adjective.language == "es" or behind.by_verb or not ahead.apart or ahead.part != "hair":
        return False
    if not (adjective.has("general") and _whole_run_fits(adjective, ahead)):
        return False
    # "Tall, thin, dark hair" is still describing the person.
    earlier = adjective.before("comma", "and", *PADDING)
    in_a_list = earlier.has("measure") or (
        PERSON in earlier.answers and "hair" not in earlier.answers
    )
    return not (in_a_list or _is_settled(adjective, ahead))


def _part_or_person(adjective: Token, behind: Subject) -> Subject:
    """For an adjective that suits the part named before it."""
    adjoins = not behind.apart and (adjective.language == "es" or _awaits_adjective(behind))
    gap = takewhile(lambda each: each.has("comma", *PADDING), adjective.earlier())
    if behind.by_verb or adjoins or any(each.has("correction") for each in gap):
        return behind
    if adjective.answers[behind.part] == adjective.answers.get(PERSON):
        return behind
    if PERSON not in adjective.answers:
        # In "short hair, white, thirties", it is a word for race.
        is_origin = adjective.has("origin") and adjective.language == "en" and behind.apart
        return Subject(OTHER) if is_origin and not _goes_on_with_hair(adjective) else behind
    if behind.part != "hair" or _is_settled(adjective, behind):
        return Subject(PERSON)
    return behind if _goes_on_with_hair(adjective) else Subject(OTHER)


def _goes_on_with_hair(adjective: Token) -> bool:
    """In "brown hair, short and curly" it is the hair, but in "brown hair, short" who can say?"""
    fellow = adjective.after("and", "comma", *PADDING)
    return "hair" in fellow.answers and PERSON not in fellow.answers and not _noun_ahead(fellow)


def _stays_with(adjective: Token, behind: Subject) -> bool:
    """Whether it describes the thing before it, as in "the van was white, old"."""
    if behind.part == PERSON or not behind.noun:
        # "Uno chiquito" is one of whatever was last spoken of.
        return behind.part == OTHER or (adjective.has("vague") and adjective.previous.text == "uno")
    known_thing = behind.part == OTHER and not behind.noun.has("unknown")
    if behind.by_verb:
        return adjective.has("general") or (known_thing and not behind.apart)
    if adjective.language == "es" and not behind.apart:
        return adjective.has("general")
    return behind.part == OTHER and adjective.has("vague")


def _subject_of_verb(nearest: Token, verb: Token) -> Token:
    """In "the man with the gun was tall", it is not the gun."""
    if verb.has("which") or nearest.has("pronoun", "person"):
        return nearest
    if nearest.has("unknown") or nearest.introducer().has("have", "of", "at", "verb", "unknown"):
        for token in nearest.earlier():
            if token.has("person"):
                return token
            if token.has("stop", "comma", "and", "but", "be", "pronoun") or token.text == "had":
                break
    return nearest


def _last_part(pronoun: Token) -> tuple[str, Token | None]:
    """What "it" stands for. In "it was dark" there is nothing."""
    noun = next((each for each in pronoun.earlier() if each.has(*NOUNS)), None)
    return (_part_named(noun), noun) if noun and noun.has("part") else (OTHER, None)


def _part_named(noun: Token) -> str:
    if noun.set_aside or noun.opener().has("mine"):
        return OTHER
    return noun.roles.get("part") or (PERSON if noun.has("person", "pronoun") else OTHER)


def _suits_person(adjective: Token) -> bool:
    return PERSON in adjective.answers or adjective.has("origin")


def _names_looks(subject: Subject) -> bool:
    """Whether it is a new item in a list with no commas: "stocky goatee glasses"."""
    return subject.noun is not None and subject.noun.has("feature", "unknown", "mark")


def _awaits_adjective(behind: Subject) -> bool:
    """As in "hair brown eyes blue", but not in "brown hair blue eyes" or "goatee thin lips"."""
    if behind.by_verb or not behind.noun:
        return behind.by_verb
    if behind.noun.has("feature") or behind.noun.introducer().has("at"):
        return False
    # The first item of a list shows whether its nouns come first.
    items = takewhile(lambda each: each.has("adjective", "part"), behind.noun.earlier())
    return not [behind.noun, *items][-1].has("adjective")


def _is_predicate_of_person(adjective: Token, behind: Subject) -> bool:
    """As in "he was short brown hair" and "male white brown hair"."""
    tie = ("be", "person") if adjective.has("origin") else ("be",)
    return behind.part == PERSON and adjective.before(*PADDING).has(*tie)


def _whole_run_fits(adjective: Token, ahead: Subject) -> bool:
    run = [adjective, *takewhile(lambda each: each is not ahead.noun, adjective.later())]
    return all(ahead.part in each.answers for each in run if each.has("adjective"))


def _is_settled(adjective: Token, subject: Subject) -> bool:
    """Whether another adjective gives the part the same feature, as in "short, long hair"."""
    part, noun = subject.part, subject.noun or adjective
    fellows = (
        each
        for side in (noun.earlier(), noun.later())
        for each in takewhile(lambda each: each.has("adjective", *_JOINS, *PADDING), side)
    )
    features = adjective.answers[part].keys()
    return any(
        features & each.answers.get(part, {}).keys() for each in fellows if each is not adjective
    )
