"""The words that a statement is read by: a department's vocabulary, and the grammar around it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Literal

from ledger.registry import Value
from mugshots.core.names import plain

Language = Literal["en", "es"]
LANGUAGES: dict[Language, str] = {"en": "english", "es": "spanish"}
Phrase = tuple[str, ...]
# In a term's `of`: the words describe the person as a whole, as "tall" does.
PERSON = "person"
# As a term's value: the words give an answer only when denied, as in "no facial hair".
ONLY_DENIED = 0
_SPANISH_ENDINGS = ("o", "a", "os", "as")


class Term(Value):
    """Words that mean one answer, where they are said of one of the parts in `of`.

    With no part, they name the thing itself, as "goatee" does. A part such as "tattoo:neck" is a
    mark in that place. In Spanish, * stands for the endings -o, -a, -os and -as.
    """

    feature: str
    value: int
    of: tuple[str, ...]
    language: Language
    words: tuple[str, ...]


@dataclass
class Meaning:
    """All that one phrase can be."""

    language: Language
    # By grammatical role, a name such as the part or the sex, or else "".
    roles: dict[str, str] = field(default_factory=dict)
    # By the part that it is said of, the answers that it gives.
    answers: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))


class Vocabulary:
    def __init__(self, terms: Iterable[Term]) -> None:
        """Where two terms give one phrase a value for the same feature, the later one holds."""
        self._meanings: dict[Language, dict[Phrase, Meaning]] = {"en": {}, "es": {}}
        # The answers that any mark of a kind gives in a place, by "kind:place".
        self.for_marks: dict[str, dict[str, int]] = defaultdict(dict)
        for row in _table("grammar.csv"):
            for language, column in LANGUAGES.items():
                for meaning in self._entries(language, _listed(row[column])):
                    meaning.roles.setdefault(row["role"], row["name"])
        for term in terms:
            for part in term.of or ("",):
                if ":" in part and not term.words:
                    self.for_marks[part][term.feature] = term.value
                for meaning in self._entries(term.language, term.words):
                    meaning.answers[part][term.feature] = term.value
        self.longest = max(len(phrase) for each in self._meanings.values() for phrase in each)

    def meaning(self, phrase: Phrase, language: Language) -> Meaning | None:
        """Its last word may be a plural. People also borrow nouns from the other language."""
        *first, last = phrase
        forms = [(*first, last.removesuffix(ending)) for ending in ("", "s", "es")]
        own, other = self._meanings[language], self._meanings["es" if language == "en" else "en"]
        if found := own.get(phrase):
            return found
        for form in forms[1:]:
            if (found := own.get(form)) and len(form[-1]) > 2 and _has_plural(found):
                return found
        borrowed = other.get(phrase)
        return borrowed if borrowed and "" in borrowed.answers and len(last) > 5 else None

    def language_of(self, words: Iterable[str]) -> Language:
        """That which knows more of the words."""
        words = list(words)
        return max(LANGUAGES, key=lambda each: sum((w,) in self._meanings[each] for w in words))

    def _entries(self, language: Language, phrases: Iterable[str]) -> Iterator[Meaning]:
        for phrase in phrases:
            for spelling in product(*map(_spellings, phrase.replace("-", " ").split())):
                yield self._meanings[language].setdefault(spelling, Meaning(language))


@cache
def default_terms() -> tuple[Term, ...]:
    """For the default catalogue. They are model-written."""
    return tuple(
        Term(
            feature=row["feature"],
            value=int(row["value"]),
            of=tuple(row["of"].split()),
            language=language,
            words=_listed(row[column]),
        )
        for row in _table("default_vocabulary.csv")
        for language, column in LANGUAGES.items()
        if row[column] or ":" in row["of"]
    )


def parts() -> list[str]:
    """What a term can be said of."""
    return [PERSON, *(row["name"] for row in _table("grammar.csv") if row["role"] == "part")]


def spelt(word: str) -> str:
    """Without case, accents or apostrophes. "Él" keeps its accent, since "el" is an article."""
    return "él" if word.casefold() == "él" else plain(word)


def _has_plural(meaning: Meaning) -> bool:
    nouns = {"part", "mark", "thing", "bystander"}
    return bool(meaning.roles.keys() & nouns or "" in meaning.answers) or (
        meaning.language == "es" and bool(meaning.answers)
    )


def _spellings(word: str) -> list[str]:
    endings = _SPANISH_ENDINGS if word.endswith("*") else ("",)
    return [spelt(word) + ending for ending in endings]


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, re.split(r"\s*;\s*", cell.strip())))


def _table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(files(__package__).joinpath(name).read_text("utf-8").splitlines()))
