from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from PIL import Image

from mugshots.images import SIZE
from mugshots.models import Offender
from tests.support.drivers import look, picture


@pytest.fixture
def api(dept):
    return dept.api("administrator")


def test_a_gallery_is_built_and_corrected_through_the_api(api):
    offender = api.post("/api/v1/offenders/", {"surname": "Muñoz"}).data
    marks = [{"kind": "scar", "place": "face"}]
    booking = api.post(
        "/api/v1/bookings/", {"offender": offender["id"], "booking_number": "1", "marks": marks}
    ).data
    upload = {"booking": booking["id"], "file": SimpleUploadedFile("a.jpg", picture())}
    photo = api.post("/api/v1/photos/", upload, format="multipart").data
    coding = api.post("/api/v1/codings/", {"photo": photo["id"], "values": look(2, None)}).data
    assert Image.open(BytesIO(api.get(photo["image"]).content)).size == SIZE

    corrected = api.patch(f"/api/v1/codings/{coding['id']}/", {"values": {"lips": 5}}).data
    assert (corrected["values"], corrected["version"]) == (look(2, None) | {"lips": 5}, 2)
    patched = api.patch(f"/api/v1/bookings/{booking['id']}/", {"height_cm": 170}).data
    assert (patched["height_cm"], patched["marks"][0]["kind"]) == (170, "scar")
    stale = api.patch(f"/api/v1/bookings/{booking['id']}/", {"age": 30, "expected_version": 1})
    assert (stale.status_code, stale.data["code"]) == (409, "stale")
    history = api.get(f"/api/v1/offenders/{offender['id']}/history/").data
    assert history[-1]["sentence"] == "Booking 1 was corrected: height from blank to “170 cm”."


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"nose": 6}, "nose: Ensure this value is less than or equal to 5"),
        ({"nose": 0}, "greater than or equal to 1"),
        ({"nose": 2.5}, "valid integer"),
        ({"nose": True}, "valid integer"),
        ({"nose": 3, "tail": 1}, "no feature 'tail'"),
        ({}, "at least one feature"),
    ],
)
def test_a_bad_coding_is_named_and_changes_nothing(dept, api, values, message):
    photo = dept.book()
    before = dept.position
    response = api.post("/api/v1/codings/", {"photo": photo.id, "values": values})
    assert (response.status_code, dept.position) == (400, before)
    assert message in response.data["detail"]


@pytest.mark.parametrize(
    ("content", "status"),
    [
        ('{"surnme": "Typo"}', 400),
        ('{"surname": "a\\u0000b"}', 400),
        ('{"birth_date": "2999-01-01"}', 400),
        ("[1]", 400),
        ("{", 400),
        ("[" * 100_000, 400),
        ('{"surname": "%s"}' % ("x" * 3_000_000), 413),
    ],
    ids=["typo", "nul", "future", "list", "broken", "deep", "huge"],
)
def test_a_malformed_request_gets_a_message_and_no_record(api, content, status):
    response = api.post("/api/v1/offenders/", content, content_type="application/json")
    assert (response.status_code, Offender.objects.count()) == (status, 0)
    assert response.json()["detail"]


def test_a_request_repeated_under_its_key_returns_the_same_record(api):
    key = {"Idempotency-Key": "abc"}
    first, again = (api.post("/api/v1/offenders/", {"surname": "A"}, headers=key) for _ in range(2))
    assert first.data == again.data
    assert api.post("/api/v1/offenders/", {"surname": "B"}, headers=key).status_code == 409
    assert Offender.objects.count() == 1


def test_a_coder_neither_sees_nor_changes_another_raters_coding(dept, api):
    photo, coder = dept.book(), dept.api("coder")
    theirs = api.post("/api/v1/codings/", {"photo": photo.id, "values": look(1)}).data
    own = coder.post("/api/v1/codings/", {"photo": photo.id, "values": look(5)}).data
    assert [row["id"] for row in coder.get("/api/v1/codings/").data["results"]] == [own["id"]]
    assert coder.patch(f"/api/v1/codings/{theirs['id']}/", {"values": look(2)}).status_code == 404
    assert api.patch(f"/api/v1/codings/{own['id']}/", {"values": look(2)}).status_code == 403
    assert coder.post("/api/v1/codings/", {"photo": photo.id, "values": look(4)}).status_code == 409


def test_a_retired_feature_can_no_longer_be_coded(dept, api):
    nose = {"key": "nose", "label": "Nose", "low": "small", "high": "large", "retired": True}
    assert api.post("/api/v1/catalogues/", {"features": [nose]}).data["version"] == 2
    assert (
        api.post("/api/v1/codings/", {"photo": dept.book().id, "values": look(1)}).status_code
        == 400
    )


def test_the_schema_is_valid_and_has_no_warnings():
    printed = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=printed)
    assert "/api/v1/witness/page/" in printed.getvalue()
