"""A panel as HTML: its chart, and its cells in words."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from html import escape
from typing import Any

from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe

from analytics.charts import svg
from analytics.charts.bars import bars
from analytics.charts.data import Series, Value
from analytics.charts.heat_map import heat_map
from analytics.charts.lines import lines
from analytics.core.figures import MIN_OBSERVATIONS
from analytics.dashboards.panels import (
    Cell,
    Chart,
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
WIDE = 1080


def displayed(panel: Panel, sort: str) -> dict[str, Any]:
    """`sort` is a column's key, with a minus sign before it for largest first."""
    keys = [column.key for column in panel.columns]
    by = sort.removeprefix("-") if panel.sortable else ""
    if by in keys:
        panel = replace(panel, rows=_sorted(panel.rows, keys.index(by), by != sort))
    return {
        "panel": panel,
        "tiles": isinstance(panel.view, Tiles),
        "chart": panel.rows and _chart(panel),
        "headings": [
            {
                "column": column,
                "order": (by == column.key) * ("ascending" if by == sort else "descending"),
                "resort": "-" * (sort == column.key) + column.key,
            }
            for column in panel.columns
        ],
        "rows": [
            [
                (in_words(cell, column.style), bool(column.style))
                for cell, column in zip(row, panel.columns, strict=True)
            ]
            for row in panel.rows[:MOST_ROWS]
        ],
    }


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


def _sorted(rows: Sequence[Sequence[Cell]], place: int, descending: bool) -> list[Sequence[Cell]]:
    """Rows with no figure come last, either way."""

    def key(row: Sequence[Cell]) -> Any:
        cell = plain(row[place])
        return cell["value"] if isinstance(cell, dict) else cell

    known = sorted((row for row in rows if key(row) is not None), key=key, reverse=descending)
    return known + [row for row in rows if key(row) is None]


def _chart(panel: Panel) -> SafeString | None:
    view = panel.view
    if isinstance(view, HeatMap):
        return heat_map(panel.title, view.labels, view.pairs)
    if not isinstance(view, Chart):
        return None
    columns = {column.key: column for column in panel.columns}
    series = [Series(columns[k].label, list(map(_value, panel.column(k)))) for k in view.columns]
    if not any(value for each in series for value in each.values):
        return None
    first = columns[view.along or panel.columns[0].key]
    labels = [str(plain(cell)) for cell in panel.column(first.key)]
    style, width = columns[view.columns[0]].style, WIDE if panel.wide else svg.WIDTH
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
        key=f"{panel.key}-fill",
        name=view.measure,
        stacked=stacked,
        **shared,
    )


def _value(cell: Any) -> Value | None:
    if isinstance(cell, dict) and cell["value"] is not None:
        return Value(cell["value"], cell["low"], cell["high"], cell["n"] < MIN_OBSERVATIONS)
    return Value(cell, cell, cell) if isinstance(cell, int | float) else None
