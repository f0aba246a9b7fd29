"""The terms of a person, and those that a filter asks for."""

from collections.abc import Iterator, Set
from datetime import date
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from mugshots.core import search_terms as terms
from mugshots.core.aliases import either_way
from mugshots.core.looks import LOOKS
from mugshots.core.search_terms import BOOKED, BORN, DESCRIPTORS, HEIGHT, MARK, UNBOOKED, WEIGHT
from mugshots.search.filters import PeopleFilters, code_of, fitting
from mugshots.search.people import Person

# A tsvector holds at most a megabyte. The words of marks and charges are the last to be taken.
_MOST_TERMS = 5000
_LOOKS, _looks_of = tuple(LOOKS), attrgetter(*LOOKS)


class Fact(NamedTuple):
    """One thing on a person's record that typed words can match."""

    label: str
    value: str | date
    terms: frozenset[str]


def facts_of(person: Person) -> Iterator[Fact]:
    own = person.record
    surname = terms.name_terms(terms.SURNAME, own.surname)
    yield Fact("Name", own.name, surname | terms.name_terms(terms.GIVEN, own.given_names))
    for label, names in (("Alias", person.aliases), ("Former name", person.former_names)):
        for name in names:
            yield Fact(label, name, terms.name_terms(terms.OTHER_NAME, either_way(name)[-1]))
    for record in person.records:
        if record.person_id:
            yield Fact("Person ID", record.person_id, terms.number_terms(record.person_id))
        if day := record.birth_date:
            yield Fact("Born", day, BORN.terms(day.year) | {terms.birth_term(day)})
        elif record.birth_year:
            yield Fact("Born", str(record.birth_year), BORN.terms(record.birth_year))
    for booking in person.bookings:
        yield Fact("Booking", booking.booking_number, terms.number_terms(booking.booking_number))
        if booking.age and booking.booked_on and not (own.birth_date or own.birth_year):
            year = booking.booked_on.year - booking.age
            either = BORN.terms(year - 1) | BORN.terms(year)
            yield Fact("Born, by stated age", f"{year - 1} or {year}", either)
    for booking in person.bookings:
        for line in map(str, booking.listed_marks):
            yield Fact("Mark", line, terms.text_terms(line))
        for line in booking.charges.splitlines():
            yield Fact("Charge", line, terms.text_terms(line))


def terms_of(person: Person) -> set[str]:
    found = _descriptors(person)
    for fact in facts_of(person):
        if len(found) + len(fact.terms) <= _MOST_TERMS:
            found |= fact.terms
    return found


def _descriptors(person: Person) -> set[str]:
    own = person.record
    found = set(_coded(("sex", "race"), (own.sex, own.race)))
    stated = (each.age and each.booked_on for each in person.bookings)
    if not (own.birth_date or own.birth_year or (person.bookings and all(stated))):
        found.add(BORN.kind)
    if not person.bookings:
        found.add(UNBOOKED)
    for booking in person.bookings:
        found.update(
            _coded(_LOOKS, _looks_of(booking)),
            HEIGHT.terms(booking.height_cm),
            WEIGHT.terms(booking.weight_kg),
            BOOKED.terms(booking.booked_on and booking.booked_on.toordinal()),
            _marks(booking.mark_bits),
            [MARK] * (not booking.marks_checked),
        )
    return found


@lru_cache(4096)
def _coded(names: tuple[str, ...], values: tuple[str, ...]) -> frozenset[str]:
    pairs = zip(names, values, strict=True)
    return frozenset(DESCRIPTORS[name] + code_of(name, value) for name, value in pairs)


@lru_cache(4096)
def _marks(bits: int) -> frozenset[str]:
    return frozenset(f"{MARK}{bit}" for bit in range(bits.bit_length()) if bits >> bit & 1)


def filter_terms(filters: PeopleFilters, today: date) -> Iterator[tuple[str, Set[str], Set[str]]]:
    """Each filter's name, and the terms of those who may fit and of those of whom it is unknown.

    Everyone who passes has one. So have a few who do not, whom `PeopleFilters.bookings` removes.
    """
    for name, wanted in filters.chosen.items():
        kind = DESCRIPTORS[name]
        unknown = {kind, UNBOOKED} if name in LOOKS else {kind}
        yield name.replace("_", " "), {kind + code for code in fitting(name, wanted)}, unknown
    if born := filters.born(today):
        yield "age", BORN.covering(born[0].year, born[1].year), {BORN.kind}
    for name, bands in (("height", HEIGHT), ("weight", WEIGHT)):
        if any(filters.ends(name)):
            yield name, bands.covering(*filters.ends(name)), {bands.kind, UNBOOKED}
    if any(filters.ends("booked")):
        first, last = filters.booked_from or date.min, min(filters.booked_to or today, today)
        yield (
            "booking date",
            BOOKED.covering(first.toordinal(), last.toordinal()),
            {BOOKED.kind, UNBOOKED},
        )
    if filters.mark_bits:
        yield "marks", _marks(filters.mark_bits), {MARK, UNBOOKED}
