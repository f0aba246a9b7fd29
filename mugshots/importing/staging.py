"""An import's folder: its uploads until it ends, and its reports for a while after."""

import csv
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from django.conf import settings

from ledger.files import write_durably
from mugshots.core.spreadsheets import MARK, as_typed, csv_line, csv_lines
from mugshots.importing.rosters import Options

REPORTS = ("rows", "photos")
# Added after the file's own columns, and ignored when the report is sent back.
ADDED = ("Row in the file", "Why it was rejected")
EXPUNGED = "It was expunged by order, and is not imported again."


@dataclass(frozen=True)
class Folder:
    path: Path

    @classmethod
    def of(cls, department: UUID, id: UUID) -> "Folder":
        return cls(_home(department) / str(id))

    @classmethod
    def every(cls, department: UUID) -> Iterator["Folder"]:
        return map(cls, _home(department).glob("*"))

    @property
    def uploads(self) -> Path:
        return self.path / "uploads"

    def upload(self, name: str) -> Path | None:
        path = self.uploads / name
        return path if path.exists() else None

    def keep(self, name: str, chunks: Iterable[bytes]) -> None:
        write_durably(self.uploads / name, chunks)

    def note(self, name: str) -> str:
        path = self.upload(name)
        return path.read_text("utf-8") if path else ""

    @property
    def options(self) -> Options:
        return Options.model_validate_json(self.note("options") or "{}")

    def report(self, name: str) -> Path:
        return self.path / f"rejected-{name}.csv"

    @property
    def reports(self) -> list[str]:
        return [name for name in REPORTS if self.report(name).exists()]

    def reject(
        self, name: str, headers: Sequence[str], cells: Sequence[str], row: int, reason: str
    ) -> None:
        """Cells past the header go after the added columns, so that nothing typed is lost."""
        own = [place for place, header in enumerate(headers) if header not in ADDED]
        padded = [*cells, *[""] * (len(headers) - len(cells))]
        self.path.mkdir(parents=True, exist_ok=True)
        with self.report(name).open("a", encoding="utf-8", errors="replace", newline="") as file:
            if not file.tell():
                file.write(MARK + csv_line([*(headers[place] for place in own), *ADDED]))
            kept = [*(padded[place] for place in own), row, reason, *padded[len(headers) :]]
            file.write(csv_line([c.replace("\0", "") if isinstance(c, str) else c for c in kept]))

    def rejected(self, name: str) -> Iterator[list[str]]:
        """The report's header, then its rows."""
        with self.report(name).open(encoding="utf-8-sig", newline="") as file:
            yield from ([as_typed(cell) for cell in row] for row in csv.reader(file))

    def naming(self, pattern: re.Pattern[str]) -> list[str]:
        return [
            name
            for name in self.reports
            if any(pattern.search(" ".join(row)) for row in self.rejected(name))
        ]

    def scrub(self, pattern: re.Pattern[str]) -> None:
        for name in self.naming(pattern):
            lines = csv_lines(_scrubbed(self.rejected(name), pattern))
            write_durably(self.report(name), (line.encode() for line in lines))

    def drop_reports(self) -> None:
        for name in REPORTS:
            self.report(name).unlink(missing_ok=True)

    def drop_uploads(self) -> None:
        if self.uploads.exists():
            shutil.rmtree(self.uploads)

    def drop(self) -> None:
        if self.path.exists():
            shutil.rmtree(self.path)


def _scrubbed(rows: Iterator[list[str]], pattern: re.Pattern[str]) -> Iterator[list[str]]:
    yield (headers := next(rows))
    own = len(headers) - len(ADDED)
    for row in rows:
        named = pattern.search(" ".join([*row[:own], *row[own + 1 :]]))
        yield (
            [*[""] * own, row[own], "Removed, as it may name an expunged person."] if named else row
        )


def _home(department: UUID) -> Path:
    return Path(settings.HOME, "imports", str(department))
