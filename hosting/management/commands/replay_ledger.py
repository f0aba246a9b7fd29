from typing import Any

from django.core.management.base import CommandError, CommandParser

from ledger import replay
from ledger.refusals import Refusal
from ledger.verification import Broken, verify
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Replay every event, and repair any table that differs from the result."
    refusals = (Refusal, Broken)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="only compare; change nothing")

    def handle(self, *, check: bool, **options: Any) -> None:
        # Tables must never be rebuilt from a ledger that was tampered with.
        verify()
        found = replay.differences() if check else replay.rebuild()
        tables = ", ".join(f"{table} ({rows:,} rows)" for table, rows in found.items())
        if found and check:
            self.report({"differences": found}, "")
            raise CommandError(f"These tables differ from the ledger: {tables}.")
        self.report(
            {"differences": found},
            f"Repaired {tables}." if found else "Every table matches the ledger.",
        )
