"""What the commands that read a file share."""

from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import CommandParser

from ledger.refusals import Invalid
from mugshots.events.imports import summary
from mugshots.importing.rosters import Options
from mugshots.importing.staging import Folder
from web.commands import MugbookCommand

_HINTS = {
    "date_order": "Add --date-order dmy or --date-order mdy.",
    "weight_unit": "Add --weight-unit lb or --weight-unit kg.",
    "columns": "Add --column 'HEADER=booking_number'.",
}


class ReadingCommand(MugbookCommand):
    def add_reading_options(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--column",
            action="append",
            type=_column,
            metavar="HEADER=FIELD",
            help="what a column means; leave FIELD empty to ignore it",
        )
        parser.add_argument("--date-order", choices=("dmy", "mdy"), help="day or month first")
        parser.add_argument("--weight-unit", choices=("lb", "kg"), help="for bare numbers")
        parser.add_argument("--encoding", default="", help="such as cp1250")

    def options(self, given: dict[str, Any]) -> Options:
        names = ("date_order", "weight_unit", "encoding")
        return Options(columns=dict(given["column"] or ()), **{name: given[name] for name in names})

    def handle(self, *args: Any, **given: Any) -> None:
        try:
            self.read(**given)
        except Invalid as refusal:
            raise Invalid(f"{refusal} {_HINTS.get(refusal.field or '', '')}".strip()) from refusal

    def read(self, **given: Any) -> None:
        raise NotImplementedError

    def report_import(self, counts: dict[str, int], folder: Folder) -> None:
        for name in folder.reports:
            self.stderr.write(f"Rejected {name}, with the reasons: {folder.report(name)}")
        self.report(counts, f"{summary(counts).capitalize()}.")


def _column(text: str) -> tuple[str, str]:
    header, sign, field = text.rpartition("=")
    if not sign:
        raise ArgumentTypeError("must be HEADER=FIELD, such as 'Ref=booking_number'")
    return header.strip(), field.strip()
