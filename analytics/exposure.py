"""Counting, each night, who is in the gallery and who has been shown to witnesses."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db import connection

from accounts.models import Department
from analytics import groups, queries
from analytics.events import Census, Exposure, ExposureCounted
from analytics.facts import procedure_of
from retrieval.core.records import Photos
from witnesses.terms import Kind

MOST_SHOWN = 20
_PEOPLE_AT_ONCE = 50_000
_DAY = "(session.created_at AT TIME ZONE %(zone)s)::date"
# OFFSET 0 keeps each lateral an index probe, however stale the planner's statistics are.
# A lineup has no search, so its photos drop out at the last join.
_SHOWN_SINCE_THE_LAST_COUNT = f"""
SELECT {_DAY}, session.kind, session.page_size, search.model,
    person.sex, {groups.age_band(_DAY, "person")}, person.race, count(*)
FROM witnesses_showing showing
CROSS JOIN LATERAL (
    SELECT * FROM witnesses_witnesssession WHERE id = showing.session_id OFFSET 0
) session
LEFT JOIN LATERAL (
    SELECT * FROM mugshots_offender WHERE id = showing.offender OFFSET 0
) person ON NOT person.sealed
JOIN LATERAL (
    SELECT number, model FROM witnesses_search WHERE session_id = session.id OFFSET 0
) search ON search.number = 1
WHERE showing.department_id = %(department)s AND showing.position > %(after)s
GROUP BY 1, 2, 3, 4, 5, 6, 7
"""
# Being shown in a case that they were confirmed in is the search working, not a burden.
_SHOWN_MOST_THIS_YEAR = f"""
SELECT id, cases, sum(cases) OVER () FROM (
    SELECT person.id, count(DISTINCT session.case_id) AS cases
    FROM witnesses_witnesssession session,
    LATERAL (
        SELECT ARRAY(
            SELECT (SELECT coalesce(merged_into, id) FROM mugshots_offender WHERE id = other.target)
            FROM witnesses_witnesssession other WHERE other.case_id = session.case_id
        ) AS people OFFSET 0
    ) confirmed,
    LATERAL (SELECT offender FROM witnesses_showing WHERE session_id = session.id OFFSET 0) showing,
    LATERAL (
        SELECT coalesce(merged_into, id) AS id FROM mugshots_offender
        WHERE id = showing.offender AND NOT sealed OFFSET 0
    ) person
    WHERE session.department_id = %(department)s AND session.kind = '{Kind.VIEWING}'
        AND {_DAY} > %(since)s AND array_position(confirmed.people, person.id) IS NULL
    GROUP BY 1
) counted ORDER BY cases DESC, id LIMIT {MOST_SHOWN}
"""
_PEOPLE = f"""
SELECT sex, {groups.age_band("%(today)s::date", "person")}, race, count(*)
FROM mugshots_offender person
WHERE department_id = %(department)s AND position = ANY(%(keys)s::int8[]) GROUP BY 1, 2, 3
"""


def count_exposure(
    department: Department, photos: Photos, *, position: int, today: date
) -> ExposureCounted:
    """Call it inside the snapshot that `position` was read in."""
    earlier, people = queries.last_census(department), _people(department, photos, today)
    terms = {
        "department": department.id,
        "zone": department.time_zone,
        "after": earlier.ledger_position if earlier else 0,
        "since": today - timedelta(days=365),
    }
    shown: dict[tuple[Any, ...], dict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for day, kind, page_size, model, *person, count in _rows(_SHOWN_SINCE_THE_LAST_COUNT, terms):
        for name, group in groups.disclosed(groups.groups_of(*person), people).items():
            shown[day, kind == Kind.DRILL, procedure_of(page_size), model][name][group] += count
    most = _rows(_SHOWN_MOST_THIS_YEAR, terms)
    return ExposureCounted(
        census=Census(
            ledger_position=position,
            people=people,
            appearances=most[0][2] if most else 0,
            most_shown={id: cases for id, cases, _ in most},
        ),
        exposures=tuple(
            Exposure(day=day, drill=drill, procedure=procedure, model=model, shown=dict(counts))
            for (day, drill, procedure, model), counts in shown.items()
        ),
    )


def _people(department: Department, photos: Photos, today: date) -> dict[str, dict[str, int]]:
    """The size of each group among those who can be searched, with the small ones pooled."""
    keys = np.unique(photos.person[photos.searchable])
    sizes = {name: Counter[str]() for name in groups.ATTRIBUTES}
    for start in range(0, len(keys), _PEOPLE_AT_ONCE):
        some = keys[start : start + _PEOPLE_AT_ONCE].tolist()
        terms = {"today": today, "department": department.id, "keys": some}
        for *person, count in _rows(_PEOPLE, terms):
            for name, group in groups.groups_of(*person).items():
                sizes[name][group] += count
    for counts in sizes.values():
        for group in [g for g in counts if counts[g] < groups.SMALLEST and g != groups.SMALLER]:
            counts[groups.SMALLER] += counts.pop(group)
    return {name: dict(counts) for name, counts in sizes.items()}


def _rows(sql: str, terms: dict[str, Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, terms)
        return list(cursor.fetchall())
