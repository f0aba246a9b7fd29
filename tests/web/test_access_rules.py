"""Every address, every method, every role: who gets past the door.

access_rules.txt states the rule for each. A new address fails here until it has a line there;
the failure prints what was observed, to be checked by eye before it is copied in.
"""

import re
from pathlib import Path

from django.test import Client

from accounts.roles import Role
from messaging import broker
from tests.support.addresses import ID, attempt, routes
from tests.support.live_routes import live_routes
from tests.support.world import build_world

RULES = Path(__file__).with_name("access_rules.txt")
METHODS = ("get", "post", "patch", "delete")


def turned_away(response):
    """A 404 counts, since the records are the department's own: they are hidden from this role."""
    onward = response.get("Location", "")
    return (
        response.status_code in (401, 403, 404)
        or onward.startswith(("/sign-in/", "/admin/login/"))
        or onward == "/admin/"
    )


def observed_rules(world):
    live = live_routes(world)
    viewer = world.start_session().view()
    token, image = viewer.token(), viewer.on_page[0].id
    witness = Client(headers={"Authorization": f"Bearer {token}"})
    witness.cookies["witness"] = token
    staff = {role: world.browser(role) for role in Role.values}
    everything = world.browser("everything")
    for route in sorted(set(routes()) - {"/healthz"}):
        address = live.get(route) or ID.sub(
            str(image), route.replace("<uuid:session>", str(viewer.id))
        )
        prober = witness if re.match("/(api/v1/)?witness/", route) else everything
        # One guard serves every method of a page, except where the admin also shows it read-only.
        each_method = route.startswith("/api/") or route.endswith("/change/")
        for method in METHODS if route.startswith("/api/") else METHODS[:2]:
            if attempt(prober, method, address).status_code != 405:
                yield f"{method.upper()} {route}", who_gets_in(method, address, witness, staff)
                if not each_method:
                    break


def who_gets_in(method, address, witness, staff):
    if not turned_away(attempt(Client(), method, address)):
        return "anyone"
    admitted = [
        name
        for name, client in {"witness": witness, **staff}.items()
        if not turned_away(attempt(client, method, address))
    ]
    return "staff" if admitted == Role.values else " ".join(admitted) or "no one"


def test_every_address_has_a_stated_rule_and_keeps_it(db, monkeypatch):
    monkeypatch.setattr(broker, "send", lambda *_, **__: None)
    stated, rule = {}, None
    for line in RULES.read_text().splitlines():
        if line.startswith("["):
            rule = line.strip("[]")
        elif line and not line.startswith("#"):
            stated[line] = rule
    observed = dict(observed_rules(build_world()))
    wrong = [
        f"[{observed.get(door, 'gone')}] {door}"
        for door in sorted({*stated, *observed})
        if stated.get(door) != observed.get(door)
    ]
    assert not wrong, "Observed, and not as stated:\n" + "\n".join(wrong)
