"""People who are shown or picked far more often than chance, across unrelated cases."""

from collections.abc import Mapping
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, UUIDField
from django.db.models.functions import Coalesce
from django.urls import reverse
from scipy.special import pdtrc

from accounts.roles import Right
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import COUNT, Column, Link, Panel
from analytics.dashboards.viewings import viewings
from analytics.events import Census
from analytics.exposure import MOST_SHOWN
from analytics.queries import holder_of
from analytics.terms import Identification
from mugshots.models import Offender
from witnesses.models import WitnessSession

FEWEST_CASES, TIMES_CHANCE, FLUKE = 3, 2, 0.05


def panels(scope: DashboardFilters, census: Census) -> list[Panel]:
    people = sum(census.people["sex"].values())
    confirmed = (
        WitnessSession.objects.filter(case=OuterRef("case"), target__isnull=False)
        .alias(holder=holder_of("target"))
        .filter(holder=OuterRef("person"))
    )
    picks = (
        viewings(scope)
        .filter(outcome__in=[Identification.FALSE_ALARM, Identification.OPEN_PICK])
        .annotate(person=Coalesce("picked__merged_into", "picked", output_field=UUIDField()))
        .exclude(Exists(confirmed))
    )
    cases = picks.values_list("person").annotate(cases=Count("case", distinct=True))
    most_picked = dict(cases.order_by("-cases")[:MOST_SHOWN])
    rule = (
        f"Listed at {FEWEST_CASES} or more cases, at least {TIMES_CHANCE} times the average, and "
        "more than chance would give anyone in a gallery of this size."
    )
    return [
        _panel(
            scope,
            "shown",
            "In the year up to the last nightly run, whatever the filters. A very typical or a "
            f"wrong coding can cause this, so have the photo coded again. {rule}",
            census.most_shown,
            census.appearances / people,
            people,
        ),
        _panel(
            scope,
            "picked",
            f"Picks that proved wrong or are unresolved. Treat any new one with care. {rule}",
            most_picked,
            picks.count() / people,
            people,
        ),
    ]


def _panel(
    scope: DashboardFilters,
    verb: str,
    about: str,
    cases: Mapping[UUID, int],
    expected: float,
    people: int,
) -> Panel:
    """Counts are Poisson under chance, and the test allows for looking at everyone."""
    unlikely = {
        id: count
        for id, count in cases.items()
        if count >= max(FEWEST_CASES, TIMES_CHANCE * expected)
        and pdtrc(count - 1, expected) * people < FLUKE
    }
    # Asked now, so that someone sealed or expunged since last night is already gone.
    listed = Offender.objects.filter(
        department=scope.department, id__in=unlikely, bookings__sealed=False
    ).distinct()

    def reference(person: Offender) -> Link | str:
        address = reverse("person", args=[person.id])
        return Link(str(person), address) if scope.act.can(Right.READ_OFFENDERS) else str(person)

    return Panel(
        f"often-{verb}",
        f"People {verb} far more often than chance",
        about,
        [
            Column("person", "Reference"),
            Column("cases", "Cases", COUNT),
            Column("expected", "By chance", ".2f"),
        ],
        [
            [reference(person), unlikely[person.id], round(expected, 5)]
            for person in sorted(listed, key=lambda person: (-unlikely[person.id], person.position))
        ],
        empty=f"No one has been {verb} in unrelated cases more often than chance explains.",
    )
