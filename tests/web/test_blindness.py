"""Rule 25 at every address: whatever shows the suspect ends an officer's blindness."""

import re

import pytest
from django.apps import apps
from django.db import transaction

from accounts.models import DepartmentRecord
from ledger.models import Envelope
from mugshots import storage
from mugshots.events.records import DuplicateSuspected
from mugshots.exports import EXPORTS
from mugshots.models import Coding
from tests.support.addresses import ID, filled, routes
from tests.support.presenting import Officer
from tests.support.scenarios import place_of
from web import pdf
from witnesses.models import Lineup

QUERIES = "?q=Culprit"


@pytest.fixture
def walk(scenario, monkeypatch):
    """A lineup still to be presented, and every request that could show its suspect."""
    # Setting each PDF would take a second, and what it is set from is easier to search.
    monkeypatch.setattr(pdf, "render", lambda _, report, *__: repr(report).encode())
    dept, photo = scenario.dept, scenario.culprit
    viewer = scenario.viewing(scenario.described_by("Viewer"))
    pick = viewer.on_page[place_of(viewer, photo) - 1]
    viewer.finish(pick.place)
    pair = DuplicateSuspected(
        first=photo.booking.offender_id, second=dept.book().booking.offender_id, why="name"
    )
    suspect = dept.suspect(scenario.id, photo, grounds="Culprit left prints")
    shown = dept.present(dept.lineup(scenario.described_by("Other"), suspect))
    shown.acknowledge().finish(1)
    lineup = Lineup.objects.get(id=dept.lineup(scenario.witness, suspect))
    person = photo.booking.offender_id
    ids = {
        "case": [scenario.id],
        "perpetrator": [lineup.suspect.perpetrator_id],
        "witness": [scenario.witness],
        "suspect": [suspect],
        "lineup": [lineup.id],
        "override": [dept.override(scenario.witness, "repeat", suspect=suspect)],
        "session": [viewer.id, shown.id],
        "showing": [pick.id],
        "offender": [person],
        "people": [person],
        "booking": [photo.booking_id],
        "photo": [photo.id],
        "duplicate": [dept.system.create(pair)],
        "coding": [Coding.objects.get(photo=photo).id],
        "envelope": [Envelope.objects.filter(stream=id).first().id for id in (person, suspect)],
    }
    image = storage.read(dept.department.id, photo.shown_sha256)
    secrets = [b"Culprit", image, *(str(id).encode() for id in (person, photo.id, suspect))]
    return lineup, list(requests(ids)), secrets


def requests(ids):
    """Each route with the ids of the kind that it names last, or with all if it names none."""
    kinds = [m._meta.model_name for m in apps.get_models() if issubclass(m, DepartmentRecord)]
    everything = sorted({id for some in ids.values() for id in some})
    for route in routes():
        named = route.partition("<")[0].replace("-", "").removeprefix("/admin/witnesses")
        if re.match(
            r"/(healthz|metrics|sign-|admin/logout|(api/v1/)?witness/|api/v1/(schema|dashb))", route
        ):
            continue
        if not ID.search(route):
            yield route
            if re.search("people|offender|booking|photo/|case|lineups/new", route):
                yield route + QUERIES
        elif "/delete/" not in route:
            found = [kind for kind in (*ids, *kinds, "department", "model") if kind in named]
            last = max(
                found, key=lambda kind: (named.rfind(kind) + len(kind), kind in ids), default=""
            )
            two = ids["session"] + ids["showing"] if len(ID.findall(route)) > 1 else None
            yield from filled(route, two or ids.get(last, []) if last else everything)
    yield f"/lineups/{ids['lineup'][0]}/members/0/"
    yield f"/lineups/new/?person={ids['people'][0]}"
    yield f"/admin/witnesses/lineup/{ids['lineup'][0].hex.upper()}/change/"
    yield from (f"/api/v1/exports/?of={name}" for name in EXPORTS)


def leaks(officer, lineup, addresses, secrets):
    """The addresses that show the suspect, each with whether the officer is then still blind."""
    for address in addresses:
        with transaction.atomic():
            response = officer.browser.get(address, headers={"X-Poll": "1"})
            if response.status_code == 405:
                json = {"content_type": "application/json"} if "/api/" in address else {}
                response = officer.browser.post(address, headers={"X-Poll": "1"}, **json)
            content = (
                b"".join(response.streaming_content) if response.streaming else response.content
            )
            # A page may repeat its own address, and a search box what was typed in it.
            content = content.replace(address.encode(), b"")
            content = re.sub(rb'(value="|=|%3D|\xe2\x80\x9c)Culprit', b"", content)
            is_zip = response.get("Content-Type") == "application/zip"
            if is_zip or any(secret in content for secret in secrets):
                yield address, officer.knew(lineup) is None
            transaction.set_rollback(True)


def test_rule_25_every_address_that_shows_the_suspect_ends_blindness(dept, walk):
    lineup, addresses, secrets = walk
    officer = Officer(dept, role="everything")
    found = dict(leaks(officer, lineup, addresses, secrets))
    assert len(found) > 80 and sum(address.startswith("/admin/") for address in found) > 20
    assert [address for address, still_blind in found.items() if still_blind] == []


def test_no_address_shows_the_suspect_to_the_assigned_officer_unwarned(dept, walk):
    lineup, addresses, secrets = walk
    officer = Officer(dept, role="everything").take(lineup)
    found = leaks(officer, lineup, addresses, secrets)
    assert list(found) == []
