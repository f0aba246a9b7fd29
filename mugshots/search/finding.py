"""One search for people: candidates from the index, best first, and why each was found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import islice, pairwise
from uuid import UUID

from accounts.acts import Act
from accounts.roles import Right
from mugshots.bulk_sql.lookups import Among
from mugshots.core.search_terms import TEXT
from mugshots.models import Booking, Offender
from mugshots.search import readings
from mugshots.search.filters import PeopleFilters
from mugshots.search.index import Entries, Found
from mugshots.search.people import Person, people_with_ids
from mugshots.search.readings import Option, Reading
from mugshots.search.terms import facts_of, filter_terms
from mugshots.search.vocabulary import Likeness

# No search goes through more people than this, however many match.
MOST = 500
# For each filter that someone passes only because the value is not recorded.
_UNKNOWN = 0.01
# The index is asked for matches up to each of these costs in turn, until there are enough.
_STEPS = (0, *(whole + 0.99 for whole in range(readings.MISSPELT + 1)))
_CHECKED_AT_ONCE = 60
_LONGEST_QUOTED = 160


@dataclass(frozen=True)
class Reason:
    label: str
    value: str
    # How the value stands to what was typed, unless it is the same.
    likeness: str = ""

    def __str__(self) -> str:
        return f"{self.label}: {self.value}{f' ({self.likeness})' if self.likeness else ''}"


class Search:
    """It obeys sealing and the juvenile setting. The caller logs it."""

    def __init__(
        self,
        act: Act,
        text: str = "",
        filters: PeopleFilters | None = None,
        *,
        juveniles: bool = False,
    ) -> None:
        """`juveniles` finds them whatever the setting, for those who keep their records."""
        act.require(Right.READ_OFFENDERS)
        self._act, self._filters = act, filters or PeopleFilters()
        self._juveniles = juveniles or act.department.include_juveniles
        # More than MOST match. It is settled once the last of them has been asked for.
        self.overflowed = False
        self._words_left_out = False
        self._readings = [Reading([])]
        if text.strip():
            typed = readings.Text(act.department, text, act.today)
            self._readings, self._words_left_out = typed.readings(), typed.incomplete
        self._filtering = Reading(
            [
                [
                    *(Option(term, 0) for term in known),
                    *(Option(term, _UNKNOWN, typed=name) for term in unknown),
                ]
                for name, known, unknown in filter_terms(self._filters, act.today)
            ]
        )
        clauses = (clause for each in (*self._readings, self._filtering) for clause in each.clauses)
        terms = {option.term for clause in clauses for option in clause}
        self._entries = Entries(act.department.id, self._juveniles, terms)
        self._matched: dict[UUID, tuple[Sequence[Option], str]] = {}
        self._people: dict[UUID, Person] = {}

    @property
    def incomplete(self) -> bool:
        """More people may match than can be listed."""
        return self.overflowed or self._words_left_out

    def first(self, count: int) -> list[UUID]:
        """Offenders' ids, best first. A larger count gives the same list and more."""
        return list(islice(self._passing(self.candidates()), count))

    def candidates(self) -> Iterator[UUID]:
        """The same, with a few who only come near a filter. `among` takes those out."""
        return self._candidates(self._readings)

    def as_written(self) -> list[UUID]:
        """Only by a name, its start, a birth or a number, and with no allowance for a slip."""

        def literal(option: Option) -> bool:
            return option.likeness in (Likeness.SAME, Likeness.START) and option.term[0] != TEXT

        strict = [
            replace(each, clauses=[list(filter(literal, clause)) for clause in each.clauses])
            for each in self._readings
            if not each.cost
        ]
        return list(self._passing(self._candidates(strict)))

    def among(self, people: Sequence[UUID], count: int | None = None) -> list[UUID]:
        """Those of these who match, in the same order."""
        found: Found = {}
        for reading in self._readings if people else ():
            if (clauses := self._clauses(reading, _STEPS[-1])) is not None:
                found |= self._entries.of(people, clauses)
        self._ranked(found, self._readings)
        return list(islice(self._passing(id for id in people if id in found), count))

    def people(self, ids: Sequence[UUID]) -> list[Person]:
        """In the same order, without anyone who has been sealed meanwhile."""
        missing = [id for id in ids if id not in self._people]
        self._people |= people_with_ids(self._act.department, missing, juveniles=self._juveniles)
        return [self._people[id] for id in ids if id in self._people]

    def reasons(self, person: Person) -> list[Reason]:
        """The fewest facts that account for the typed words, and the filters that are not known."""
        options, unknown = self._matched[person.id]
        left = {option.term: option for option in options}
        facts, found = list(facts_of(person)) if left else [], []
        while facts and (best := max(facts, key=lambda fact: len(left.keys() & fact.terms))):
            if not (met := [left.pop(term) for term in list(left) if term in best.terms]):
                break
            value = best.value
            if isinstance(value, date):
                value = self._act.department.customs.day(value)
            elif len(value) > _LONGEST_QUOTED:
                value = f"{value[:_LONGEST_QUOTED]}…"
            how = (f"{option.likeness.value} “{option.typed}”" for option in met if option.typed)
            found.append(Reason(best.label, value, ", ".join(how)))
        if self._filters:
            found.append(Reason("Filters", f"not recorded: {unknown}" if unknown else "all fit"))
        return found

    def _clauses(self, reading: Reading, cost: float) -> list[frozenset[str]] | None:
        return replace(reading, clauses=[*reading.clauses, *self._filtering.clauses]).up_to(cost)

    def _candidates(self, ways: Sequence[Reading]) -> Iterator[UUID]:
        """Step by step, so that no close match is crowded out by looser ones."""
        seen: set[UUID] = set()
        for before, cost in pairwise((-1, *_STEPS)):
            found: Found = {}
            for reading in ways:
                if (clauses := self._added(reading, before, cost)) is not None:
                    found |= self._entries.some(clauses, MOST + 1)
            new = self._ranked({id: found[id] for id in found if id not in seen}, ways)
            room = MOST - len(seen)
            self.overflowed = len(new) > room
            yield from new[:room]
            if self.overflowed:
                return
            seen.update(new)

    def _added(self, reading: Reading, before: float, cost: float) -> list[frozenset[str]] | None:
        """The clauses for those whom this step adds. New terms are mostly rare, and so quick."""
        earlier, now = self._clauses(reading, before), self._clauses(reading, cost)
        if earlier is None or now is None:
            return now
        new = frozenset().union(*(wide - narrow for wide, narrow in zip(now, earlier, strict=True)))
        return [*now, new] if new else None

    def _ranked(self, found: Found, ways: Sequence[Reading]) -> list[UUID]:
        """The cheapest first, and of equals the newest."""

        @cache
        def match(terms: str) -> tuple[float, list[Option], str]:
            held = set(terms.split())
            met = [(each.cost, options) for each in ways if (options := each.met_by(held))]
            costed = ((cost + sum(o.cost for o in options), options) for cost, options in met)
            cost, options = min(costed, key=lambda each: each[0], default=(0, []))
            unknown = [each.typed for each in self._filtering.met_by(held) or () if each.cost]
            return cost + _UNKNOWN * len(unknown), options, ", ".join(unknown)

        self._matched |= {id: match(terms)[1:] for id, (_, terms) in found.items()}
        return sorted(found, key=lambda id: (match(found[id][1])[0], -found[id][0]))

    def _passing(self, candidates: Iterable[UUID]) -> Iterator[UUID]:
        """The index knows a range only by its bands, and not which booking a value is from."""
        candidates, today = iter(candidates), self._act.today
        if not self._filters:
            yield from candidates
        while chunk := list(islice(candidates, _CHECKED_AT_ONCE)):
            people = self.people(chunk)
            bookings = [booking.id for person in people for booking in person.bookings]
            booked = Booking.objects.filter(self._filters.bookings(today), Among("id", bookings))
            passed = {*booked.values_list("offender", flat=True)}
            if others := [person.id for person in people if not person.bookings]:
                unbooked = Offender.objects.filter(self._filters.offenders(today), id__in=others)
                passed.update(unbooked.values_list("id", flat=True))
            yield from (id for id in chunk if id in passed)
