from typing import Any

from django.utils import timezone

from ledger import checkpoints
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Sign the head of every chain now, and print the checkpoints and the public key."

    def handle(self, **options: Any) -> None:
        signed = checkpoints.sign_all(at=timezone.now())
        key = checkpoints.signing_key().public_key().public_bytes_raw().hex()
        self.report(
            checkpoints.CheckpointExport(public_key=key, checkpoints=signed).model_dump(
                mode="json"
            ),
            "\n".join(
                [f"Public key {key}", *(f"{c.chain} at {c.position}: {c.hash}" for c in signed)]
            ),
        )
