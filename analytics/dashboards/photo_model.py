"""How well the photo model agrees with coders, on what, and for whom."""

from collections.abc import Mapping
from typing import Any

from analytics.core.figures import Figure, correlation_figure, too_few
from analytics.core.promotion import MIN_TARGETS
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import COUNT, Bars, Column, Panel, headlines, nothing_yet
from analytics.groups import AGES, ATTRIBUTES, SMALLEST
from mugshots.predictions.models import PhotoWork, Predictor
from mugshots.predictions.queries import newest_predictor
from mugshots.predictions.status import photo_model_status
from mugshots.queries import current_catalogue
from retrieval.queries import model_named, ranking_state

_CHARTED = 10


def panels(scope: DashboardFilters) -> list[Panel]:
    department = scope.department
    if not department.photo_model:
        off = (
            "It is switched off, so every ranking rests on people's codings alone. An "
            "administrator can switch on “predict codings from photos” for the department."
        )
        return [nothing_yet("status", "The photo model", off)]
    catalogue, predictor = current_catalogue(department.id), newest_predictor(department.id)
    status = _status(scope, predictor, len(catalogue.keys))
    if predictor is None:
        return [status]
    labels = {key: catalogue.entries[key].label for key in catalogue.in_use}
    best, every = _features(predictor, labels)
    groups = [_groups(predictor, attribute) for attribute in ATTRIBUTES]
    return [status, best, *groups, _leans(predictor, labels), every]


def _status(scope: DashboardFilters, predictor: Predictor | None, width: int) -> Panel:
    work = PhotoWork.objects.filter(department=scope.department).first() or PhotoWork()
    done = dict.fromkeys(("photos", "embedded", "unreadable", "predicted"), 0) | work.progress
    state = photo_model_status(scope.department, at=scope.act.at).words
    unreadable = f" {done['unreadable']:,} could not be read." * bool(done["unreadable"])
    rows = [
        ["Photos read", done["embedded"], f"Of {done['photos']:,} searchable photos.{unreadable}"],
        [
            "Model-coded",
            done["predicted"],
            _use(scope, width)
            if predictor
            else "Predictions begin once a photo is read, if a feature has phrases or codings.",
        ],
    ]
    if predictor:
        seen = sum(each["earned"] > 0 for each in predictor.agreement.values())
        fitted = f"{predictor}, fitted on {scope.department.day_of(predictor.created_at)}"
        rows += [
            [
                "Coded photos learned from",
                predictor.photos,
                f"{fitted}, with {predictor.image_models}.",
            ],
            [
                "Features it can see",
                seen,
                f"Of {len(predictor.agreement)}. The others get no weight.",
            ],
        ]
    return headlines("status", "The photo model", rows, about=state, style=COUNT)


def _use(scope: DashboardFilters, width: int) -> str:
    name = ranking_state(scope.department.id).model
    model = model_named(scope.department.id, name, width=width)
    if model.blend or model.trust:
        return f"The ranker {name} uses predictions for every photo."
    if model.predictions:
        return f"The ranker {name} uses predictions for uncoded photos only."
    return f"The ranker {name} uses no predictions."


def _features(predictor: Predictor, labels: Mapping[str, str]) -> tuple[Panel, Panel]:
    found = [(labels[key], each) for key, each in predictor.agreement.items() if key in labels]
    found.sort(key=lambda pair: (not pair[1]["earned"], -pair[1]["correlation"]))
    measured = [pair for pair in found if pair[1]["earned"] and pair[1]["photos"] >= MIN_TARGETS]
    columns = [Column("feature", "Feature"), Column("correlation", "Correlation", ".2f")]
    return (
        Panel(
            "best",
            "What it sees best",
            "The correlation of predictions with people's codings. Each photo was predicted by a "
            "fit on all of the others. Coders' own errors limit it.",
            columns,
            [[label, _correlation(each)] for label, each in measured[:_CHARTED]],
            Bars(["correlation"], "Correlation with coders"),
            empty=f"No feature that it sees has been coded on {MIN_TARGETS} photos yet.",
        ),
        Panel(
            "features",
            "Agreement on every feature",
            "The difference is the root mean square, in scale points. The weight is how far "
            "codings follow the prediction: 1 until there are codings, and 0 for a feature that "
            "the model cannot see.",
            [*columns, Column("error", "Difference", ".2f"), Column("earned", "Weight", ".2f")],
            [
                [
                    label,
                    _correlation(each),
                    each["error"] if each["photos"] >= MIN_TARGETS else None,
                    each["earned"],
                ]
                for label, each in found
            ],
            wide=True,
            sortable=True,
        ),
    )


def _correlation(agreement: Mapping[str, Any]) -> Figure:
    r, n = agreement["correlation"], agreement["photos"]
    return too_few(n, "coded photos", MIN_TARGETS) if n < MIN_TARGETS else correlation_figure(r, n)


def _groups(predictor: Predictor, attribute: str) -> Panel:
    groups = [each for each in predictor.groups if each["attribute"] == attribute]
    if attribute == "age":
        bands = list(AGES.values())
        groups.sort(key=lambda each: [*bands, each["group"]].index(each["group"]))
    return Panel(
        attribute,
        f"Agreement by {ATTRIBUTES[attribute]}",
        "The mean difference between prediction and coding, on the features that it sees. Lower "
        f"is better. A gap may be the model's or the coders'. Groups under {SMALLEST} are hidden.",
        [Column("group", "Group"), Column("difference", "Mean difference", ".2f")],
        [[each["group"], each["size"]] for each in groups],
        Bars(["difference"], "Scale points from the coders"),
    )


def _leans(predictor: Predictor, labels: Mapping[str, str]) -> Panel:
    leans: list[list[Any]] = [
        [f"{each['group']} ({ATTRIBUTES[each['attribute']]})", labels[key], lean]
        for each in predictor.groups
        for key, lean in each["leans"].items()
        if key in labels and lean["value"] is not None and lean["low"] * lean["high"] > 0
    ]
    leans.sort(key=lambda row: -abs(row[2]["value"]))
    return Panel(
        "leans",
        "Where it leans",
        "Groups for whom a feature is predicted higher (+) or lower (−) than coders put it, "
        "where the interval excludes zero. Chance alone lists up to one pair in twenty.",
        [Column("group", "Group"), Column("feature", "Feature"), Column("lean", "Lean", "+.2f")],
        leans,
        empty="It leans clearly on no feature for any group.",
        wide=True,
        sortable=True,
    )
