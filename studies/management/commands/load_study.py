from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from analytics.core.named_columns import BadFile
from analytics.core.studies.folder import read_study
from ledger.refusals import Refusal
from studies.operations import load_study
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Load a study's features, photos and codings into a department, creating it if need be."
    refusals = (Refusal, BadFile)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--department", required=True, metavar="SLUG")

    def handle(self, *, folder: Path, department: str, **_: Any) -> None:
        study = read_study(folder)
        load_study(study, slug=department, at=timezone.now())
        photos, codings = len(study.photo_names), len(study.codings.photo)
        self.report(
            {"photos": photos, "codings": codings, "features": len(study.scales)},
            f"{department} holds the study's {photos:,} photos and {codings:,} codings.",
        )
