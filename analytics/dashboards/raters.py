"""How well raters agree, which way each leans, and whether that is changing."""

from collections.abc import Mapping
from typing import Any

from accounts.roles import Right
from analytics.charts.data import Reference
from analytics.core.figures import Figure, figure, no_figure
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import COUNT, Bars, Column, Lines, Panel, nothing_yet
from analytics.dashboards.run_report import NO_RUN, RunReport, report_for
from mugshots.models import Rater

NO_RATERS = "No coding names its rater yet."
# Krippendorff's least value for tentative conclusions.
TENTATIVE = 0.667
CHARTED = 3


def panels(scope: DashboardFilters) -> list[Panel]:
    found = report_for(scope)
    if found is None:
        return [NO_RUN]
    if not found.run.report["raters"]:
        return [nothing_yet("findings", "Nothing to compare yet", f"{found.source} {NO_RATERS}")]
    raters = Rater.objects.filter(department=scope.department).order_by("position")
    named = scope.act.can(Right.REVIEW_CODINGS)
    columns = {
        key: Column(f"rater_{number}", f"Rater {number}" + f": {name}" * named, "+.2f")
        for number, (key, name) in enumerate(raters.values_list("position", "name"), start=1)
    }
    return [_bias(found, columns), *_drift(found, columns), *_agreement(found)]


def _bias(found: RunReport, raters: Mapping[int, Column]) -> Panel:
    return Panel(
        "bias",
        "Bias",
        "How far a rater's codings lie above the other raters'. It is fair only if photos are "
        f"dealt out at random. The paired bias needs no such assumption. {found.source}",
        [
            Column("rater", "Rater"),
            Column("codings", "Codings", COUNT),
            Column("bias", "Bias", "+.2f"),
            Column("paired_bias", "Paired, on photos coded twice", "+.2f"),
            Column("leans", "Leans most on"),
        ],
        [
            [
                raters[rater["rater"]].label,
                rater["codings"],
                rater["bias"],
                rater["paired_bias"],
                ", ".join(
                    f"{label} ({lean['bias']['value']:+.1f})"
                    for lean in rater["leans"]
                    if (label := found.labels[lean["feature"]])
                ),
            ]
            for rater in found.run.report["raters"]
            if rater["rater"] in raters
        ],
        Bars(["bias"], "Scale points above the others"),
        empty=NO_RATERS,
    )


def _drift(found: RunReport, raters: Mapping[int, Column]) -> list[Panel]:
    quarters = found.run.report["quarters"]
    biases: dict[int, dict[str, Figure]] = {}
    for quarter, measured in sorted(quarters.items()):
        for key, bias in measured:
            biases.setdefault(key, {})[quarter] = bias
    drifts = {key: _change(list(biases[key].values())) for key in sorted(biases)}
    most = sorted(drifts, key=lambda key: -abs(drifts[key]["value"] or 0))
    return [
        Panel(
            "drift",
            "Drift",
            "A rater's bias in their latest quarter, less that in their first of the last eight. "
            "Each is measured against the other raters in that same quarter. Where the interval "
            "excludes zero, recalibrate.",
            [Column("rater", "Rater"), Column("drift", "Drift", "+.2f")],
            [[raters[key].label, drift] for key, drift in drifts.items()],
            Bars(["drift"], "Change in bias, in scale points"),
            empty=NO_RATERS,
        ),
        Panel(
            "quarters",
            "Bias by quarter",
            f"The chart has the {CHARTED} raters who drifted most, and the table has all.",
            [Column("quarter", "Quarter"), *(raters[key] for key in most)],
            [[q, *(biases[key].get(q) for key in most)] for q in sorted(quarters) if most],
            Lines([raters[key].key for key in most[:CHARTED]], "Scale points above the others"),
            empty=NO_RATERS,
            wide=True,
        ),
    ]


def _change(biases: list[Any]) -> Figure:
    measured = [bias for bias in biases if bias["value"] is not None]
    if len(measured) < 2:
        return no_figure(0, "Needs a bias in two quarters.")
    first, last = measured[0], measured[-1]
    change = last["value"] - first["value"]
    margin = sum((end["high"] - end["value"]) ** 2 for end in (first, last)) ** 0.5
    return figure(change, change - margin, change + margin, first["n"] + last["n"])


def _agreement(found: RunReport) -> list[Panel]:
    measured: list[list[Any]] = [
        [label, measures["agreement"]]
        for label, measures in zip(found.labels, found.run.report["features"], strict=True)
        if label and measures["agreement"]["value"] is not None
    ]
    measured.sort(key=lambda row: row[1]["value"])
    columns = [Column("feature", "Feature"), Column("alpha", "Krippendorff's alpha", ".2f")]
    empty = "Agreement needs ten photos that two raters coded independently."
    return [
        Panel(
            "least-agreement",
            "Where raters agree least",
            "Alpha is 1 when two raters always agree, and 0 at chance. These scales may need "
            "clearer wording.",
            columns,
            measured[:15],
            Bars(["alpha"], "Alpha", references=[Reference("Usual minimum, 0.667", TENTATIVE)]),
            empty=empty,
        ),
        Panel(
            "agreement",
            "Agreement on every feature",
            "Krippendorff's alpha with the interval metric. n counts photos coded by two raters.",
            columns,
            measured,
            empty=empty,
            sortable=True,
        ),
    ]
