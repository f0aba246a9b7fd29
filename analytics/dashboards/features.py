"""The paper's five properties, its partitions, and its comparison of selection methods."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analytics.core.figures import MIN_OBSERVATIONS, no_figure
from analytics.core.published_ranks import PAPER_MEANS_BY_METHOD, TABLE_2, TABLE_2_METHODS
from analytics.dashboards import tuning
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import PERCENT, Bars, Column, HeatMap, Panel, Stack, nothing_yet
from analytics.dashboards.run_report import NO_RUN, RunReport, report_for
from mugshots.queries import current_catalogue
from retrieval.feature_sets import difference
from retrieval.queries import ranking_state, selected_features

SETS = {"selected": "Selected", "all": "All"}
METHODS = {
    "model": "Model",
    "hill_climb": "Hill-climber",
    "hybrid": "Hybrid",
    "random_best": "Best random",
    "random_mean": "Baseline (random)",
    "in_force": "Set in force before the run",
}
NO_PHOTOS = f"This needs at least {MIN_OBSERVATIONS} coded photos."


def panels(scope: DashboardFilters) -> list[Panel]:
    found = report_for(scope)
    if found is None or found.run.report["photos"] < MIN_OBSERVATIONS:
        changes = [panel for panel in tuning.history(scope) if panel.rows]
        return [tuning.in_force(scope), _too_few_photos(found) if found else NO_RUN, *changes]
    return [
        tuning.in_force(scope),
        _methods(found),
        _sets(scope, found),
        _partition(
            found,
            "discrimination",
            "What the codings tell of a face",
            "U_NOM = U_FS + U_DIST + U_COR. Counting whole rows, as the paper does, cannot exceed "
            "log₂ of the photos. The tree of feature pairs has no such ceiling, but runs high.",
            {"u_fs": "Used (U_FS)", "u_dist": "Uneven levels (U_DIST)", "u_cor": "Overlap (U_COR)"},
            Column("u_nom", "Nominal (U_NOM)", ".1f"),
        ),
        _partition(
            found,
            "transmission",
            "What gets from the coder to the witness",
            "U_JOINT = U_TRANS + U_LOST + U_NOISE. Counting whole rows cannot exceed log₂ of the "
            "searches. The sum over features has no such ceiling, but counts overlap twice.",
            {
                "u_trans": "Transmitted (U_TRANS)",
                "u_lost": "Lost (U_LOST)",
                "u_noise": "Noise (U_NOISE)",
            },
            Column("u_joint", "Joint (U_JOINT)", ".1f"),
        ),
        _properties(scope, found),
        _correlation(found),
        *tuning.history(scope),
    ]


def _too_few_photos(found: RunReport) -> Panel:
    why = (
        f"Measuring features and choosing a set need {MIN_OBSERVATIONS} coded photos. "
        f"{found.source} It found {found.run.report['photos']}."
    )
    return nothing_yet("findings", "Nothing to measure yet", why)


def _properties(scope: DashboardFilters, found: RunReport) -> Panel:
    report, state = found.run.report, ranking_state(scope.department.id)
    catalogue, selected = (
        current_catalogue(scope.department.id),
        selected_features(scope.department),
    )
    states = (
        dict.fromkeys(selected, "selected")
        | dict.fromkeys(state.pinned, "pinned")
        | dict.fromkeys(state.excluded, "excluded")
    )
    measured = dict(zip(found.run.feature_keys, report["features"], strict=True))
    # One feature can supply at most its own entropy, of the log2 n bits that tell n photos apart.
    needed = float(np.log2(max(report["photos"], 2)))

    def figures(measures: Mapping[str, Any] | None) -> list[Any]:
        if measures is None:
            return [no_figure(0, "Added since this run."), *[None] * 5]
        bits, closest = measures["informativeness"], measures["orthogonality"]["closest"]
        share = {
            end: bits[end] / needed for end in ("value", "low", "high") if bits[end] is not None
        }
        return [
            bits,
            measures["orthogonality"]["r"],
            None if closest is None else found.labels[closest],
            bits | share,
            measures["consistency"]["mean_deviation"],
            measures["observability"]["skipped"],
        ]

    return Panel(
        "properties",
        "The five properties of each feature",
        "Informativeness is the entropy of its levels, at most 2.32 bits. Orthogonality is its "
        "strongest correlation with another feature. Sufficiency is its share of the bits needed "
        "to tell all photos apart. Consistency is the mean gap between witness and coder, in scale "
        "points. Observability is the share skipped when asked blind. Choose a heading to sort.",
        [
            Column("feature", "Feature"),
            Column("state", "State now"),
            Column("informativeness", "Informativeness", ".2f"),
            Column("orthogonality", "Orthogonality (r)", "+.2f"),
            Column("closest", "With"),
            Column("sufficiency", "Sufficiency", ".0%"),
            Column("consistency", "Consistency (gap)", ".2f"),
            Column("observability", "Observability (skipped)", ".0%"),
        ],
        [
            [catalogue.entries[key].label, states.get(key), *figures(measured.get(key))]
            for key in dict.fromkeys([*selected, *catalogue.in_use])
        ],
        wide=True,
        sortable=True,
    )


def _sets(scope: DashboardFilters, found: RunReport) -> Panel:
    report = found.run.report
    properties = [
        ("Informativeness: bits a feature", lambda s: s["informativeness"]),
        ("Orthogonality: mean |r|", lambda s: s["orthogonality"]["mean_abs_r"]),
        ("Sufficiency: U_FS / U_DB", lambda s: s["sufficiency"]["ratio"]),
        ("Consistency: mean gap", lambda s: s["consistency"]["mean_deviation"]),
        (f"Share of gaps above {report['tolerance']}", lambda s: s["consistency"]["share_above"]),
        ("Observability: share skipped", lambda s: s["observability"]["skipped"]),
    ]
    sets = {name: report["sets"][name] for name in SETS if name in report["sets"]}
    then = [found.run.feature_keys[slot] for slot in found.run.selection["features"]]
    catalogue, now = current_catalogue(scope.department.id), selected_features(scope.department)
    since = ""
    if changes := difference(catalogue, now, then):
        since = f" Its set, here and in the next two charts, is the one now in force {changes}."
    return Panel(
        "sets",
        "The five properties of the set",
        f"{found.source} It read {report['photos']:,} coded photos and "
        f"{report['searches']:,} searches with a known target.{since}",
        [
            Column("property", "Property"),
            *(Column(n, f"{SETS[n]} {len(s['features'])}", ".2f") for n, s in sets.items()),
        ],
        [[label, *map(read, sets.values())] for label, read in properties],
    )


def _partition(
    found: RunReport, key: str, title: str, about: str, parts: Mapping[str, str], whole: Column
) -> Panel:
    sets = found.run.report["sets"]
    rows = [
        [
            f"{label} {len(sets[name]['features'])}, {estimator}",
            *(bits[p] for p in (*parts, whole.key)),
        ]
        for name, label in SETS.items()
        if name in sets
        for estimator, bits in sorted(sets[name][key].items())
    ]
    columns = [Column("set", "Set"), *(Column(*part, ".1f") for part in parts.items()), whole]
    return Panel(
        key, title, about, columns, rows, Stack(list(parts), "Share of the total, which is in bits")
    )


def _methods(found: RunReport) -> Panel:
    selection = found.run.selection
    papers = [
        dict(zip(TABLE_2_METHODS, row, strict=True)) for row in (TABLE_2[-1], PAPER_MEANS_BY_METHOD)
    ]
    return Panel(
        "methods",
        "Selection methods, side by side",
        "Mean rank of held-out targets under each method's set, as in the paper's Table 2. Lower "
        f"is better. This gallery has {found.run.report['photos']:,} photos, and the "
        "paper's had 1,000.",
        [
            Column("method", "Method"),
            Column("mean_rank", "Here, held out", ".1f"),
            Column("paper_held_out", "Paper, 10 held-out searches", ".1f"),
            Column("paper", "Paper, all 70", ".1f"),
            Column("asked", "Share of the set that was asked", PERCENT),
            Column("features", "Features"),
        ],
        [
            [
                name,
                result["mean_rank"],
                *(paper.get(method) for paper in papers),
                result["asked"],
                ", ".join(found.labels[slot] or "(retired)" for slot in result["features"] or []),
            ]
            for method, name in METHODS.items()
            if (result := selection["methods"].get(method))
        ],
        Bars(["mean_rank", "paper_held_out"], "Mean rank of the target"),
        empty="Methods are compared once drills or confirmed cases give known targets.",
    )


def _correlation(found: RunReport) -> Panel:
    slots = [slot for slot, label in enumerate(found.labels) if label]
    labels, matrix = [label for label in found.labels if label], found.run.report["correlation"]
    pairs = [
        (first, second, r)
        for first, slot in enumerate(slots)
        for second in range(first + 1, len(slots))
        if (r := matrix[slot][slots[second]]) is not None
    ]
    pairs.sort(key=lambda pair: -abs(pair[2]))
    return Panel(
        "correlation",
        "Correlation between features",
        "Pearson's r over the coded photos. Darker is stronger, squares are positive and diamonds "
        "negative, and anything under 0.1 is blank. Correlated features say the same thing twice.",
        [Column("feature", "Feature"), Column("other", "With"), Column("r", "r", "+.2f")],
        [[labels[first], labels[second], r] for first, second, r in pairs],
        HeatMap(labels, pairs),
        empty=NO_PHOTOS,
        wide=True,
    )
