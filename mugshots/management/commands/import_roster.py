from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from accounts.acts import Act
from accounts.queries import department_named
from ledger.refusals import Invalid
from mugshots.management.reading import ReadingCommand
from mugshots.models import Import
from mugshots.operations.imports import jobs


class Command(ReadingCommand):
    help = "Import a roster or ANSI/NIST transactions, and photos. Run it again to resume."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, nargs="?")
        parser.add_argument("--department", required=True)
        parser.add_argument("--photos", type=Path, metavar="DIR_OR_ZIP")
        self.add_reading_options(parser)

    def read(self, **given: Any) -> None:
        if not (given["file"] or given["photos"]):
            raise Invalid("Name a roster, or photos with --photos, or both.")
        run = jobs.import_now(
            Act.by_system(department_named(given["department"])),
            kind=Import.Kind.ROSTER,
            table=given["file"],
            photos=given["photos"],
            options=self.options(given),
        )
        self.report_import(run.counts, run.folder)
