"""The columns that a study or a lineup file must have, picked from its table by name."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NoReturn

from ledger.refusals import Invalid
from mugshots.core.keys import folded
from mugshots.core.scale import LEVELS
from mugshots.importing.tables import Table, is_footer, read_table

_QUOTED_LENGTH = 70
_SAMPLED_ROWS = 100
_LEVELS = {str(level) for level in LEVELS}
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")


class BadFile(ValueError):
    """A file or folder that cannot be read or written. The message is for the user."""


def quoted(value: str) -> str:
    """A cell as a message shows it: on one line, and not too long."""
    return repr(value if len(value) <= _QUOTED_LENGTH else value[:_QUOTED_LENGTH] + "...")


class NamedColumns:
    """Yields each row's cells in the order of `required`, then `optional` ("" where absent).

    Other columns are ignored, unless one looks as if it was meant to count. A `foreign` table is
    another program's file, whose other columns are none of our business.
    """

    def __init__(
        self,
        path: Path,
        required: Sequence[str],
        optional: Sequence[str] = (),
        *,
        foreign: bool = False,
    ) -> None:
        self.path, self.line = path, 0
        self._required, self._foreign = required, foreign
        self._wanted = (*required, *optional)
        # Two keys may differ only in punctuation, so an exact spelling comes first.
        self._spellings = {folded(name): name for name in self._wanted if folded(name)} | {
            name.casefold(): name for name in self._wanted
        }

    def refuse(self, problem: str, column: str | None = None) -> NoReturn:
        """Stop, naming the row that was yielded last."""
        place = f"{self.path.name}, line {self.line}" + (f", column {column}" if column else "")
        raise BadFile(f"{place}: {problem}")

    def __iter__(self) -> Iterator[list[str]]:
        try:
            yield from self._rows()
        except Invalid as refusal:
            raise BadFile(f"{self.path.name}: {refusal}") from None

    def _rows(self) -> Iterator[list[str]]:
        table = read_table(self.path, lambda cell: bool(self._meaning(cell)))
        assert table.typed_header
        self.line, header = table.typed_header
        places, width = self._locate(header), len(header if self._foreign else table.headers)
        if not self._foreign:
            self._check_others(table, header, places)
        for name, place in zip(self._required, places, strict=False):
            if place < 0:
                self.refuse(f"column {quoted(name)} is missing. Add it.")
        for self.line, cells in table.rows():
            if is_footer(cells[0]) and _holds_no_record(cells):
                continue
            if len(cells) > width:
                self.refuse(
                    f"the row has {len(cells)} cells where the header has {width}. "
                    "Give every column a heading, and one cell in each row."
                )
            cells.append("")  # place -1, for an optional column that is absent
            yield [cells[place] for place in places]

    def _meaning(self, cell: str) -> str:
        forms = cell.casefold(), folded(cell), folded(_ASIDE.sub("", cell[:200]))
        return next(filter(None, map(self._spellings.get, forms)), "")

    def _locate(self, header: list[str]) -> list[int]:
        found: dict[str, int] = {}
        # The closest spelling first, so that "confidence (binned)" yields to "confidence".
        for place, cell in sorted(enumerate(header), key=lambda each: len(each[1])):
            name = self._meaning(cell)
            if name in found and not (self._foreign and _ASIDE.search(cell)):
                self.refuse(f"column {quoted(cell)} appears twice. Remove one.")
            if name:
                found.setdefault(name, place)
        if not found:
            self.refuse(
                "no header was found. A row must name the columns "
                f"({', '.join(self._required[:4])}...)."
            )
        return [found.get(name, -1) for name in self._wanted]

    def _check_others(self, table: Table, header: list[str], places: list[int]) -> None:
        """A misspelt column, or a feature left out of features.csv, would change the results."""
        absent = [name for name, place in zip(self._wanted, places, strict=True) if place < 0]
        others = [at for at, cell in enumerate(header) if cell and at not in places]
        sample = [cells for _, cells in islice(table.rows(), _SAMPLED_ROWS if others else 0)]
        for at in others:
            unknown = f"column {quoted(header[at])} is unknown."
            if close := get_close_matches(header[at].casefold(), absent, 1, cutoff=0.75):
                self.refuse(f"{unknown} Should it be {quoted(close[0])}?")
            values = [cells[at] for cells in sample if cells[at]]
            is_index = values == [str(number) for number in range(1, len(values) + 1)]
            if _LEVELS.issuperset(values) and not is_index:
                self.refuse(f"{unknown} It holds scores. List it in features.csv, or remove it.")


def _holds_no_record(cells: list[str]) -> bool:
    """A line of text under the table, or a row of sums."""
    rest = "".join(cells[1:])
    return not rest or (folded(cells[0]) in ("total", "totals") and not any(map(str.isalpha, rest)))
