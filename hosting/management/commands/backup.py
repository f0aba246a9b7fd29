from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from hosting.recovery.backup import back_up
from mugshots.file_checks import in_words
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Write the database, photos and keys to one file, while the system runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--encrypt-to",
            action="append",
            default=[],
            metavar="PUBLIC_KEY",
            help="an age or SSH public key; repeat it, and any one of the keys opens the backup",
        )

    def handle(self, *, file: Path, encrypt_to: list[str], **_: Any) -> None:
        try:
            manifest, damaged = back_up(file, at=timezone.now(), recipients=encrypt_to)
        except OSError as error:
            raise CommandError(f"No backup was written to {file}. {error}") from error
        result = {"file": file, "events": manifest.events, "encrypted": bool(encrypt_to)}
        done = f"Backed up {manifest.events:,} events to {file}"
        if damaged:
            self.report(result | {"damaged_files": list(map(vars, damaged))}, "")
            raise CommandError(
                f"{done}, but without some photos. Keep your older backups. {in_words(damaged)}"
            )
        encrypted = "encrypted" if encrypt_to else "not encrypted"
        self.report(result, f"{done}. It holds the keys too, and is {encrypted}.")
