from typing import Any

from ledger.refusals import Invalid
from web.commands import MugbookCommand


class Command(MugbookCommand):
    """Hides Django's command of this name, which would write a user outside the ledger."""

    help = "Not available: use create_department or add_user."

    def handle(self, **_: Any) -> None:
        raise Invalid("Mugbook has no superuser. Use `create_department` or `add_user`.")
