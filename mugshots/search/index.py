"""Writing SearchEntry and SearchWord from the records as they stand, and reading entries by term.

This is SQL for the sake of imports and of common words: see `benchmarks.speed`.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from ledger.postgres import copy_rows, query
from mugshots.bulk_sql.lookups import fetch_values, uuid_array
from mugshots.core.search_terms import WORD_KINDS
from mugshots.models import Booking, Offender, SearchEntry
from mugshots.search import vocabulary
from mugshots.search.people import Person, read_people
from mugshots.search.terms import terms_of

# An entry must hold at least one of a clause's terms.
Clause = Collection[str]
# By person, the entry's position, and those of its terms that are of interest.
Found = dict[UUID, tuple[int, str]]

# An inverted index goes through everyone who has a term before it gives the first. So a sample
# of the newest entries decides. If enough match, the newest are quicker to read one by one. If
# not, the index is asked for the rarer clauses, and the rest are checked on what it gives.
_SAMPLE, _ENOUGH, _RARE, _NEWEST = 400, 10, 120, 30_000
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
                    "position": person.position,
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
    """A department's entries, under one juvenile setting."""

    department: UUID
    juveniles: bool
    of_interest: Collection[str]

    def some(self, clauses: Sequence[Clause], count: int) -> Found:
        """All who satisfy every clause, or else at least `count` of them."""
        queries = self._queries(clauses)
        tests = [_holding(queries), *(_holding([each]) for each in queries)]
        counts = ", ".join(f"count(*) FILTER (WHERE {test})" for test in tests)
        statement = f"SELECT {counts} FROM {_LATEST.format(_SAMPLE)} sample"
        ((together, *apart),) = query(statement, *queries, *queries, self.department)
        found: Found = {}
        if together >= _ENOUGH or not queries:
            found = self._read(_LATEST.format(_NEWEST), [self.department], queries, count)
        if len(found) < count and queries:
            rare = [q for q, n in zip(queries, apart, strict=True) if n <= max(min(apart), _RARE)]
            indexed = f"(SELECT * FROM mugshots_searchentry WHERE {_holding(rare)} OFFSET 0)"
            found |= self._read(indexed, rare, [q for q in queries if q not in rare], count)
        return found

    def of(self, people: Collection[UUID], clauses: Sequence[Clause]) -> Found:
        return self._read(_BY_ID, [_entry_ids(people)], self._queries(clauses), len(people))

    def _queries(self, clauses: Sequence[Clause]) -> list[str]:
        prefix = _prefix(self.department)
        return list(dict.fromkeys(prefix + f"|{prefix}".join(sorted(each)) for each in clauses))

    def _read(self, source: str, given: Sequence[object], queries: list[str], count: int) -> Found:
        prefix = _prefix(self.department)
        statement = f"""
            SELECT person, position, array_to_string(tsvector_to_array(ts_delete(
                terms, tsvector_to_array(ts_delete(terms, (SELECT string_to_array(%s, ' '))))
            )), ' ')
            FROM {source} entry
            WHERE {_holding(queries)} AND department_id = %s AND coalesce(juveniles = %s, true)
            LIMIT %s
        """
        wanted = " ".join(prefix + term for term in self.of_interest)
        rows = query(statement, wanted, *given, *queries, self.department, self.juveniles, count)
        return {
            person: (position, f" {lexemes}".replace(f" {prefix}", " "))
            for person, position, lexemes in rows
        }


def _holding(queries: Sequence[str]) -> str:
    """In subqueries, so that the planner cannot take a common term for a reason to scan."""
    return " AND ".join(["terms @@ (SELECT %s::tsquery)"] * len(queries)) or "true"
