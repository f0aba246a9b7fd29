"""A CSV file of a study or of lineups, read the way people and spreadsheets save it."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NoReturn
from unicodedata import normalize

DELIMITERS = ",;\t"
_QUOTED_LENGTH = 70


class BadFile(ValueError):
    """A file or folder that cannot be read or written. The message is for the user."""


def quoted(value: str) -> str:
    """A cell as a message shows it: on one line, and not too long."""
    return repr(value if len(value) <= _QUOTED_LENGTH else value[:_QUOTED_LENGTH] + "...")


def _heading(cell: str) -> str:
    # A file appended with `cat` brings its byte-order mark along.
    return normalize("NFC", cell).lstrip("\ufeff").strip().strip('"').casefold()


class Table:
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
        self.path = path
        self._foreign = foreign
        self.line = 0
        self._required = required
        self._columns = {name.casefold(): name for name in (*required, *optional)}

    def refuse(self, problem: str, column: str | None = None) -> NoReturn:
        """Stop, naming the row that was yielded last."""
        place = f"{self.path.name}, line {self.line}" + (f", column {column}" if column else "")
        raise BadFile(f"{place}: {problem}")

    def __iter__(self) -> Iterator[list[str]]:
        rows = self._filled_rows()
        header = next(rows, None)
        if header is None:
            raise BadFile(f"{self.path.name} is empty. Its first line must name the columns.")
        places, unnamed, width = self._locate(header)
        for row in rows:
            if self._is_header(row):
                places, unnamed, width = self._locate(row)
                continue
            if len(row) < width or any(cell.strip() for cell in row[width:]):
                self.refuse(
                    f"the row has {len(row)} cells where the header has {width}. "
                    "Give every column one cell, even if it is empty."
                )
            for place in unnamed:
                if row[place].strip():
                    self.refuse(
                        f"{quoted(row[place])} has no heading. Name the column or remove it.",
                        str(place + 1),
                    )
            row.append("")  # place -1, for an optional column that is absent
            yield [row[place] for place in places]

    def _filled_rows(self) -> Iterator[list[str]]:
        name = self.path.name
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                head = []
                for text in file:
                    head.append(text)
                    if text.strip():
                        break
                reader = csv.reader(
                    chain(head, file),
                    delimiter=max(DELIMITERS, key="".join(head).count),
                    skipinitialspace=True,
                )
                for row in reader:
                    self.line = reader.line_num
                    if any(map(str.strip, row)):
                        yield row
        except UnicodeDecodeError:
            raise BadFile(f'{name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
        except csv.Error as error:
            raise BadFile(
                f"{name}, after line {self.line}: {error}. Look for a quotation mark left open."
            ) from None

    def _is_header(self, row: list[str]) -> bool:
        if not self._foreign and _heading(row[0]) not in self._columns:
            return False
        return set(map(_heading, row)) >= {name.casefold() for name in self._required}

    def _locate(self, header: list[str]) -> tuple[list[int], list[int], int]:
        """Each wanted column's place, the places with no heading, and the header's width."""
        headings = [_heading(cell) for cell in header]
        if self._columns.keys().isdisjoint(headings):
            self.refuse(
                f"{quoted(','.join(header))} is not a header. The first line must name the "
                f"columns ({', '.join(self._required[:4])}...), separated by commas, "
                "semicolons or tabs."
            )
        found: dict[str, int] = {}
        for place, heading in enumerate(headings):
            if heading in found:
                self.refuse(f"column {quoted(header[place])} appears twice. Remove one.")
            if heading:
                found[heading] = place
        missing = [name for name in self._required if name.casefold() not in found]
        for heading, place in found.items():
            if heading not in self._columns and not self._foreign:
                fix = f"Should it be {quoted(missing[0])}?" if missing else "Remove it."
                self.refuse(f"column {quoted(header[place])} is unknown. {fix}")
        if missing:
            self.refuse(f"column {quoted(missing[0])} is missing. Add it.")
        width = len(header) if self._foreign else max(found.values()) + 1
        unnamed = [place for place in range(width) if not (headings[place] or self._foreign)]
        return [found.get(heading, -1) for heading in self._columns], unnamed, width
