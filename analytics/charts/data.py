"""What a chart is drawn from."""

from collections.abc import Sequence
from typing import NamedTuple


class ChartValue(NamedTuple):
    at: float
    low: float
    high: float
    # It rests on so few observations that it should not catch the eye.
    thin: bool = False


class Series(NamedTuple):
    name: str
    values: Sequence[ChartValue | None]


class Reference(NamedTuple):
    """A line across the chart, at a value to compare with."""

    name: str
    at: float


def extent(series: Sequence[Series], references: Sequence[Reference] = ()) -> list[float]:
    drawn = [number for each in series for value in each.values if value for number in value[:3]]
    return drawn + [reference.at for reference in references]
