"""The words that a statement is read by: a department's vocabulary, and the grammar around it."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Literal

from ledger.registry import Value
from witnesses.core.statements.spelling import as_heard, mistypings, spelt

Language = Literal["en", "es"]
LANGUAGES: dict[Language, str] = {"en": "english", "es": "spanish"}
Phrase = tuple[str, ...]
# In a term's `of`: the words describe the person as a whole, as "tall" does.
PERSON = "person"
# As a term's value: the words give an answer only when denied, as in "no facial hair".
ONLY_DENIED = 0
# With the sex that each gives to one person.
_SPANISH_ENDINGS = {"o": "M", "a": "F", "os": "", "as": ""}
# Passed over inside a phrase, so that "bags under his eyes" is also "bags under the eyes".
_DETERMINERS = {"his", "her", "their", "the", "el", "la", "los", "las", "su", "sus"}
_NOUNS = {"part", "mark", "thing", "bystander", "unit"}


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

    # By grammatical role, a name such as the part or the sex, or else "".
    roles: dict[str, str] = field(default_factory=dict)
    # By the part that it is said of, the answers that it gives.
    answers: dict[str, dict[str, int]] = field(default_factory=dict)


class Lexicon:
    """The phrases of one language."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._meanings: dict[Phrase, Meaning] = defaultdict(Meaning)
        self._words: set[str] = set()
        self._by_sound: dict[str, str] = {}
        self._by_mistyping: dict[str, str] = {}
        self.longest = 1

    def add(self, phrases: Iterable[str], *, forgiving: bool) -> Iterator[Meaning]:
        """The meaning of each form of each phrase, for the caller to fill in."""
        for form, gender in (each for phrase in phrases for each in _forms(phrase)):
            self._words.update(form)
            self.longest = max(self.longest, len(form) + 2)
            if forgiving and len(form) == 1 and form not in self._meanings:
                self._by_sound.setdefault(as_heard(form[0], self._language), form[0])
                self._by_mistyping |= dict.fromkeys(mistypings(form[0]), form[0])
            meaning = self._meanings[_essential(form)]
            if gender:
                meaning.roles["gender"] = gender
            yield meaning

    def meaning(self, words: Sequence[str]) -> Meaning | None:
        """The last word may be a plural."""
        *first, last = phrase = _essential(words)
        if found := self._meanings.get(phrase):
            return found
        for singular in _singulars(last):
            found = self._meanings.get((*first, singular))
            if found and self._has_plural(found):
                return found
        return None

    def knows(self, word: str) -> bool:
        return word in self._words or bool(self.meaning([word]))

    def intended(self, word: str) -> str:
        """The word that an unknown one is a slip for, or its "-ish" form, or else ""."""
        if word.endswith("ish") and (stem := self._by_sound.get(as_heard(word[:-3], "en"))):
            return stem
        for form in (word, *_singulars(word)):
            heard = as_heard(form, self._language)
            if found := self._by_sound.get(heard) or self._by_mistyping.get(form):
                return found if form == word or self.meaning([f"{found}s"]) else ""
        return ""

    def _has_plural(self, meaning: Meaning) -> bool:
        is_noun = bool(meaning.roles.keys() & _NOUNS) or "" in meaning.answers
        return is_noun or (self._language == "es" and bool(meaning.answers))


class Vocabulary:
    def __init__(self, terms: Iterable[Term]) -> None:
        """Where two terms give one phrase a value for the same feature, the later one holds."""
        self.lexicons = {language: Lexicon(language) for language in LANGUAGES}
        # The answers that any mark of a kind gives in a place, by "kind:place".
        self.for_marks: dict[str, dict[str, int]] = {}
        for term in terms:
            self._add_term(term)
        for row in _table("grammar.csv") + _table("numbers.csv"):
            forgiving = row["role"] in ("part", "mark", "person")
            for language, column in LANGUAGES.items():
                phrases = _listed(row[column])
                for meaning in self.lexicons[language].add(phrases, forgiving=forgiving):
                    meaning.roles.setdefault(row["role"], row["name"])
        self.longest = max(each.longest for each in self.lexicons.values())

    def _add_term(self, term: Term) -> None:
        for part in term.of or ("",):
            if ":" in part and not term.words:
                self.for_marks.setdefault(part, {})[term.feature] = term.value
            for meaning in self.lexicons[term.language].add(term.words, forgiving=True):
                meaning.answers.setdefault(part, {})[term.feature] = term.value
                if ":" in part:
                    meaning.roles["mark"] = part.partition(":")[0]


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


def _forms(phrase: str) -> Iterator[tuple[Phrase, str]]:
    """Each with the sex that its ending gives, if any. Starred words agree with each other."""
    words = [word for word in phrase.replace("-", " ").split() if spelt(word)]
    for ending in _SPANISH_ENDINGS if "*" in phrase else ("",):
        if words:
            yield (
                tuple(spelt(word.replace("*", ending)) for word in words),
                _SPANISH_ENDINGS.get(ending, ""),
            )


def _essential(words: Sequence[str]) -> Phrase:
    inner = (word for word in words[1:-1] if word not in _DETERMINERS)
    return (words[0], *inner, words[-1]) if len(words) > 2 else tuple(words)


def _singulars(word: str) -> list[str]:
    stems = (word.removesuffix(ending) for ending in ("s", "es") if word.endswith(ending))
    return [stem for stem in stems if len(stem) > 2]


def _listed(cell: str) -> tuple[str, ...]:
    """Phrases have semicolons between them, and "thin|thinning on top" is two."""
    return tuple(
        " ".join(words)
        for phrase in filter(str.strip, cell.split(";"))
        for words in product(*(word.split("|") for word in phrase.split()))
    )


def _table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(files(__package__).joinpath(name).read_text("utf-8").splitlines()))
