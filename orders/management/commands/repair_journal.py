from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from accounts.acts import Act
from accounts.models import User
from accounts.queries import department_named
from ledger.queries import history
from ledger.refusals import Invalid
from orders.operations.journal import repair
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Rebuild a missing or damaged journal of orders, when no intact copy of it exists."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--department", required=True)
        parser.add_argument(
            "--administrator", required=True, help="the username of who attests to that"
        )

    def handle(self, *, department: str, administrator: str, **_: Any) -> None:
        row = department_named(department)
        user = User.objects.filter(department=row, username__iexact=administrator).first()
        if user is None:
            raise Invalid(f"{administrator} is not an administrator of this department.")
        repair(Act(row, user, timezone.now()))
        said = history(row.id, [row.id]).latest("position").sentence()
        self.report({"repaired": said}, said)
