"""CSV in which nothing can run as a formula, and that reads back as it was written."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

MAX_COLUMNS = 2000
# Its number, as a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]
# Starts again from the top at each call.
Rows = Callable[[], Iterator[Row]]

# Text that starts with an apostrophe before a sign gets another, so that reading is unambiguous.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


class _Echo:
    def write(self, line: str) -> str:
        return line


_WRITER = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC)
# Excel takes a file for UTF-8 only by this mark.
MARK = "\ufeff"


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_line(row: Sequence[object]) -> str:
    return str(_WRITER.writerow(map(guarded, row)))


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield MARK
    yield from map(csv_line, rows)


def as_typed(cell: str) -> str:
    """Without the guards by which a cell is kept as text: ours, and Excel's '007 and ="007"."""
    if cell[:1] == "'" and (_FORMULA.match(cell) or cell[1:].isdigit()):
        return cell[1:]
    return cell[2:-1] if cell[:2] == '="' and cell[-1] == '"' else cell
