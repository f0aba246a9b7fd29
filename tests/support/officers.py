import re

from django.test import Client
from rest_framework.test import APIClient

from tests.support.addresses import body
from tests.support.authenticator import Authenticator
from tests.support.drivers import PASSWORD


class Officer:
    """Someone who has been through their first sign-in."""

    def __init__(self, dept, role="investigator"):
        self.user, client = dept.user(role), Client()
        page = body(self.give_password(client))
        self.app = Authenticator.from_page(page)
        self.key = re.search(r'class="secret">([^<]+)', page)[1]
        self.first_code = self.app.code()
        shown = body(client.post("/sign-in/code/", {"code": self.first_code}))
        self.recovery_codes = re.findall(r"<li>([0-9a-f-]{14})</li>", shown)
        self.browser = client

    def give_password(self, client, password=PASSWORD, address="/sign-in/"):
        return client.post(
            address, {"username": self.user.username, "password": password}, follow=True
        )

    def signs_in(self, code, password=PASSWORD):
        client = Client()
        self.give_password(client, password)
        client.post("/sign-in/code/", {"code": code})
        return signed_in(client)

    def ask_for_token(self, **more):
        return APIClient().post(
            "/api/v1/token/", {"username": self.user.username, "password": PASSWORD, **more}
        )


def signed_in(client):
    return client.get("/password/").status_code == 200
