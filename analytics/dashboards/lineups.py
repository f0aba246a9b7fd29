"""Lineup outcomes, through the same statistics as `mugbook lineup_stats`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlencode

from django.db.models import OuterRef, QuerySet, Subquery, TextField
from django.db.models.fields.json import KT
from django.urls import reverse

from analytics.core.lineups.detection import (
    FILLER,
    REJECTION,
    SUSPECT,
    Analysis,
    LineupResponse,
    analyse,
)
from analytics.core.lineups.pywitness import lineup_rows
from analytics.dashboards.filters import FIELD, DashboardFilters
from analytics.dashboards.panels import (
    COUNT,
    PERCENT,
    Bars,
    Cell,
    Column,
    Lines,
    Link,
    Panel,
    headline_columns,
    headlines,
    nothing_yet,
)
from analytics.dashboards.viewings import CONFIDENCE, share
from analytics.models import LineupFact
from analytics.sql_aggregates import counts
from witnesses.events.presenting import Standing
from witnesses.models import WitnessSession
from witnesses.terms import Choice

CANNOT_SAY = Choice.CANNOT_SAY.value
CHOICES = {
    SUSPECT: "Picked the suspect",
    FILLER: "Picked a filler",
    REJECTION: "Picked no one",
    CANNOT_SAY: "Could not say",
}
TRUTHS = {True: "Suspect guilty", False: "Suspect innocent", None: "Unresolved"}
STANDINGS: dict[str | None, str] = {each: each.label for each in Standing}
STANDINGS[None] = "Only declared, in an earlier release"
NO_TRUTH = (
    "This needs lineups of both kinds: some whose suspect was independently confirmed, and some "
    "whose suspect was independently cleared. Investigators record that by adjudicating."
)


def panels(scope: DashboardFilters) -> list[Panel]:
    by_truth = {truth: Counter[str]() for truth in TRUTHS}
    tally = Counter[LineupResponse]()
    for *response, count in counts(_lineups(scope), "guilty", "size", "choice", "confidence"):
        guilty, _, choice, _ = response
        by_truth[guilty][choice] += count
        if guilty is not None:
            tally[_response(*response)] += count
    total = sum(by_truth.values(), Counter[str]())
    if not total:
        nothing = (
            "No finished lineup matches these filters. Investigators build them from a case's page."
        )
        return [nothing_yet("summary", "At a glance", nothing)]
    found = analyse(tally, designated=True, bands=list(CONFIDENCE))
    meanings = {
        SUSPECT: "Of all lineups. It is not proof of guilt.",
        FILLER: "Of all lineups. Each is a known error.",
        REJECTION: "Of all lineups. The witness ruled out every photo.",
        CANNOT_SAY: "Of all lineups. It is not a rejection.",
    }
    rates: list[list[Cell]] = [
        [name, share(total, [c], CHOICES), meanings[c]] for c, name in CHOICES.items()
    ]
    resolved = {"yes": tally.total(), "no": by_truth[None].total()}
    chosen = {name: getattr(scope, name) for name in ("since", "until", "procedure")}
    export = f"{reverse('lineup-export')}?{urlencode({k: v for k, v in chosen.items() if v})}"
    return [
        headlines(
            "summary",
            "At a glance",
            [
                ["Lineups", total.total(), "In field cases. A void lineup counts nowhere here."],
                *rates,
                [
                    "Unresolved",
                    share(resolved, ["no"], resolved),
                    "No truth independent of the pick.",
                ],
            ],
            actions=[Link("Export resolved lineups for pyWitness", export)] if tally else [],
        ),
        Panel(
            "choices",
            "Choices, by what proved true",
            "The share of each kind of lineup that ended in each choice.",
            [
                Column("choice", "Choice"),
                *(Column(name.split()[-1].lower(), name, PERCENT) for name in TRUTHS.values()),
            ],
            [
                [name, *(share(t, [c], CHOICES) for t in by_truth.values())]
                for c, name in CHOICES.items()
            ],
            Bars(["guilty", "innocent", "unresolved"], "Share of lineups"),
        ),
        _by_standing(scope),
        *_detection(found),
    ]


def exported(scope: DashboardFilters) -> Iterator[list[object]]:
    """The resolved lineups in pyWitness's columns, in an order that says nothing of their cases."""
    resolved = list(_lineups(scope).filter(guilty__isnull=False).order_by("id"))
    rows = lineup_rows(
        (
            _response(bool(each.guilty), each.size, each.choice, each.confidence),
            None if each.seconds is None else round(each.seconds * 1000),
        )
        for each in resolved
    )
    unsure = ["couldNotSay", *("yes" if each.choice == CANNOT_SAY else "no" for each in resolved)]
    return ([*row, last] for row, last in zip(rows, unsure, strict=True))


