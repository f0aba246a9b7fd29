"""Every address that the product serves, for tests that must miss none."""

import re
from copy import deepcopy
from itertools import product

from django.db import transaction
from django.urls import URLResolver, get_resolver

ID = re.compile(r"<(?:uuid|path):\w+>")
UUID_IN_PATH = re.compile(r"[0-9a-f-]{36}")


def routes(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(entry, route)
        # Left out: the admin's app indexes, its catch-all and its redirects to other addresses.
        elif not re.search(r"\(\?P|<path:object_id>/$", route):
            yield re.sub(r"<int:\w+>", "1", route)


def filled(route, ids):
    """The route with each possible choice of these ids."""
    for chosen in product(ids, repeat=len(ID.findall(route))):
        rest = iter(chosen)
        yield ID.sub(lambda _, rest=rest: str(next(rest)), route)


def attempt(client, method, address):
    """A request with no data, whose effects are undone."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        json = (
            {"content_type": "application/json"} if method != "get" and "/api/" in address else {}
        )
        # As a poll, or each request would save the session's last activity, only to undo it.
        response = getattr(client, method)(address, headers={"X-Poll": "1"}, **json)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def body(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return content.decode(errors="replace")


def found_nothing(response):
    return response.status_code == 404 or response.get("Location") == "/admin/"
