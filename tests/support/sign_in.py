from django.test import Client
from django.utils import timezone

from accounts import second_factor
from accounts.operations import sign_ins
from tests.support.authenticator import Authenticator


def sign_in_device(page, address, user):
    """Skips the password and the second factor, which have tests of their own."""
    client = Client()
    client.force_login(user)
    page.context.add_cookies(
        [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": address}]
    )


def enrol(user):
    """Returns the recovery codes."""
    secret = second_factor.new_secret()
    code = Authenticator(second_factor.for_typing(secret)).code()
    return sign_ins.enrol(user, first="a password", secret=secret, code=code, at=timezone.now())
