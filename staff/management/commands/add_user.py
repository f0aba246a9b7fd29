import secrets
from typing import Any

from django.core.management.base import CommandParser

from accounts import operations, queries
from accounts.acts import Act
from accounts.events import UserDetails
from accounts.roles import Role
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Add a member of staff to a department, and print a generated password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--department", required=True, metavar="SLUG")
        parser.add_argument("--role", required=True, action="append", choices=Role.values)

    def handle(self, *, username: str, department: str, role: list[str], **_: Any) -> None:
        act, password = (
            Act.by_system(queries.department_named(department)),
            secrets.token_urlsafe(15),
        )
        operations.add_user(
            act, details=UserDetails(username=username, roles=role), password=password
        )
        self.report(
            {"username": username, "password": password},
            f"Sign in as {username} with the password {password}",
        )
