from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management.base import CommandParser

from ledger.refusals import Invalid
from web.commands import MugbookCommand
from witnesses.disclosure import archive

FACTS = ("case", "department", "exported_at", "redacted", "events", "photos")


class Command(MugbookCommand):
    help = "Check a disclosure pack against the department's public key. It needs no database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("pack", type=Path, help="the ZIP file, as it was exported")
        parser.add_argument("--key", required=True, help="the public key: 64 hexadecimal digits")

    def handle(self, *args: Any, pack: Path, key: str, **options: Any) -> None:
        try:
            public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        except ValueError as error:
            raise Invalid("The key must be 64 hexadecimal digits.") from error
        manifest = archive.verify(pack.read_bytes(), public)
        self.report(
            {"ok": True, **{name: manifest[name] for name in FACTS}},
            "The pack is intact: case {case} of {department}, exported {exported_at}, "
            "with {events:,} events and {photos:,} photos.".format(**manifest),
        )
