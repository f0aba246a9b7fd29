"""A panel is one table. Its chart, its CSV and its JSON are all made from that table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from analytics.charts.data import Reference
from analytics.core.figures import Figure

PERCENT, COUNT = ".1%", ",d"


class Link(NamedTuple):
    text: str
    url: str


Cell = str | int | float | date | Figure | Link | None


class Column(NamedTuple):
    key: str
    label: str
    # How its numbers are written. Text has none.
    style: str = ""


@dataclass(frozen=True)
class Chart:
    """Draws the named columns against the table's first, or against `along`."""

    columns: Sequence[str]
    measure: str
    along: str | None = None
    references: Sequence[Reference] = ()


class Lines(Chart):
    pass


class Bars(Chart):
    pass


class Stack(Chart):
    pass


@dataclass(frozen=True)
class HeatMap:
    labels: Sequence[str]
    pairs: Sequence[tuple[int, int, float]]


@dataclass(frozen=True)
class Tiles:
    """Each row is a headline: its name, its value, and what it means."""


@dataclass(frozen=True)
class Panel:
    key: str
    title: str
    # What is counted, and out of what.
    about: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    view: Chart | HeatMap | Tiles | None = None
    # Said in place of a table with no rows.
    empty: str = "Nothing matches these filters yet."
    wide: bool = False
    sortable: bool = False
    actions: Sequence[Link] = ()

    def column(self, key: str) -> list[Cell]:
        place = [column.key for column in self.columns].index(key)
        return [row[place] for row in self.rows]

    def sorted_by(self, sort: str) -> "Panel":
        """`sort` is a column's key, with a minus sign before it for largest first.

        Rows with no figure come last, either way.
        """
        by = sort.removeprefix("-")
        if not self.sortable or by not in (column.key for column in self.columns):
            return self
        cells = map(plain, self.column(by))
        values = [cell["value"] if isinstance(cell, dict) else cell for cell in cells]
        known = [place for place, value in enumerate(values) if value is not None]
        known.sort(key=values.__getitem__, reverse=by != sort)
        unknown = [place for place, value in enumerate(values) if value is None]
        return replace(self, rows=[self.rows[place] for place in known + unknown])

    def data(self) -> dict[str, Any]:
        keys = [column.key for column in self.columns]
        return {
            "key": self.key,
            "title": self.title,
            "about": self.about if self.rows else self.empty,
            "columns": {column.key: column.label for column in self.columns},
            "rows": [dict(zip(keys, map(plain, row), strict=True)) for row in self.rows],
        }


def plain(cell: Cell) -> Any:
    return cell.text if isinstance(cell, Link) else cell


def headline_columns(style: str) -> list[Column]:
    return [
        Column("measure", "Measure"),
        Column("value", "Value", style),
        Column("definition", "Definition"),
    ]


def headlines(
    key: str,
    title: str,
    rows: Sequence[Sequence[Cell]],
    *,
    about: str = "",
    style: str = PERCENT,
    actions: Sequence[Link] = (),
) -> Panel:
    """Rows of a name, a value and its definition, shown as tiles."""
    columns = headline_columns(style)
    return Panel(key, title, about, columns, rows, Tiles(), wide=True, actions=actions)


def nothing_yet(key: str, title: str, why: str) -> Panel:
    """In place of a page's panels, when it has nothing to count."""
    return Panel(key, title, "", [], [], empty=why, wide=True)
