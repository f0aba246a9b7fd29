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
_DAY = "(session.created_at AT TIME ZONE %(zone)s)::date"
# OFFSET 0 keeps each lateral an index probe, however stale the planner's statistics are.
_SHOWINGS = """
FROM witnesses_showing showing
CROSS JOIN LATERAL (
    SELECT * FROM witnesses_witnesssession WHERE id = showing.session_id OFFSET 0
) session
LEFT JOIN LATERAL (
    SELECT * FROM mugshots_offender WHERE id = showing.offender OFFSET 0
) person ON NOT person.sealed
"""
_BY_GROUP = f"""
SELECT {_DAY}, session.kind, session.page_size, search.model,
    person.sex, {groups.age_band(_DAY, "person")}, person.race, count(*)
{_SHOWINGS}
JOIN LATERAL (
    SELECT number, model FROM witnesses_search WHERE session_id = session.id OFFSET 0
) search ON search.number = 1
WHERE showing.department_id = %(department)s AND showing.position > %(after)s
GROUP BY 1, 2, 3, 4, 5, 6, 7
"""
# Being shown in a case that they were confirmed in is the search working, not a burden.
_BY_PERSON = f"""
SELECT id, cases, sum(cases) OVER () FROM (
    SELECT coalesce(person.merged_into, person.id) AS id, count(DISTINCT session.case_id) AS cases
    {_SHOWINGS}
    WHERE showing.department_id = %(department)s AND session.kind = '{Kind.VIEWING}'
        AND {_DAY} > %(since)s AND person.id IS NOT NULL
        AND person.id IS DISTINCT FROM session.target
    GROUP BY 1
) counted ORDER BY cases DESC, id LIMIT {MOST_SHOWN}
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
    for day, kind, page_size, model, *person, count in _rows(_BY_GROUP, terms):
        for name, group in groups.disclosed(groups.groups_of(*person), people).items():
            shown[day, kind == Kind.DRILL, procedure_of(page_size), model][name][group] += count
    most = _rows(_BY_PERSON, terms)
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
    counted = _rows(
        f"SELECT sex, {groups.age_band('%s::date', 'person')}, race, count(*)"
        " FROM mugshots_offender person WHERE department_id = %s"
        " AND position = ANY(%s::int8[]) GROUP BY 1, 2, 3",
        [today, department.id, np.unique(photos.person[photos.searchable]).tolist()],
    )
    sizes = {name: Counter[str]() for name in groups.ATTRIBUTES}
    for *person, count in counted:
        for name, group in groups.groups_of(*person).items():
            sizes[name][group] += count
    for counts in sizes.values():
        for group in [g for g in counts if counts[g] < groups.SMALLEST and g != groups.SMALLER]:
            counts[groups.SMALLER] += counts.pop(group)
    return {name: dict(counts) for name, counts in sizes.items()}


def _rows(sql: str, terms: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, terms)
        return list(cursor.fetchall())
