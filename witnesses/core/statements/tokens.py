"""A statement as a chain of phrases, each with the roles that it can play."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from witnesses.core.statements.spelling import spelt
from witnesses.core.statements.vocabulary import LANGUAGES, PERSON, Language, Meaning, Vocabulary

NOUNS = ("part", "feature", "mark", "person", "pronoun", "thing", "bystander")
# The roles that can lead to a proposal.
LOOKS = ("adjective", "measure", "feature", "mark")
# Words that may stand between an adjective and whatever it is tied to.
PADDING = ("very", "slightly", "filler", "about")
# No rule looks further than this many tokens, so the time taken grows with the length alone.
_REACH = 24
# A word that both languages have is read in that of this many words on either side.
_NEIGHBOURS = 3
_CLAUSE_ENDS = ("", "and", "but", "y", "pero", "ni")
# These give a sex even inside a phrase, such as "bags under her eyes".
_OWNERS = {"his": "M", "her": "F"}

# A group is named for its role, unless _ROLES_OF_PIECES says otherwise.
_PIECES = re.compile(
    r"""
      (?P<unknown> [$€£#]\s?[\d.,]*\d | \d+(?::\d\d)+ | \d+(?:[/-]\d+){2}(?!['’]) | \d{4,} )
    | (?P<decade>  [1-8]0['’]?[sS]\b )
    | (?P<number>  1[.,'’][3-9]\d?(?!\d) | [124-7]\.\d\d?(?!\d) | \d+ )
    | (?P<word>    [^\W\d_]+ (?: ['’][^\W\d_]+ | [\u0300-\u036f]+[^\W\d_]* )* )
    | (?P<inches>  (?<=\d)\s?(?:["”“″]|['’′]{2}) )
    | (?P<feet>    (?<=\d)['’‘′´`] )
    | (?P<dash>    (?<=[\d'’"”])\s?[-–—/]\s?(?=\d) )
    | (?P<bracket> \( )
    | (?P<comma>   [,)…|•–—] | \.{2,} | \s[-/]+\s )
    | (?P<stop>    (?<!\b(?i:ft))(?<!\b(?i:yrs))(?<!\b(?i:aprox))(?<!\b(?i:approx))\. | [;!\n] )
    | (?P<question> \? )
    | (?P<label>   [:=] )
    | (?P<and>     [&+] )
    """,
    re.VERBOSE,
)
_ROLES_OF_PIECES = {
    "question": ["question", "stop"],
    "word": ["unknown"],
    "label": ["label", "be"],
    "bracket": ["bracket", "comma"],
}


@dataclass(eq=False)
class Token:
    start: int
    end: int
    # By role, a name such as the part, the sex or the number, or else "".
    roles: dict[str, str]
    language: Language = "en"
    text: str = ""
    # By the part that it is said of, the answers that it gives.
    answers: dict[str, dict[str, int]] = field(default_factory=dict)
    # A measure's lowest and highest value.
    bounds: tuple[int, int] = (0, 0)
    # Whether it is about someone else, or something that the witness does not know.
    set_aside: bool = False
    previous: "Token" = field(init=False, repr=False)
    next: "Token" = field(init=False, repr=False)

    def has(self, *roles: str) -> bool:
        return not self.roles.keys().isdisjoint(roles)

    def earlier(self) -> Iterator["Token"]:
        token = self
        for _ in range(_REACH):
            yield (token := token.previous)

    def later(self) -> Iterator["Token"]:
        token = self
        for _ in range(_REACH):
            yield (token := token.next)

    def before(self, *skipping: str) -> "Token":
        """The nearest earlier token that has none of these roles."""
        return next((each for each in self.earlier() if not each.has(*skipping)), self.previous)

    def after(self, *skipping: str) -> "Token":
        return next((each for each in self.later() if not each.has(*skipping)), self.next)

    def opener(self) -> "Token":
        """What comes before a noun's adjectives, such as its article."""
        return self.before("adjective", "origin", "measure", *PADDING)

    def introducer(self) -> "Token":
        """What comes before a noun's whole phrase, such as a verb."""
        return self.before("adjective", "origin", "measure", "article", "owner", "mine", *PADDING)


def linked(tokens: list[Token]) -> list[Token]:
    """Beyond either end there are only full stops."""
    edge = Token(0, 0, {"stop": ""})
    for first, second in pairwise([edge, *tokens, edge]):
        first.next, second.previous = second, first
    edge.next = edge.previous = edge
    return tokens


def tokens_of(statement: str, vocabulary: Vocabulary) -> list[Token]:
    pieces = list(_PIECES.finditer(statement))
    words = [spelt(piece["word"] or piece["number"] or "") for piece in pieces]
    languages = _languages(words, vocabulary)
    words = [_corrected(*each, vocabulary) for each in zip(words, languages, strict=True)]
    tokens, at = [], 0
    while at < len(pieces):
        piece = pieces[at]
        length, language, meaning = _longest_phrase(words, at, languages[at], vocabulary)
        roles = _roles(meaning) if meaning else _roles_of_unlisted(piece)
        token = Token(piece.start(), pieces[at + length - 1].end(), roles, language, words[at])
        token.answers = meaning.answers if meaning else {}
        if length > 1 and token.has("adjective") and PERSON not in token.answers:
            token.answers = _of_parts(words[at + length - 1], language, vocabulary) | token.answers
        for owner in _OWNERS.keys() & words[at : at + length]:
            token.roles["sex"] = _OWNERS[owner]
        tokens.append(token)
        at += length
    for token in linked(tokens):
        _choose_role(token)
    return tokens


def _languages(words: Sequence[str], vocabulary: Vocabulary) -> list[Language]:
    """For each word, since people change language in mid-sentence."""
    english, spanish = vocabulary.lexicons["en"], vocabulary.lexicons["es"]
    leans = [spanish.knows(word) - english.knows(word) for word in words]
    overall = 1.5 if sum(leans) > 0 else -1.5
    near = (sum(leans[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]) for at in range(len(words)))
    return ["es" if lean + overall > 0 else "en" for lean in near]


def _corrected(word: str, language: Language, vocabulary: Vocabulary) -> str:
    if not word.isalpha() or any(each.knows(word) for each in vocabulary.lexicons.values()):
        return word
    return vocabulary.lexicons[language].intended(word) or word


def _longest_phrase(
    words: Sequence[str], at: int, language: Language, vocabulary: Vocabulary
) -> tuple[int, Language, Meaning | None]:
    """So that "light brown" is not "light" and "brown"."""
    ahead = [*words[at : at + vocabulary.longest], ""]
    for length in range(ahead.index(""), 0, -1):
        for tried in sorted(LANGUAGES, key=lambda each: each != language):
            meaning = vocabulary.lexicons[tried].meaning(ahead[:length])
            # "No tenía pelo" is bald only where it ends a clause: not in "no tenía pelo largo".
            if meaning and ("final" not in meaning.roles or ahead[length] in _CLAUSE_ENDS):
                return length, tried, meaning
    return 1, language, None


def _of_parts(word: str, language: Language, vocabulary: Vocabulary) -> dict[str, dict[str, int]]:
    """So that "dark brown" suits whatever "brown" does."""
    meaning = vocabulary.lexicons[language].meaning([word]) or Meaning()
    return {part: each for part, each in meaning.answers.items() if part not in ("", PERSON)}


def _roles(meaning: Meaning) -> dict[str, str]:
    roles = dict(meaning.roles)
    if "" in meaning.answers:
        roles["feature"] = ""
    if any(part and ":" not in part for part in meaning.answers):
        roles["adjective"] = ""
    return roles


def _roles_of_unlisted(piece: re.Match[str]) -> dict[str, str]:
    if piece["number"]:
        return {"number": re.sub("[,'’]", ".", piece["number"])}
    if piece["decade"]:
        return {"decade": piece["decade"][:2]}
    role = str(piece.lastgroup)
    return dict.fromkeys(_ROLES_OF_PIECES.get(role, [role]), "")


def _choose_role(token: Token) -> None:
    """For words whose neighbours say what they are."""
    if token.has("not") and token.previous.has("comma") and token.next.has("comma"):
        token.roles = {"correction": ""}
    if token.has("correction", "retraction"):
        token.roles = token.roles | {"correction": "", "comma": ""}
    if token.has("label") and not token.previous.has("part", "feature", "mark", "cue", "thing"):
        token.roles = {"comma": ""}  # "Hair: short" has a subject, and "Notes: short" has none.
    # "Un chico" and "un tipo" are people, but not in "ojos chicos" or "barba tipo candado".
    follows_noun = token.before("adjective", "and", *PADDING).has("part", "thing")
    if token.has("adjective", "sort") and follows_noun:
        token.roles.pop("person", None)
    # "Medio gordo" is a little fat.
    if token.has(*PADDING) and token.next.has("adjective", "feature", "mark", "thing"):
        token.roles.pop("adjective", None)
