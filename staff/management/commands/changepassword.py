import secrets
from typing import Any

from django.core.management.base import CommandParser

from accounts import operations
from accounts.acts import Act
from accounts.models import User
from accounts.operations import sign_ins, sign_on
from accounts.sign_on.queries import links_in_force
from ledger.refusals import NotFound
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = (
        "Let a user back in: a new, generated password, and the account unlocked. "
        "It ends their sign-ins and API tokens."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--reset-second-factor",
            action="store_true",
            help="for a lost phone; it also undoes a single sign-on link",
        )

    def handle(self, *, username: str, reset_second_factor: bool, **_: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            raise NotFound(f"There is no user “{username}”.")
        password = secrets.token_urlsafe(15)
        act = Act.by_system(user.department)
        if reset_second_factor and sign_ins.is_enrolled(user):
            sign_ins.reset_second_factor(act, user=user.id)
        # While a link stands, a password cannot set up a new authenticator.
        if reset_second_factor and (link := links_in_force().filter(user=user).first()):
            sign_on.undo_link(act, link=link.id)
        if user.locked:
            sign_ins.unlock(act, user=user.id)
        operations.set_password(act, user=user.id, password=password)
        self.report(
            {"username": user.username, "password": password},
            f"The user's sign-ins and API tokens have ended.\nNew password: {password}",
        )
