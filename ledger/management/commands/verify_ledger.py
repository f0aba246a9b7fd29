from typing import Any

from django.core.management.base import CommandError

from ledger.commands import MugbookCommand
from ledger.verification import Broken, verify


class Command(MugbookCommand):
    help = "Check every chain against its hashes and its signed checkpoints."

    def handle(self, **options: Any) -> None:
        try:
            events = verify()
        except Broken as broken:
            self.report({"ok": False, **vars(broken)}, "")
            raise CommandError(str(broken)) from broken
        self.report({"ok": True, "events": events}, f"All {events:,} events verify.")
