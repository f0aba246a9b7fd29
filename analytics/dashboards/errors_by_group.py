"""Who bears the errors: groups of people, and people who keep coming up."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import Count, F, Sum

from analytics import groups, queries
from analytics.core.figures import Figure, mean_of_sums, no_figure, rate
from analytics.dashboards import often_shown
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import PERCENT, Bars, Cell, Column, Panel, nothing_yet
from analytics.dashboards.viewings import no_truth, viewings
from analytics.models import ExposureFact
from analytics.terms import Identification

WITHHELD = no_figure(0, f"Withheld: under {groups.SMALLEST}.")
NO_GROUPS = nothing_yet(
    "groups",
    "Groups",
    "The nightly run counts the gallery by sex, age and recorded race. This page fills once one "
    f"has completed with {groups.SMALLEST} people in the gallery.",
)
People = Mapping[str, Mapping[str, int]]
# By group, then by what was added up.
Sums = Mapping[str, Mapping[str, Any]]


def panels(scope: DashboardFilters) -> list[Panel]:
    census = queries.last_census(scope.department)
    if census is None or not any(census.people.values()):
        return [NO_GROUPS]
    often = [] if scope.drills else often_shown.panels(scope, census)
    if sum(census.people["sex"].values()) < groups.SMALLEST:
        return [NO_GROUPS, *often] if any(panel.rows for panel in often) else [NO_GROUPS]
    people = census.people
    sums: dict[str, dict[str, Counter[str]]] = {name: defaultdict(Counter) for name in people}
    exposures = ExposureFact.objects.filter(scope.matching).values_list("attribute", "group")
    for name, group, shown in exposures.annotate(Sum("shown")).order_by():
        sums[name][group if group in people[name] else groups.SMALLER]["shown"] += shown
    facts = viewings(scope)
    scaled = 1000 * F("rank") / F("gallery")
    for rows, person, totals in (
        (facts.filter(outcome=Identification.FALSE_ALARM), "picked__", {"alarms": Count("*")}),
        (
            facts.filter(rank__isnull=False, led=False),
            "target__",
            {"ranked": Count("*"), "sum": Sum(scaled), "squares": Sum(scaled * scaled)},
        ),
    ):
        # The join leaves out whoever is sealed or expunged.
        known = rows.filter(**{f"{person}sealed": False})
        grouped = known.values_list(*groups.group_columns(person, F("day"))).annotate(**totals)
        for sex, age_band, race, *found in grouped:
            own = groups.disclosed(groups.groups_of(sex, age_band, race), people)
            for name, group in own.items():
                sums[name][group].update(dict(zip(totals, found, strict=True)))
    return [
        *(
            panel
            for name in groups.ATTRIBUTES
            for panel in _attribute(scope, name, people[name], sums[name])
        ),
        *often,
    ]


def _attribute(
    scope: DashboardFilters, name: str, people: Mapping[str, int], sums: Sums
) -> list[Panel]:
    last = [*groups.AGES.values(), groups.SMALLER, groups.UNRECORDED]
    order = sorted({*people, *sums}, key=lambda g: (last.index(g) if g in last else -1, g))

    def small(group: str) -> bool:
        return people.get(group, 0) < groups.SMALLEST

    def part(group: str, what: str) -> Figure:
        whole = sum(each[what] for each in sums.values())
        hidden = whole and (small(group) or whole < groups.SMALLEST)
        return WITHHELD if hidden else rate(sums[group][what], whole)

    def mean(group: str) -> Figure:
        found = sums[group]
        if small(group) or found["ranked"] < groups.SMALLEST:
            return WITHHELD
        return mean_of_sums(found["sum"], found["squares"], found["ranked"], least=0)

    first, label = Column("group", "Group"), groups.ATTRIBUTES[name]
    burden: list[list[Cell]] = [
        [
            g,
            WITHHELD if small(g) else people[g] / sum(people.values()),
            part(g, "shown"),
            part(g, "alarms"),
        ]
        for g in order
    ]
    ranked = any(each["ranked"] for each in sums.values())
    return [
        Panel(
            f"{name}-burden",
            f"Shown and wrongly picked, by {label}",
            "Each group's share of the people in the gallery, of the photos shown up to the last "
            "nightly run, and of the false alarms. A gap may come from whom witnesses describe, "
            "as well as from the search.",
            [
                first,
                Column("gallery", "Gallery", PERCENT),
                Column("shown", "Photos shown", PERCENT),
                Column("false_alarms", "False alarms", PERCENT),
            ],
            burden,
            Bars(["gallery", "shown", "false_alarms"], "Share"),
        ),
        Panel(
            f"{name}-rank",
            f"The target's rank, by {label}",
            "Where a group's targets rank worse, more innocent people are shown before them. "
            + "Cases in which the search gave the lead are left out. " * (not scope.drills)
            + f"A figure from fewer than {groups.SMALLEST} people or searches is withheld.",
            [first, Column("rank", "Mean rank per 1,000 people", ".1f")],
            [[group, mean(group)] for group in order if ranked],
            Bars(["rank"], "Mean rank per 1,000 people"),
            empty=no_truth(scope),
        ),
    ]
