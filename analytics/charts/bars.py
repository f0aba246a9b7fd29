"""Horizontal bars: side by side with their intervals, or stacked."""

from collections.abc import Sequence

from analytics.charts import svg
from analytics.charts.data import ChartValue, Reference, Series, extent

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
    width: float,
) -> str:
    """`key` is unique on the page, and names this chart's hatchings.

    A stacked bar shows its parts' shares, with their total beside it.
    """
    entries = [
        (each.name, _bar(key, index, -10, 10, -7, 14))
        for index, each in enumerate(series)
        if len(series) > 1
    ]
    entries += [(each.name, svg.line(0, -8, 0, 8, "reference")) for each in references]
    legend, top = svg.legend(entries, width)
    rows = list(zip(*(each.values for each in series), strict=True))
    left = max(map(len, labels)) * svg.LETTER + 14
    # Labels that would crowd the bars out go above them instead.
    beside = left < width * 0.4
    spanned = [1.0] if stacked else extent(series, references)
    x = svg.Axis.over(spanned, left if beside else 20, width - 56)
    height = BAR + 7 if stacked else BAR * len(series)
    marks, y = [], top + 4 + GAP / 2
    for label, row in zip(labels, rows, strict=True):
        if beside:
            marks.append(svg.text(label, left - 8, y + height / 2 + 4, "end"))
        else:
            words = svg.wrapped(label, width)
            marks.append(svg.paragraph(words, 1, y + 11, "over"))
            y += svg.LINE * len(words) + 2
        if not any(row):
            marks.append(svg.text("too few to show", x.start + 6, y + height / 2 + 4, "tick over"))
        else:
            marks += (_stacked if stacked else _side_by_side)(key, row, x, y, style)
        y += height + GAP
    bottom = y - GAP / 2
    parts = [_patterns(key, len(series)), legend]
    parts += [svg.line(x(t), top + 2, x(t), bottom, "grid" if t else "axis") for t in x.ticks]
    parts += [svg.line(x(r.at), top + 2, x(r.at), bottom, "reference") for r in references]
    ticks = x.labels("%" if stacked else style)
    parts += [svg.text(words, at, bottom + 15, "tick middle") for words, at in ticks]
    caption = svg.wrapped(name, width * 0.9)
    parts.append(svg.paragraph(caption, width / 2, bottom + 34, "name middle"))
    return svg.picture(title, parts + marks, bottom + 27 + svg.LINE * len(caption), width)


def _stacked(
    key: str, row: Sequence[ChartValue | None], x: svg.Axis, y: float, style: str
) -> list[str]:
    total, reached = sum(value.at for value in row if value), 0.0
    parts = [svg.text(f"{total:{style}}", x.end + 6, y + 15, "value")]
    for index, value in enumerate(row):
        if value:
            start, reached = reached, reached + value.at / (total or 1)
            parts.append(_bar(key, index, x(start), x(reached), y, BAR + 7))
    return parts


def _side_by_side(
    key: str, row: Sequence[ChartValue | None], x: svg.Axis, y: float, style: str
) -> list[str]:
    parts = []
    for index, value in enumerate(row):
        if value:
            middle, after = y + BAR * (index + 0.5), x(max(value.high, 0)) + 5
            parts.append(_bar(key, index, x(0), x(value.at), y + BAR * index, BAR))
            parts.append(_interval(x(value.low), x(value.high), middle))
            parts.append(svg.text(f"{value.at:{style}}", after, middle + 4, "value"))
    return parts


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
