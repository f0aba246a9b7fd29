"""Horizontal bars: side by side with their intervals, or stacked."""

from collections.abc import Sequence

from django.utils.safestring import SafeString

from analytics.charts import svg
from analytics.charts.data import Reference, Series, extent

LONGEST_LABEL = 34
BAR, GAP = 15, 11
_HATCHES = (
    "",
    "M-2 2l4-4M0 8l8-8M6 10l4-4",
    "M2 2h.1M6 6h.1",
    "M0 4h8",
    "M-2 6l4 4M0 0l8 8M6-2l4 4",
)


def bars(
    title: str,
    labels: Sequence[str],
    series: Sequence[Series],
    *,
    key: str,
    style: str,
    name: str,
    stacked: bool = False,
    references: Sequence[Reference] = (),
    width: float = svg.WIDTH,
) -> SafeString:
    """`key` is unique on the page, and names this chart's hatchings.

    A stacked bar shows its parts' shares, with their total beside it.
    """
    labels = [svg.clipped(label, LONGEST_LABEL) for label in labels]
    entries = [
        (each.name, _bar(key, index, -10, 10, -7, 14))
        for index, each in enumerate(series)
        if len(series) > 1
    ]
    entries += [(each.name, svg.line(0, -8, 0, 8, "reference")) for each in references]
    legend, top = svg.legend(entries, width)
    left = max(map(len, labels)) * svg.LETTER + 14
    rows = list(zip(*(each.values for each in series), strict=True))
    totals = [sum(value.at for value in row if value) for row in rows]
    x = svg.Axis.over([1] if stacked else extent(series, references), left, width - 52)
    pitch = (BAR + 7 if stacked else BAR * len(series)) + GAP
    bottom = top + 4 + pitch * len(rows)
    parts = [_patterns(key, len(series)), legend]
    for tick in x.ticks:
        parts.append(svg.line(x(tick), top + 2, x(tick), bottom, "grid" if tick else "axis"))
        parts.append(
            svg.text(
                svg.tick_label(tick, "%" if stacked else style), x(tick), bottom + 15, "tick middle"
            )
        )
    parts.append(svg.text(name, (left + x.end) / 2, bottom + 34, "name middle"))
    for place, (label, row) in enumerate(zip(labels, rows, strict=True)):
        y, reached = top + 4 + pitch * place + GAP / 2, 0.0
        parts.append(svg.text(label, left - 8, y + (pitch - GAP) / 2 + 4, "end"))
        if not any(row):
            parts.append(svg.text("too few to show", x(0) + 6, y + (pitch - GAP) / 2 + 4, "tick"))
        elif stacked:
            parts.append(svg.text(f"{totals[place]:{style}}", x.end + 6, y + 15, "value"))
        for index, value in enumerate(row):
            if value and stacked:
                start, reached = reached, reached + value.at / (totals[place] or 1)
                parts.append(_bar(key, index, x(start), x(reached), y, pitch - GAP))
            elif value:
                middle = y + BAR * (index + 0.5)
                parts.append(_bar(key, index, x(0), x(value.at), y + BAR * index, BAR))
                parts.append(_interval(x(value.low), x(value.high), middle))
                after = x(max(value.high, 0)) + 5
                parts.append(svg.text(f"{value.at:{style}}", after, middle + 4, "value"))
    parts += [svg.line(x(r.at), top + 2, x(r.at), bottom, "reference") for r in references]
    return svg.picture(title, parts, bottom + 42, width)


def _bar(key: str, index: int, start: float, end: float, y: float, height: float) -> str:
    box = {"x": min(start, end), "y": y, "width": abs(end - start), "height": height}
    return svg.element("rect", **box, fill=f"url(#{key}-{index})", class_="bar")


def _interval(low: float, high: float, y: float) -> str:
    path = f"M{low:.1f} {y - 3:.1f}v6m0-3H{high:.1f}m0-3v6"
    return svg.element("path", d=path, class_="range") if high > low else ""


def _patterns(key: str, count: int) -> str:
    patterns = (
        svg.element(
            "pattern",
            svg.element("rect", width=8, height=8, class_=f"tint s{index}")
            + svg.element("path", d=_HATCHES[index % len(_HATCHES)], class_=f"hatch s{index}"),
            id=f"{key}-{index}",
            width=8,
            height=8,
            patternUnits="userSpaceOnUse",
        )
        for index in range(count)
    )
    return svg.element("defs", "".join(patterns))
