"""A panel as HTML: its chart, and its cells in words."""

from dataclasses import replace
from datetime import date
from html import escape
from typing import Any

from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe

from analytics.charts.bars import bars
from analytics.charts.data import ChartValue, Series
from analytics.charts.heat_map import heat_map
from analytics.charts.lines import lines
from analytics.core.figures import MIN_OBSERVATIONS
from analytics.dashboards.panels import (
    Cell,
    Chart,
    Column,
    HeatMap,
    Lines,
    Link,
    Panel,
    Stack,
    Tiles,
    plain,
)

# The CSV and the API have every row.
MOST_ROWS = 200
# A chart is drawn for a phone, half a desktop, a tablet and a desktop. The style sheet picks one.
WIDTHS = (256, 420, 660, 1040)
# Text longer than this takes a line of its own where a table is shown as a list.
PROSE = 30


def displayed(panel: Panel, sort: str = "") -> dict[str, Any]:
    panel = _without_empty_grid(panel.sorted_by(sort))
    by = sort.removeprefix("-") if panel.sortable else ""
    widths = WIDTHS if panel.wide else WIDTHS[:-1]
    return {
        "panel": panel,
        "tiles": isinstance(panel.view, Tiles),
        "chart": panel.rows and mark_safe("".join(_chart(panel, width) for width in widths)),
        "headings": [
            {
                "column": column,
                "order": (by == column.key) * ("ascending" if by == sort else "descending"),
                "resort": "-" * (sort == column.key) + column.key,
            }
            for column in panel.columns
        ],
        "rows": [
            [_cell(cell, column) for cell, column in zip(row, panel.columns, strict=True)]
            for row in panel.rows[:MOST_ROWS]
        ],
    }


def _without_empty_grid(panel: Panel) -> Panel:
    """A table in which no figure could be worked out gives the reason once."""
    cells = [cell for row in panel.rows for cell in row[1:]]
    reasons = [cell["reason"] for cell in cells if isinstance(cell, dict) and "reason" in cell]
    if not reasons or isinstance(panel.view, Tiles) or any(map(_value, cells)):
        return panel
    return replace(panel, rows=[], empty=f"Nothing to show yet. {reasons[0]}")


def _cell(cell: Cell, column: Column) -> dict[str, str]:
    prose = isinstance(cell, str) and len(cell) > PROSE
    kind = "number" if column.style else "prose" * prose
    return {"words": in_words(cell, column.style), "label": column.label, "kind": kind}


def in_words(cell: Cell, style: str) -> SafeString:
    if isinstance(cell, dict):
        if cell["value"] is None:
            return mark_safe(f'<span class="reason">{escape(cell.get("reason", ""))}</span>')
        value, low, high = (format(n, style) for n in (cell["value"], cell["low"], cell["high"]))
        interval = f"{low} to {high}, n&nbsp;=&nbsp;{cell['n']:,}"
        return mark_safe(f'<b>{value}</b> <span class="interval">{interval}</span>')
    if isinstance(cell, Link):
        return mark_safe(f'<a href="{escape(cell.url)}">{escape(cell.text)}</a>')
    if isinstance(cell, int | float):
        return mark_safe(format(cell, "," if isinstance(cell, int) else style))
    if isinstance(cell, date):
        return mark_safe(f'<time datetime="{cell}">{date_format(cell)}</time>')
    return mark_safe(escape(cell or ""))


def _chart(panel: Panel, width: int) -> str:
    view = panel.view
    if isinstance(view, HeatMap):
        return heat_map(panel.title, view.labels, view.pairs, width=width)
    if not isinstance(view, Chart):
        return ""
    columns = {column.key: column for column in panel.columns}
    series = [Series(columns[k].label, list(map(_value, panel.column(k)))) for k in view.columns]
    if not any(value for each in series for value in each.values):
        return ""
    first = columns[view.along or panel.columns[0].key]
    labels = [str(plain(cell)) for cell in panel.column(first.key)]
    style = columns[view.columns[0]].style
    shared: dict[str, Any] = {"style": style, "references": view.references, "width": width}
    if isinstance(view, Lines):
        rates = [
            value for cell in panel.column(first.key) if view.along and (value := _value(cell))
        ]
        return lines(
            panel.title, rates or labels, series, names=(first.label, view.measure), **shared
        )
    stacked = isinstance(view, Stack)
    return bars(
        panel.title,
        labels,
        series,
        key=f"{panel.key}-fill-{width}",
        name=view.measure,
        stacked=stacked,
        **shared,
    )


def _value(cell: Any) -> ChartValue | None:
    if isinstance(cell, dict) and cell["value"] is not None:
        return ChartValue(cell["value"], cell["low"], cell["high"], cell["n"] < MIN_OBSERVATIONS)
    return ChartValue(cell, cell, cell) if isinstance(cell, int | float) else None
