import secrets
from typing import Any

from django.core.management.base import CommandParser

from accounts import operations
from accounts.acts import Act
from accounts.models import User
from ledger.commands import MugbookCommand
from ledger.refusals import NotFound


class Command(MugbookCommand):
    help = "Give a user a new, generated password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            raise NotFound(f"There is no user “{username}”.")
        password = secrets.token_urlsafe(15)
        operations.set_password(Act.by_system(user.department), user=user.id, password=password)
        self.report({"username": user.username, "password": password}, f"New password: {password}")
