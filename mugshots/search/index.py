"""Writing SearchEntry and SearchWord from the records as they stand, and reading entries by term.

This is SQL for the sake of imports and of common words: see `benchmarks.speed`.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from uuid import UUID

from ledger.postgres import copy_rows, query
from mugshots.bulk_sql.lookups import fetch_values, uuid_array
from mugshots.core.search_terms import WORD_KINDS
from mugshots.models import Booking, Offender, SearchEntry
from mugshots.search import vocabulary
from mugshots.search.people import Person, read_people
from mugshots.search.terms import terms_of

# Any one term of a clause will do, and a reading needs all of its clauses.
Clause = Collection[str]
Reading = Sequence[Clause]

# An inverted index lists everyone who has a term before it gives the first, which is slow for a
# common one. If a tenth of a sample match, the newest entries are quicker to read one by one.
_SAMPLE, _COMMON, _NEWEST = 300, 30, 8000
_PREFIX_LENGTH = 3


def refresh(department: UUID, people: Collection[UUID]) -> None:
    """Rewrite the entries of these offenders. A sealed, merged or erased one is left with none."""
    if not people:
        return
    words = Counter[str]()
    for (lexemes,) in query(_DELETE, _entry_ids(people)):
        words.subtract(_words(lexeme[_PREFIX_LENGTH:] for lexeme in lexemes.split()))
    rows, prefix = [], f" {_prefix(department)}"
    for whole in read_people(department, people).values():
        for person, juveniles in _views(whole):
            terms = terms_of(person)
            words.update(_words(terms))
            rows.append(
                {
                    "id": _juvenile_id(person.id) if juveniles else person.id,
                    "department_id": department,
                    "person": person.id,
                    "position": max(each.position for each in (*person.records, *person.bookings)),
                    "juveniles": juveniles,
                    "terms": prefix + prefix.join(terms),
                }
            )
    copy_rows(SearchEntry, rows)
    vocabulary.count(department, words)


def holders_of(offenders: Collection[UUID], bookings: Collection[UUID]) -> set[UUID]:
    """Whose entries these records and bookings are part of."""
    records = fetch_values(Offender, "id", offenders, ["id", "merged_into"])
    booked = fetch_values(Booking, "id", bookings, ["offender_id"])
    return {row.merged_into or row.id for row in records} | {row.offender_id for row in booked}


def _views(person: Person) -> Iterator[tuple[Person, bool | None]]:
    """Both are kept ready, so that a change of the juvenile setting rewrites nothing."""
    adult = person.as_adult()
    if adult is person:
        yield person, None
        return
    yield person, True
    if adult:
        yield adult, False


def _juvenile_id(person: UUID) -> UUID:
    return UUID(int=person.int ^ 1)


def _entry_ids(people: Collection[UUID]) -> str:
    return uuid_array([*people, *map(_juvenile_id, people)])


def _words(terms: Iterable[str]) -> list[str]:
    return [term for term in terms if term[0] in WORD_KINDS]


def _prefix(department: UUID) -> str:
    """It spares a search the entries of other departments. The column is what bars them."""
    return department.hex[:_PREFIX_LENGTH]


# OFFSET 0 keeps the planner to the index that is meant, whatever its statistics say.
_BY_ID = """(
    SELECT found.* FROM unnest(%s::uuid[]) wanted,
    LATERAL (SELECT ctid, * FROM mugshots_searchentry WHERE id = wanted OFFSET 0) found
)"""
_DELETE = f"""
DELETE FROM mugshots_searchentry WHERE ctid = ANY(ARRAY(SELECT ctid FROM {_BY_ID} entry))
RETURNING array_to_string(tsvector_to_array(terms), ' ')
"""
_LATEST = """(
    SELECT * FROM mugshots_searchentry WHERE department_id = %s ORDER BY position DESC LIMIT {}
)"""


@dataclass(frozen=True)
class Entries:
    """The entries that match any one of `readings`, and every one of `filters`."""

    department: UUID
    juveniles: bool
    readings: Sequence[Reading]
    filters: Reading

    @cached_property
    def _queries(self) -> list[str]:
        """Apart where they can be, so that the index leaps from one clause's entry to another's."""
        if len(self.readings) < 2:
            return [self._any(each) for some in (*self.readings, self.filters) for each in some]
        either = "|".join("&".join(map(self._any, reading)) for reading in self.readings)
        return [either, *map(self._any, self.filters)]

    def _any(self, clause: Clause) -> str:
        return f"({'|'.join(_prefix(self.department) + term for term in sorted(clause))})"

    @property
    def _match(self) -> str:
        """In subqueries, so that the planner cannot take a common term for a reason to scan."""
        return " AND ".join(["terms @@ (SELECT %s::tsquery)"] * len(self._queries)) or "true"

    def some(self, count: int) -> dict[UUID, tuple[int, str]]:
        """All, or else at least `count`. By person, the position and the terms that matched."""
        sample = f"SELECT count(*) FROM {_LATEST.format(_SAMPLE)} sample WHERE {self._match}"
        found = self._read(
            f"(SELECT * FROM {_LATEST.format(_NEWEST)} newest"
            f" WHERE {self._match} AND ({sample}) >= {_COMMON})",
            [self.department, *self._queries] * 2,
            count,
        )
        if len(found) < count:
            indexed = f"(SELECT * FROM mugshots_searchentry WHERE {self._match} OFFSET 0)"
            found |= self._read(indexed, self._queries, count)
        return found

    def of(self, people: Collection[UUID]) -> dict[UUID, tuple[int, str]]:
        source = f"(SELECT * FROM {_BY_ID} entry WHERE {self._match})"
        return self._read(source, [_entry_ids(people), *self._queries], len(people))

    def _read(
        self, source: str, given: Sequence[object], count: int
    ) -> dict[UUID, tuple[int, str]]:
        prefix, clauses = _prefix(self.department), chain(*self.readings, self.filters)
        wanted = " ".join({prefix + term for clause in clauses for term in clause})
        statement = f"""
            SELECT person, position, array_to_string(tsvector_to_array(ts_delete(
                terms, tsvector_to_array(ts_delete(terms, (SELECT string_to_array(%s, ' '))))
            )), ' ')
            FROM {source} entry WHERE department_id = %s AND coalesce(juveniles = %s, true) LIMIT %s
        """
        rows = query(statement, wanted, *given, self.department, self.juveniles, count)
        return {
            person: (position, f" {lexemes}".replace(f" {prefix}", " "))
            for person, position, lexemes in rows
        }
