from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from accounts.acts import Act
from accounts.queries import department_named
from ledger.files import write_durably
from ledger.refusals import Conflict
from mugshots import exports
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Export bookings, photos, codings or events, in a form that imports again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=list(exports.EXPORTS))
        parser.add_argument("file", type=Path)
        parser.add_argument("--department", required=True)

    def handle(self, *, what: str, file: Path, department: str, **_: Any) -> None:
        if file.exists():
            raise Conflict(f"{file} exists already.")
        _export, chunks = exports.start(Act.by_system(department_named(department)), what)
        write_durably(file, chunks)
        self.report({"file": file, "bytes": file.stat().st_size}, f"Wrote {file}.")
