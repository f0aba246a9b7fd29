"""Counting, each night, who is in the gallery and who has been shown to witnesses.

One query is SQL, because it reads a whole year of showings every night: the ORM would need two
passes, one for the people and one for their total. `benchmarks.analytics --showings` times it.
"""

from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import TruncDate

from accounts.models import Department
from analytics import groups, queries
from analytics.events import Census, Exposure, ExposureCounted
from analytics.facts import procedure_of
from analytics.sql_aggregates import counts
from ledger.postgres import query
from mugshots.models import Offender
from retrieval.core.records import Photos
from witnesses.models import Showing
from witnesses.terms import Kind

MOST_SHOWN = 20
_PEOPLE_AT_ONCE = 50_000
# OFFSET 0 keeps each lateral an index probe, however stale the planner's statistics are.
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
    WHERE session.department_id = %s AND session.kind = '{Kind.VIEWING}'
        AND (session.created_at AT TIME ZONE %s)::date > %s
        AND array_position(confirmed.people, person.id) IS NULL
    GROUP BY 1
) counted ORDER BY cases DESC, id LIMIT {MOST_SHOWN}
"""


def count_exposure(
    department: Department, photos: Photos, *, position: int, today: date
) -> ExposureCounted:
    """Call it inside the snapshot that `position` was read in."""
    earlier, people = queries.last_census(department), _people(department, photos, today)
    after = earlier.ledger_position if earlier else 0
    shown: dict[tuple[Any, ...], dict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for day, kind, page_size, model, *person, count in _shown_since(department, after):
        for name, group in groups.disclosed(groups.groups_of(*person), people).items():
            shown[day, kind == Kind.DRILL, procedure_of(page_size), model][name][group] += count
    year_ago = today - timedelta(days=365)
    most = query(_SHOWN_MOST_THIS_YEAR, department.id, department.time_zone, year_ago)
    return ExposureCounted(
        census=Census(
            ledger_position=position,
            people=people,
            appearances=most[0][2] if most else 0,
            most_shown={id: cases for id, cases, _ in most},
        ),
        exposures=tuple(
            Exposure(day=day, drill=drill, procedure=procedure, model=model, shown=dict(tally))
            for (day, drill, procedure, model), tally in shown.items()
        ),
    )


def _people(department: Department, photos: Photos, today: date) -> dict[str, dict[str, int]]:
    """The size of each group among those who can be searched, with the small ones pooled."""
    keys = np.unique(photos.person[photos.searchable])
    sizes = {name: Counter[str]() for name in groups.ATTRIBUTES}
    for start in range(0, len(keys), _PEOPLE_AT_ONCE):
        some = keys[start : start + _PEOPLE_AT_ONCE].tolist()
        people = Offender.with_sealed.filter(department=department, position__in=some)
        for *person, count in counts(people, *groups.group_columns("", Value(today))):
            for name, group in groups.groups_of(*person).items():
                sizes[name][group] += count
    for size in sizes.values():
        for group in [g for g in size if size[g] < groups.SMALLEST and g != groups.SMALLER]:
            size[groups.SMALLER] += size.pop(group)
    return {name: dict(size) for name, size in sizes.items()}


def _shown_since(department: Department, position: int) -> list[tuple[Any, ...]]:
    """A lineup has no search, so its photos are left out."""
    showings = Showing.objects.filter(
        department=department, position__gt=position, session__searches__number=1
    ).annotate(day=TruncDate("session__created_at", tzinfo=department.zone))
    person = Offender.objects.filter(id=OuterRef("offender"))
    group = (Subquery(person.values_list(c)) for c in groups.group_columns("", OuterRef("day")))
    session = ("session__kind", "session__page_size", "session__searches__model")
    return counts(showings, "day", *session, *group)
