from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils import timezone

from hosting.recovery.archive import Backup
from hosting.recovery.restore import NO_JOURNAL, applied_again, holds_journal, reopen, restore
from ledger.refusals import Invalid, Refusal
from ledger.verification import Broken
from mugshots import file_checks
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Fill an empty installation from a backup, and verify it."
    refusals = (Refusal, Broken)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--journal", type=Path, metavar="DIR", help="the old installation's journal folder"
        )
        parser.add_argument(
            "--identity", type=Path, metavar="FILE", help="the private key of an encrypted backup"
        )

    def handle(self, *, file: Path, journal: Path | None, identity: Path | None, **_: Any) -> None:
        if journal and not journal.is_dir():
            raise Invalid(f"{journal} is not a folder.")
        # One that outlived the database is the newest there is. The backup's own copy is not.
        surviving = settings.HOME / "journal"
        journal = journal or (surviving if any(surviving.iterdir()) else None)
        events = restore(Backup(file, identity), at=timezone.now()).events
        result: dict[str, object]
        result, then = {"events": events, "sign_in_open": False}, NO_JOURNAL
        if journal and holds_journal(journal):
            again = reopen(journal=journal, administrator=None, at=timezone.now())
            counts, then = applied_again(again)
            result |= {"sign_in_open": True, **counts}
        elif journal:
            then = f"{journal} lists no orders of these departments. {NO_JOURNAL}"
        if damaged := file_checks.check_all():
            result["damaged_files"] = list(map(vars, damaged))
            then += f" {file_checks.in_words(damaged)}"
        self.report(result, f"Restored and verified {events:,} events. {then}")
