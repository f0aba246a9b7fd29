"""The ways in which typed text can be read, and what each match of a word costs.

A reading is a list of clauses, one for each word or date. A clause lists the terms that would
satisfy it. Whoever satisfies a reading most cheaply is the best result.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from accounts.models import Department
from mugshots.core import search_terms as terms
from mugshots.core.names import GENERATIONS
from mugshots.core.search_terms import GIVEN, NAME_KINDS, OTHER_NAME, SURNAME, TEXT, word_of
from mugshots.importing import dates
from mugshots.importing.person_names import split_name
from mugshots.search import vocabulary
from mugshots.search.vocabulary import Likeness, Meanings

# Results come in order of their dearest clause's whole number, and then of their total.
EXACT, OUT_OF_PLACE, FORMER, IN_TEXT, LOOSE_FORM, CLOSE, START, MISSPELT = range(8)
_KIND_COSTS = {SURNAME: EXACT, GIVEN: EXACT, OTHER_NAME: FORMER, TEXT: IN_TEXT}
_LIKENESS_COSTS = {
    Likeness.STEM: LOOSE_FORM,
    Likeness.FAMILIAR: CLOSE,
    Likeness.START: START,
    Likeness.SOUND: MISSPELT,
    Likeness.SPELLING: MISSPELT,
}
_MOST_READINGS = 12
_MOST_JOINED = 4
# Longer text was pasted, and is matched as it is spelt.
_MOST_MISSPELT = 8
# Each only before what it announces, since Born is a surname.
_LABEL = re.compile(r"\b(?:(?:aka|alias)\W+(?=\w)|(?:dob|born)\b(?=.*\d))", re.IGNORECASE)
_DATE_PART = re.compile(r"\d+(?:st|nd|rd|th)?|(?!of\b)[^\W\d]{2,}", re.IGNORECASE)


class Option(NamedTuple):
    term: str
    cost: float
    likeness: Likeness = Likeness.SAME
    typed: str = ""


Clause = Sequence[Option]


@dataclass(frozen=True)
class Reading:
    clauses: Sequence[Clause]
    # For leaving out some of the typed words.
    cost: float = 0

    def up_to(self, cost: float) -> list[frozenset[str]] | None:
        """Each clause's terms that cost no more than this. None if a clause has none."""
        left = [frozenset(o.term for o in clause if o.cost <= cost) for clause in self.clauses]
        return left if all(left) and self.cost <= cost else None

    def met_by(self, held: Collection[str]) -> list[Option] | None:
        met = [[option for option in clause if option.term in held] for clause in self.clauses]
        return [min(each, key=lambda option: option.cost) for each in met] if all(met) else None


