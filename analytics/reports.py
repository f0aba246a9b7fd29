"""A nightly run's findings, with labels in place of indexes and keys."""

from typing import Any

from analytics.core.selection import METHOD_NAMES
from analytics.models import NightlyRun
from mugshots.models import Rater
from mugshots.queries import current_catalogue


def labelled(run: NightlyRun) -> dict[str, Any]:
    entries = current_catalogue(run.department_id).entries
    labels = [entries[key].label for key in run.feature_keys]
    raters = dict(
        Rater.objects.filter(department=run.department_id).values_list("position", "name")
    )

    def feature(label: str, measures: dict[str, Any]) -> dict[str, Any]:
        closest = measures["orthogonality"]["closest"]
        return measures | {"label": label, "closest": "" if closest is None else labels[closest]}

    return {
        "photos": run.report["photos"],
        "searches": run.report["searches"],
        "tolerance": run.report["tolerance"],
        "features": list(map(feature, labels, run.report["features"])),
        "sets": dict(sorted(run.report["sets"].items(), reverse=True)),
        "methods": [
            standing
            | {"name": name, "labels": [labels[slot] for slot in standing["features"] or []]}
            for method, name in METHOD_NAMES.items()
            if (standing := run.selection["methods"].get(method))
        ],
        "raters": [
            rater | {"name": raters.get(rater["rater"], "")} for rater in run.report["raters"]
        ],
    }