def _response(guilty: bool, size: int, choice: str, confidence: int | None) -> LineupResponse:
    """Detection theory, like pyWitness, has one word for every lineup in which no one is picked."""
    return LineupResponse(guilty, size, REJECTION if choice == CANNOT_SAY else choice, confidence)


def _lineups(scope: DashboardFilters) -> QuerySet[LineupFact]:
    return LineupFact.objects.filter(replace(scope, source=FIELD, model="").matching, closed=True)


def _by_standing(scope: DashboardFilters) -> Panel:
    sessions = WitnessSession.objects.filter(id=OuterRef("id"))
    judged = Subquery(
        sessions.values(found=KT("administration__standing")), output_field=TextField()
    )
    choices = {name: Counter[str]() for name in STANDINGS}
    for standing, choice, count in counts(
        _lineups(scope).annotate(standing=judged), "standing", "choice"
    ):
        choices[standing][choice] += count
    return Panel(
        "standing",
        "Choices, by who presented the lineup",
        "The administrator's standing is what the log showed, and never what they declared.",
        [
            Column("standing", "Administrator"),
            Column("lineups", "Lineups", COUNT),
            *(Column(choice, CHOICES[choice], PERCENT) for choice in (SUSPECT, FILLER)),
        ],
        [
            [STANDINGS[name], t.total(), *(share(t, [c], CHOICES) for c in (SUSPECT, FILLER))]
            for name, t in choices.items()
            if t
        ],
    )


def _detection(found: Analysis | None) -> list[Panel]:
    title = "Telling guilty from innocent"
    columns = headline_columns(".3f")
    if found is None:
        return [Panel("detection", title, "", columns, [], empty=NO_TRUTH)]
    return [
        Panel(
            "detection",
            title,
            "From resolved lineups alone. Cases are not resolved at random, so these can differ "
            "from a laboratory's. A witness who could not say counts as making no ID.",
            columns,
            [
                [
                    "Correct ID rate",
                    found.correct_id_rate,
                    "Suspect picked, of lineups with a guilty one",
                ],
                [
                    "False ID rate",
                    found.false_id_rate,
                    "Suspect picked, of lineups with an innocent one",
                ],
                ["d′", found.d_prime, "z(correct ID rate) − z(false ID rate)"],
                ["Partial AUC", found.pauc, "Area under the ROC, up to the false ID rate"],
            ],
        ),
        Panel(
            "roc",
            "ROC curve",
            "Each point counts the picks of the suspect made with at least that confidence. "
            "Up and to the left is better.",
            [
                Column("confidence", "Confidence of at least", ".0f"),
                Column("correct_id_rate", "Correct ID rate", PERCENT),
                Column("false_id_rate", "False ID rate", PERCENT),
            ],
            [
                ["Any" if point.confidence is None else point.confidence, *point[1:]]
                for point in found.roc
            ],
            Lines(["correct_id_rate"], "Correct ID rate", along="false_id_rate"),
        ),
        Panel(
            "confidence",
            "Confidence against accuracy",
            "Correct ID rate over the sum of the correct and false ID rates, at each confidence: "
            "the chance that a picked suspect is guilty, if half of all suspects are.",
            [Column("confidence", "Confidence, of 100"), Column("accuracy", "Accuracy", PERCENT)],
            [[CONFIDENCE[int(band.confidence)], band.accuracy] for band in found.cac],
            Lines(["accuracy"], "Accuracy of suspect picks"),
        ),
    ]
