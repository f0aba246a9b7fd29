from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from accounts.models import Department, User
from accounts.roles import Right
from hosting.recovery.restore import applied_again, reopen
from ledger.refusals import Conflict, Invalid
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Open sign-in after a restore, by supplying the journal of orders or attesting to none."

    def add_arguments(self, parser: CommandParser) -> None:
        how = parser.add_mutually_exclusive_group(required=True)
        how.add_argument("--journal", type=Path, metavar="DIR")
        how.add_argument(
            "--no-journal", metavar="ADMINISTRATOR", help="the username of who attests"
        )

    def handle(self, *, journal: Path | None, no_journal: str | None, **_: Any) -> None:
        if not Department.objects.filter(awaiting_journal=True).exists():
            raise Conflict("Sign-in is open already.")
        administrator = (
            None if journal else User.objects.filter(username__iexact=no_journal).first()
        )
        if not journal and not (administrator and administrator.can(Right.MANAGE_DEPARTMENT)):
            raise Invalid(f"{no_journal} is not an active administrator.")
        again = reopen(journal=journal, administrator=administrator, at=timezone.now())
        counts, said = applied_again(again)
        self.report(counts, f"Sign-in is open. {said}")
