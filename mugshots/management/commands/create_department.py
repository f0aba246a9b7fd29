import secrets
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction
from django.utils import timezone

from accounts.acts import Act
from accounts.events import Policy, UserDetails
from accounts.operations import add_user
from accounts.roles import Role
from mugshots.operations.catalogue import open_department
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Create a department with the default catalogue, and its first administrator."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="its short name in commands, such as north-district")
        parser.add_argument("--name", help="its full name")
        parser.add_argument("--time-zone", default="UTC", help="such as America/Halifax")
        parser.add_argument("--administrator", help="a username (default: SLUG-admin)")

    def handle(
        self, *, slug: str, name: str | None, time_zone: str, administrator: str | None, **_: Any
    ) -> None:
        username, password = administrator or f"{slug}-admin", secrets.token_urlsafe(15)
        with transaction.atomic():
            policy = Policy(name=name or slug, time_zone=time_zone)
            act = Act.by_system(open_department(slug=slug, policy=policy, at=timezone.now()))
            details = UserDetails(username=username, roles=[Role.ADMINISTRATOR])
            add_user(act, details=details, password=password)
        self.report(
            {"department": slug, "username": username, "password": password},
            f"Created {slug}. Sign in as {username} with the password {password}",
        )
