"""No role, by page, admin, API or photo URL, reaches another department's data."""

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import ApiToken, DepartmentRecord
from accounts.roles import Role
from ledger.models import Envelope
from mugshots.models import Photo
from tests.support.addresses import ID, attempt, body, filled, found_nothing, routes
from tests.support.station import Station, picture
from tests.support.world import MARKER, build_world
from witnesses.models import Case, Showing, Witness


def records(station):
    """The first record of each kind."""
    department = station.department
    kinds = [model for model in apps.get_models() if issubclass(model, DepartmentRecord)]
    firsts = [kind.objects.filter(department=department).earliest("position").id for kind in kinds]
    tokens = ApiToken.objects.filter(user__department=department).values_list("id", flat=True)
    return [
        department.id,
        Envelope.objects.filter(chain=department.id).first().id,
        *firsts,
        *tokens,
    ]


def request(client, address):
    response = attempt(client, "get", address)
    return (
        ("get", response)
        if response.status_code != 405
        else ("post", attempt(client, "post", address))
    )


def live_addresses(station, under="/"):
    """Each staff address that names a record, with an id that works for its own department."""
    client, ids, found = station.browser("everything"), records(station), []
    shown = Showing.objects.filter(department=station.department).earliest("position")
    for route in routes():
        staff_route = route.startswith(under) and not route.startswith(
            ("/witness/", "/api/v1/witness/")
        )
        # Nothing can be deleted, so there is no working id to find for these.
        if ID.search(route) and staff_route and not route.endswith("/delete/"):
            candidates = ids if len(ID.findall(route)) == 1 else [shown.session_id, shown.id]
            working = next(
                (a for a in filled(route, candidates) if not found_nothing(request(client, a)[1])),
                None,
            )
            assert working, f"nothing in the test's department can be opened at {route}"
            found.append(working)
    return found


@pytest.fixture
def world(db):
    return build_world()


def test_no_address_opens_or_changes_another_departments_record(world):
    addresses, stranger = live_addresses(world), Station()
    assert len(addresses) > 70
    clients = [stranger.browser(role) for role in [*Role.values, "everything"]]
    for client in [*clients, Client()]:
        for address in addresses:
            methods = ["get", "post", "patch"] if client is clients[-1] else ["get"]
            for response in (attempt(client, method, address) for method in methods):
                refused = response.status_code in (401, 403, 405) or "sign-in" in response.get(
                    "Location", ""
                )
                to_sign_in = response.get("Location", "").startswith("/admin/login/")
                assert found_nothing(response) or refused or to_sign_in, address
                assert MARKER not in body(response), address


def test_no_list_search_or_form_shows_another_departments_data(world):
    stranger = Station()
    secrets = [MARKER, world.slug + "-", *(str(id) for id in records(world))]
    plain = [route for route in routes() if not ID.search(route) and route != "/healthz"]
    plain += [
        "/admin/autocomplete/?app_label=witnesses&model_name=witness&field_name=case",
        *(
            f"{route}?q=zyzzyva&search=zyzzyva"
            for route in plain
            if route.startswith(("/admin", "/cases"))
        ),
    ]
    own = world.browser("everything")
    assert sum(MARKER in body(attempt(own, "get", address)) for address in plain) > 15
    for role in [*Role.values, "everything"]:
        client = stranger.browser(role)
        for address in plain:
            response = attempt(client, "get", address)
            assert response.status_code < 500, address
            assert not [secret for secret in secrets if secret in body(response)], address


def test_nothing_can_be_filed_under_another_departments_record(world):
    stranger, before = Station(), world.position
    api, browser = stranger.api("everything"), stranger.browser("everything")
    photo, case, witness = Photo.objects.first(), Case.objects.first(), Witness.objects.first()
    upload = {"booking": photo.booking_id, "file": SimpleUploadedFile("a.jpg", picture())}
    for response in (
        api.post(
            "/api/v1/bookings/", {"offender": photo.booking.offender_id, "booking_number": "1"}
        ),
        api.post("/api/v1/photos/", upload, format="multipart"),
        api.post("/api/v1/codings/", {"photo": photo.id, "values": {"nose": 1}}),
        api.post("/api/v1/witnesses/", {"case": case.id, "name": "A"}),
        api.post("/api/v1/sessions/", {"witness": witness.id}),
    ):
        assert response.status_code == 404
    own = stranger.position
    assert api.post("/api/v1/sessions/drill/", {"photo": photo.id}).status_code == 409
    browser.post("/admin/witnesses/witness/add/", {"case": case.id, "name": "A"})
    browser.post(f"/admin/mugshots/coding/add/?photo={photo.id}", {"feature:nose": 1})
    form = {"offender": photo.booking.offender_id, "booking_number": "1"}
    assert str(photo.booking.offender) not in body(
        browser.post("/admin/mugshots/booking/add/", form)
    )
    assert (world.position, stranger.position) == (before, own)
