"""An import's folder: its uploads until it ends, and its reports for a while after."""

import csv
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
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
REMOVED = "Its contents are left out, as they may name an expunged or sealed person."
# Says whether a row's cells name someone.
Naming = Callable[[Sequence[str]], bool]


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

    def move_in(self, name: str, path: Path) -> None:
        """From the same disk. Keeping a note afterwards makes the move durable."""
        self.uploads.mkdir(parents=True, exist_ok=True)
        path.replace(self.uploads / name)

    def forget(self, name: str) -> None:
        (self.uploads / name).unlink(missing_ok=True)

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

    def naming(self, named: Naming) -> list[str]:
        return [
            name
            for name in self.reports
            if list(screened(self.rejected(name), named)) != list(self.rejected(name))
        ]

    def scrub(self, named: Naming) -> None:
        for name in self.naming(named):
            lines = csv_lines(screened(self.rejected(name), named))
            write_durably(self.report(name), (line.encode() for line in lines))

    def drop_reports(self) -> None:
        for name in REPORTS:
            self.report(name).unlink(missing_ok=True)

    def drop_uploads(self) -> None:
        if self.uploads.exists():
            shutil.rmtree(self.uploads)

    def drop_all_but_reports(self) -> None:
        """A process that was killed may have left the draft of a report."""
        self.drop_uploads()
        for path in set(self.path.iterdir()) - set(map(self.report, REPORTS)):
            path.unlink()

    def drop(self) -> None:
        if self.path.exists():
            shutil.rmtree(self.path)


def screened(report: Iterator[list[str]], named: Naming) -> Iterator[list[str]]:
    """A row that names someone keeps only its number in the file."""
    yield (headers := next(report))
    own = len(headers) - len(ADDED)
    for row in report:
        hidden = named([*row[:own], *row[own + len(ADDED) :]])
        yield [*[""] * own, row[own], REMOVED] if hidden else row


def _home(department: UUID) -> Path:
    return Path(settings.HOME, "imports", str(department))
