"""Tables as CSV files."""

from collections.abc import Iterable, Iterator, Sequence

from django.http import HttpResponse

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from analytics.dashboards.panels import Panel, plain
from mugshots.core.spreadsheets import csv_lines

_PARTS = ("value", "low", "high", "n")


def download(act: Act, name: str, rows: Iterable[Sequence[object]]) -> HttpResponse:
    log_access(act, what=Access.What.EXPORTED, note=f"The table {name}")
    marked = "simulated-" * act.department.demo
    return HttpResponse(
        csv_lines(rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{marked}{name}.csv"'},
    )


def panel_rows(panel: Panel) -> Iterator[list[object]]:
    """A column of figures becomes four: the value, the ends of its interval, and n."""
    figures = [any(isinstance(c, dict) for c in panel.column(col.key)) for col in panel.columns]
    yield [
        column.key + suffix
        for column, figure in zip(panel.columns, figures, strict=True)
        for suffix in (("", "_low", "_high", "_n") if figure else ("",))
    ]
    for row in panel.rows:
        cells: list[object] = []
        for cell, figure in zip(map(plain, row), figures, strict=True):
            parts = cell if isinstance(cell, dict) else {"value": cell}
            cells += [parts.get(part) for part in (_PARTS if figure else _PARTS[:1])]
        yield cells
