from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from hosting.recovery.backup import back_up
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Write the database, photos and keys to one file, while the system runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        events = back_up(file, at=timezone.now()).events
        self.report(
            {"file": file, "events": events},
            f"Backed up {events:,} events to {file}. It holds the keys too, and is not encrypted.",
        )