class Text:
    def __init__(self, department: Department, text: str, today: date) -> None:
        self._order, self._today = department.customs.date_order, today
        text = _LABEL.sub(" ", text)
        self._pieces = [piece for piece in re.split(r"[\s,;:]+", text) if word_of(piece)]
        self._words = [word_of(piece) for piece in self._pieces]
        named = [piece for piece in text.replace(",", ", ").split() if not _has_digit(piece)]
        surname, given = map(terms.words_in, split_name(" ".join(named)))
        self._surname = {*surname, "".join(surname)}
        self._spare = {*given[1:], *GENERATIONS.intersection(surname[1:])}
        parts = {part for piece in self._pieces for part in terms.words_in(piece)}
        typed = {word for word in {*self._words, *parts} if word.isalpha()}
        exact = {"".join(self._words[start:end]) for start, end in self._spans()} | typed
        exact.update(half for word in typed for halves in _halves(word) for half in halves)
        loose = typed if len(typed) <= _MOST_MISSPELT else ()
        self._meanings: Meanings = vocabulary.look_up(department.id, loose, exact)

    @property
    def incomplete(self) -> bool:
        return self._meanings.incomplete

    def readings(self) -> list[Reading]:
        found = [Reading(clauses) for clauses in self._whole_readings()]
        # "Assault with a weapon" for ASSAULT W/WEAPON, and a middle name that was not recorded.
        for spare, kinds in ((self._meanings.minor, TEXT), (self._spare, NAME_KINDS)):
            kept = [word for word in self._words if word not in spare]
            clauses = [[o for o in self._options(w) if o.term[0] in kinds] for w in kept]
            if kept and kept != self._words and all(clauses):
                found.append(Reading(clauses, CLOSE))
        return found

    def _spans(self) -> Iterator[tuple[int, int]]:
        count = len(self._pieces)
        for start in reversed(range(count)):
            for end in range(start + 1, min(start + _MOST_JOINED, count) + 1):
                yield start, end

    def _whole_readings(self) -> list[list[Clause]]:
        rest: dict[int, list[list[Clause]]] = defaultdict(list, {len(self._pieces): [[]]})
        for start, end in self._spans():
            heads = [head for head in self._ways(start, end) if all(head)]
            rest[start] += ([*head, *tail] for head in heads for tail in rest[end])
            rest[start] = sorted(rest[start], key=_least_cost)[:_MOST_READINGS]
        return rest[0] if self._pieces else []

    def _ways(self, start: int, end: int) -> Iterator[list[Clause]]:
        """Of reading these pieces as one thing: a word, a number, a date, or a compound's parts."""
        text, word = " ".join(self._pieces[start:end]), word_of("".join(self._words[start:end]))
        whole = [Option(terms.birth_term(day), EXACT) for day in self._days(text)]
        if _has_digit(word) or end - start == len(self._pieces):
            whole.append(Option(terms.number_term(terms.NUMBER, text), EXACT))
        if end - start > 1:
            yield [[*whole, *(() if _has_digit(word) else self._exact(word))]]
            return
        yield [[*whole, *self._options(word)]]
        parts = terms.words_in(text)
        if len(parts) > 1:
            yield [self._exact(part) if _has_digit(word) else self._options(part) for part in parts]
        elif word.isalpha() and word not in self._meanings.kinds:
            for halves in _halves(word):
                yield [self._exact(half, LOOSE_FORM) for half in halves]

    def _days(self, text: str) -> list[date]:
        """In the department's order. Where that is not known or gives no date, in either."""
        if len(_DATE_PART.findall(text)) not in (1, 3) or not _has_digit(text):
            return []

        def read(*orders: dates.Order) -> list[date]:
            styles = (dates.DateStyle(order, (order,)) for order in orders)
            return [day for style in styles for day in style.days(text, self._today)]

        own = {"dmy": read("dmy"), "mdy": read("mdy")}.get(self._order)
        return own or read("dmy", "mdy")

    def _exact(self, word: str, least: float = EXACT) -> list[Option]:
        kinds = self._meanings.kinds.get(word, ()) if word.isalpha() else terms.WORD_KINDS
        return [Option(kind + word, max(self._cost(word, kind), least)) for kind in kinds]

    def _cost(self, typed: str, kind: str) -> float:
        misplaced = kind == (GIVEN if typed in self._surname else SURNAME)
        return OUT_OF_PLACE if misplaced else _KIND_COSTS[kind]

    def _options(self, word: str) -> list[Option]:
        found = self._exact(word)
        if word.isdecimal():
            found.append(Option(terms.number_term(terms.NUMBER_END, word), LOOSE_FORM))
            if len(word) == 4 and terms.BORN.least < int(word) <= self._today.year:
                found.append(Option(terms.BORN.term(int(word), 1), FORMER))
        return [*found, *self._starts(word), *self._alike(word)]

    def _starts(self, word: str) -> Iterator[Option]:
        if not word.isalpha() or len(word) > max(terms.START_LENGTHS):
            return
        # In "S Smith", the S is not the start of Smith.
        longer = [other for other in self._words if other != word and other.startswith(word)]
        taken = {kind for other in longer for kind in self._meanings.kinds.get(other, ())}
        for kind, start in ((SURNAME, terms.SURNAME_START), (GIVEN, terms.GIVEN_START)):
            if kind != (SURNAME if SURNAME in taken else GIVEN if taken else ""):
                cost = START + self._cost(word, kind) / 10
                yield Option(start + word, cost, Likeness.START, word)

    def _alike(self, typed: str) -> Iterator[Option]:
        words = self._meanings.alike.get(typed, [])
        one_edit = {w.word for w in words if w.likeness is Likeness.SPELLING and w.edits == 1}
        in_text = TEXT in self._meanings.kinds.get(typed, ()) or any(
            each.likeness is Likeness.STEM for each in words
        )
        for kind, word, likeness, edits in words:
            if word in self._words or (kind == TEXT and in_text and likeness is Likeness.SPELLING):
                continue
            close = likeness is Likeness.SOUND and word in one_edit
            cost = CLOSE if close else _LIKENESS_COSTS[likeness]
            finer = self._cost(typed, kind) / 20 + min(edits, 6) / 10
            yield Option(kind + word, cost + finer, likeness, typed)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _halves(word: str) -> Iterable[Sequence[str]]:
    """SPIDERWEB as SPIDER WEB. A Chinese surname is one character."""
    least = 3 if word.isascii() else 1
    return ((word[:at], word[at:]) for at in range(least, len(word) - least + 1))


def _least_cost(clauses: Sequence[Clause]) -> float:
    return sum(min(option.cost for option in clause) for clause in clauses)
