"""Series along an axis, each point with its interval."""

import math
from collections.abc import Sequence
from itertools import groupby

from django.utils.safestring import SafeString

from analytics.charts import svg
from analytics.charts.data import Reference, Series, Value, extent
from analytics.core.figures import MIN_OBSERVATIONS

LEFT, RIGHT, PLOT = 56, 22, 200
# Series are set this far apart, so that their intervals do not hide each other.
DODGE = 6


def lines(
    title: str,
    along: Sequence[str] | Sequence[Value],
    series: Sequence[Series],
    *,
    style: str,
    names: tuple[str, str],
    references: Sequence[Reference] = (),
    width: float = svg.WIDTH,
) -> SafeString:
    """`along` holds the names of evenly spaced steps, or rates that have intervals themselves."""
    entries = [
        (each.name, svg.line(-12, 0, 12, 0, f"trace s{index}") + svg.marker(index, 0, 0))
        for index, each in enumerate(series)
        if len(series) > 1
    ]
    entries += [(each.name, svg.line(-12, 0, 12, 0, "reference")) for each in references]
    if any(value and value.thin for each in series for value in each.values):
        entries.append((f"n under {MIN_OBSERVATIONS}", svg.marker(0, 0, 0, hollow=True)))
    key, top = svg.legend(entries, width)
    top, right = top + 10, width - RIGHT
    bottom = top + PLOT
    y = svg.Axis.over(extent(series, references), bottom, top)
    parts = [key]
    for tick in y.ticks:
        parts.append(svg.line(LEFT, y(tick), right, y(tick), "grid" if tick else "axis"))
        parts.append(svg.text(svg.tick_label(tick, style), LEFT - 7, y(tick) + 4, "tick end"))
    places, labels = _places(along, right, style)
    parts += [svg.text(label, x, bottom + 18, "tick middle") for label, x in labels]
    parts.append(svg.text(names[0], (LEFT + right) / 2, bottom + 38, "name middle"))
    turned = f"translate(11 {top + PLOT / 2:.0f}) rotate(-90)"
    parts.append(svg.text(names[1], 0, 0, "name middle", transform=turned))
    parts += [svg.line(LEFT, y(r.at), right, y(r.at), "reference") for r in references]
    for index, each in enumerate(series):
        shift = (index - (len(series) - 1) / 2) * DODGE
        parts += _series(
            index,
            each,
            [Value(p.at + shift, p.low + shift, p.high + shift) for p in places],
            y,
            style,
        )
    return svg.picture(title, parts, bottom + 46, width)


def _places(
    along: Sequence[str] | Sequence[Value], right: float, style: str
) -> tuple[list[Value], list[tuple[str, float]]]:
    rates = [value for value in along if isinstance(value, Value)]
    if rates:
        x = svg.Axis.over([number for value in rates for number in value[:3]], LEFT, right)
        labels = [(svg.tick_label(tick, style), x(tick)) for tick in x.ticks]
        return [Value(x(v.at), x(v.low), x(v.high)) for v in rates], labels
    step = (right - LEFT) / len(along)
    centres = [LEFT + step * (index + 0.5) for index in range(len(along))]
    every = math.ceil((max(map(len, along)) * svg.LETTER + 4) / step)
    labels = list(zip(map(str, along), centres, strict=True))
    return [Value(x, x, x) for x in centres], labels[::every]


def _series(
    index: int, series: Series, places: Sequence[Value], y: svg.Axis, style: str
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
