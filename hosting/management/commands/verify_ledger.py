from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from ledger.checkpoints import CheckpointExport
from ledger.verification import Broken, verify_and_note
from mugshots import file_checks
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Check every chain against its hashes and signed checkpoints, and every photo's file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--checkpoints",
            type=Path,
            metavar="FILE",
            help="also those kept from `sign_checkpoints --json`",
        )

    def handle(self, *, checkpoints: Path | None, **options: Any) -> None:
        try:
            exported = (
                CheckpointExport.model_validate_json(checkpoints.read_bytes()).checkpoints
                if checkpoints
                else []
            )
        except ValueError as error:
            raise CommandError(
                f"{checkpoints} is not the output of `sign_checkpoints --json`."
            ) from error
        try:
            events = verify_and_note(exported)
        except Broken as broken:
            self.report({"ok": False, **vars(broken)}, "")
            raise CommandError(str(broken)) from broken
        if damaged := file_checks.check_all():
            files = list(map(vars, damaged))
            self.report({"ok": False, "events": events, "damaged_files": files}, "")
            raise CommandError(f"All {events:,} events verify. {file_checks.in_words(damaged)}")
        self.report(
            {"ok": True, "events": events}, f"All {events:,} events verify, and every photo's file."
        )
