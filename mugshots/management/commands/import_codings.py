from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from accounts.acts import Act
from accounts.queries import department_named
from mugshots.importing.rosters import Options
from mugshots.management.reading import ReadingCommand
from mugshots.models import Import
from mugshots.operations.imports import jobs


class Command(ReadingCommand):
    help = "Import codings from a table: booking_number, rater, then a column for each feature."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--department", required=True)
        parser.add_argument("--encoding", default="", help="such as cp1250")

    def read(self, **given: Any) -> None:
        run = jobs.import_now(
            Act.by_system(department_named(given["department"])),
            kind=Import.Kind.CODINGS,
            table=given["file"],
            options=Options(encoding=given["encoding"]),
        )
        self.report_import(run.counts, run.folder)
