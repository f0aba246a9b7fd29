"""Series along an axis, each point with its interval."""

import math
from collections.abc import Sequence
from itertools import groupby

from analytics.charts import svg
from analytics.charts.data import ChartValue, Reference, Series, extent
from analytics.core.figures import MIN_OBSERVATIONS

LEFT, RIGHT = 56, 28
# The least distance between slanted labels.
SLANTED_PITCH = 20
# Series are set this far apart, so that their intervals do not hide each other.
DODGE = 6


def lines(
    title: str,
    along: Sequence[str] | Sequence[ChartValue],
    series: Sequence[Series],
    *,
    style: str,
    names: tuple[str, str],
    references: Sequence[Reference] = (),
    marks: Sequence[Reference] = (),
    logarithmic: tuple[bool, bool] = (False, False),
    width: float,
    height: float = 200,
) -> str:
    """`along` holds the names of evenly spaced steps, or numbers that have intervals themselves.

    `references` run across the plot, and `marks` stand on numbers along it. `names` and
    `logarithmic` are for x, then y.
    """
    entries = [
        (each.name, svg.line(-12, 0, 12, 0, f"trace s{index}") + svg.marker(index, 0, 0))
        for index, each in enumerate(series)
        if len(series) > 1
    ]
    entries += [(each.name, svg.line(-12, 0, 12, 0, "reference")) for each in (*references, *marks)]
    if any(value and value.thin for each in series for value in each.values):
        entries.append((f"n under {MIN_OBSERVATIONS}", svg.marker(0, 0, 0, hollow=True)))
    key, top = svg.legend(entries, width)
    heading = svg.wrapped(names[1], width * 0.9)
    parts = [key, svg.paragraph(heading, 1, top + 13, "name")]
    top, right = top + svg.LINE * len(heading) + 14, width - RIGHT
    bottom = top + height
    x_axis, y_axis = (svg.Axis.logarithmic if log else svg.Axis.over for log in logarithmic)
    y = y_axis(extent(series, references), bottom, top)
    for tick in y.ticks:
        parts.append(svg.line(LEFT, y(tick), right, y(tick), "grid" if tick else "axis"))
        parts.append(svg.text(svg.tick_label(tick, style), LEFT - 7, y(tick) + 4, "tick end"))
    parts += [svg.line(LEFT, y(r.at), right, y(r.at), "reference") for r in references]
    if numbers := [value for value in along if isinstance(value, ChartValue)]:
        x = x_axis([number for value in numbers for number in value[:3]], LEFT, right)
        places, dodge = [ChartValue(x(v.at), x(v.low), x(v.high)) for v in numbers], 0.0
        parts += [svg.line(x(m.at), top, x(m.at), bottom, "reference") for m in marks]
        labels = [svg.text(words, at, bottom + 18, "tick middle") for words, at in x.labels(style)]
        below = bottom + 18
    else:
        step = (right - LEFT) / len(along)
        centres = [LEFT + step * (index + 0.5) for index in range(len(along))]
        places, dodge = [ChartValue(x, x, x) for x in centres], min(DODGE, step / (len(series) + 1))
        labels, below = _step_labels(list(map(str, along)), centres, step, bottom)
    parts += [*labels, svg.text(names[0], (LEFT + right) / 2, below + 20, "name middle")]
    for index, each in enumerate(series):
        shift = (index - (len(series) - 1) / 2) * dodge
        shifted = [ChartValue(p.at + shift, p.low + shift, p.high + shift) for p in places]
        parts += _series(index, each, shifted, y, style)
    return svg.picture(title, parts, below + 28, width)


def _step_labels(
    names: Sequence[str], centres: Sequence[float], step: float, top: float
) -> tuple[list[str], float]:
    """Level if they fit, and otherwise slanted. Also where they end.

    If even slanted ones must be thinned, the last step keeps its label.
    """
    length, named = max(map(len, names)) * svg.LETTER, list(zip(names, centres, strict=True))
    if length + 4 <= step:
        return [svg.text(name, x, top + 18, "tick middle") for name, x in named], top + 18
    labels = [
        svg.text(name, 0, 0, "tick end", transform=f"translate({x + 4:.0f} {top + 12}) rotate(-55)")
        for name, x in named[:: -math.ceil(SLANTED_PITCH / step)]
    ]
    return labels[::-1], top + 12 + length * math.sin(math.radians(55))


def _series(
    index: int, series: Series, places: Sequence[ChartValue], y: svg.Axis, style: str
) -> list[str]:
    """A step with no value breaks the line, rather than being bridged."""
    parts = []
    for _, run in groupby(zip(places, series.values, strict=True), lambda pair: not pair[1]):
        points = [(x, value) for x, value in run if value]
        path = " ".join(f"{x.at:.1f},{y(value.at):.1f}" for x, value in points)
        parts.append(svg.element("polyline", points=path, class_=f"trace s{index}"))
        for x, value in points:
            parts.append(svg.line(x.at, y(value.low), x.at, y(value.high), f"whisker s{index}"))
            if x.high > x.low:
                parts.append(svg.line(x.low, y(value.at), x.high, y(value.at), f"whisker s{index}"))
            parts.append(
                svg.marker(
                    index,
                    x.at,
                    y(value.at),
                    f"{series.name}: {value.at:{style}}",
                    hollow=value.thin,
                )
            )
    return parts
