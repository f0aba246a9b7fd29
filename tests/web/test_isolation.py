"""No role, by page, admin, API or photo URL, reaches another department's data.

Finding a working address for every route is slow, so the walk with no photo files is here too.
"""

from functools import cache
from unittest.mock import patch

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.roles import Role
from mugshots.models import Photo
from tests.support.addresses import ID, attempt, body, found_nothing, routes
from tests.support.drivers import DepartmentDriver, picture
from tests.support.live_routes import live_routes, records
from tests.support.world import MARKER
from witnesses.models import Case, Witness

addresses_in = cache(live_routes)


def test_no_address_opens_or_changes_another_departments_record(world):
    addresses, stranger = addresses_in(world).values(), DepartmentDriver()
    assert len(addresses) > 70
    clients = [stranger.browser(role) for role in [*Role.values, "everything"]]
    for client in clients:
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
    stranger = DepartmentDriver()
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
    stranger, before = DepartmentDriver(), world.position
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


def test_every_address_still_opens_when_all_photo_files_are_missing(world):
    client, addresses, broken = world.browser("everything"), addresses_in(world).values(), {}
    with patch.object(default_storage, "open", side_effect=FileNotFoundError) as opened:
        for address in addresses:
            before, response = opened.call_count, attempt(client, "get", address)
            body(response)
            if opened.call_count > before and response.status_code != 200:
                broken[address] = response.status_code
    assert opened.call_count > 10
    assert broken == {}
