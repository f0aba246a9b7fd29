"""The scales that a new department starts with.

Lee & Whalen do not list their features. This list is Mugbook's own, and model-authored, as are its
words for each point, its photo phrases and its usual levels.
"""

import csv
from importlib.resources import files

from mugshots.core.scale import Answered, Scale


def _table(name: str) -> list[dict[str, str]]:
    text = files("mugshots.core").joinpath(name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


_POINTS = {row.pop("key"): tuple(row.values()) for row in _table("default_points.csv")}
_PHRASES = _table("default_phrases.csv")


def _condition(text: str) -> Answered:
    """From the form "beard:4,5"."""
    feature, levels = text.split(":")
    return Answered(feature=feature, levels=tuple(map(int, levels.split(","))))


def _scale(row: dict[str, str]) -> Scale:
    phrases = [each for each in _PHRASES if each["key"] == row["key"]]
    return Scale.model_validate(
        {
            **row,
            "points": _POINTS[row["key"]],
            "low_phrases": [each["low"] for each in phrases],
            "high_phrases": [each["high"] for each in phrases],
            "usual_level": row["usual_level"] or None,
            "senseless_when": [_condition(each) for each in row["senseless_when"].split()],
        }
    )


DEFAULT_CATALOGUE: tuple[Scale, ...] = tuple(map(_scale, _table("default_catalogue.csv")))
