"""Signing in from outside the product, with no Django."""

import re
import time
from base64 import b32decode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP


class Authenticator:
    """The app on a user's phone, set up from the enrolment page."""

    @classmethod
    def from_page(cls, page):
        return cls(re.search(r'class="secret">([A-Z2-7 ]+)<', page)[1])

    def __init__(self, key):
        self._totp = TOTP(b32decode(key.replace(" ", "")), 6, SHA1(), 30)

    def code(self, seconds_ahead=0):
        return self._totp.generate(time.time() + seconds_ahead).decode()


def first_sign_in(browser, address, credentials):
    """Over real HTTP, with a `requests` session. Returns the app and the last page."""
    browser.trust_env, browser.headers["Origin"] = False, address

    def submit(path, form):
        browser.get(address + path)
        return browser.post(
            address + path, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        )

    app = Authenticator.from_page(submit("/sign-in/", credentials).text)
    return app, submit("/sign-in/code/", {"code": app.code()})
