from typing import Any

from django.core.management.base import CommandParser

from accounts.queries import department_named
from ledger.refusals import Conflict
from mugshots.predictions.queries import newest_predictor
from photo_model import encoder
from photo_model.work import work_for
from web.commands import MugbookCommand

_SECONDS_A_REPORT = 10


class Command(MugbookCommand):
    help = "Embed a department's photos and predict their codings now, as its worker would."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--department", required=True, metavar="SLUG")

    def handle(self, *, department: str, **options: Any) -> None:
        while True:
            row = department_named(department)
            if not row.photo_model:
                raise Conflict(
                    f"{row.slug} has not switched on “predict codings from photos”. "
                    "An administrator can, in the department's settings."
                )
            work = work_for(row, encoder.configured(self._downloading), seconds=_SECONDS_A_REPORT)
            line = "{embedded:,} of {photos:,} photos embedded, {predicted:,} predicted."
            if work.finished:
                break
            self.stderr.write(line.format(**work.progress), style_func=str)
        predictor = newest_predictor(row.id)
        outcome = (
            f"The photo model is {predictor}, fitted on {predictor.photos:,} coded photos."
            if predictor
            else "No feature has phrases, and too few photos are coded."
        )
        self.report(
            work.progress | {"predictor": predictor and predictor.name},
            f"{line.format(**work.progress)} {outcome}",
        )

    def _downloading(self, done: int, total: int) -> None:
        self.stderr.write(f"Downloading the photo model: {done / total:.0%}", style_func=str)
