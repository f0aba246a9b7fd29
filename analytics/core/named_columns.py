"""The columns that a study or a lineup file must have, picked from its table by name."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from ledger.refusals import Invalid
from mugshots.core.keys import folded
from mugshots.importing.tables import is_footer, read_table

# How statistics packages and people write a missing value.
BLANKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."})
_QUOTED_LENGTH = 70
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")


class BadFile(ValueError):
    """A file or folder that cannot be read or written. The message is for the user."""


def quoted(value: str) -> str:
    """A cell as a message shows it: on one line, and not too long."""
    return repr(value if len(value) <= _QUOTED_LENGTH else value[:_QUOTED_LENGTH] + "...")


class NamedColumns:
    """Yields each row's cells in the order of `required`, then `optional` ("" where absent).

    A `foreign` table is another program's file, whose other columns are none of our business.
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
        for self.line, cells in table.rows():
            if is_footer(cells[0]) and not any(cells[1:]):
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
        missing = [name for name in self._required if name not in found]
        for cell in header if not self._foreign else ():
            if cell and not self._meaning(cell):
                fix = f"Should it be {quoted(missing[0])}?" if missing else "Remove it."
                self.refuse(f"column {quoted(cell)} is unknown. {fix}")
        if missing:
            self.refuse(f"column {quoted(missing[0])} is missing. Add it.")
        return [found.get(name, -1) for name in self._wanted]
