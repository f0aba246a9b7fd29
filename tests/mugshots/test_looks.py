"""Build, complexion, facial hair and glasses, from a roster to the export."""

import pytest

from mugshots import exports
from mugshots.core.looks import LOOKS
from mugshots.importing.codes import CODES, code
from mugshots.models import Booking

pytest_plugins = ["tests.support.importing"]

FOUR = ("build", "complexion", "facial_hair", "glasses")
ROSTER = """Booking No,Last Name,Body Type,Skin Tone,Facial Hair,Eyeglasses
B1,Abel,Heavyset,Light Brown,Clean Shaven,N
B2,Bell,SLIM,OLV,Beard & Mustache,Y
B3,Cole,unknown,plaid,,N/A
"""


def held():
    return list(Booking.objects.order_by("booking_number").values_list(*FOUR))


def test_they_are_imported_flagged_and_exported_in_a_form_that_imports_unchanged(dept, load):
    assert load(ROSTER)["created"] == 3
    assert held() == [("heavy", "LBR", "none", "no"), ("thin", "OLV", "beard", "yes"), ("",) * 4]
    assert "plaid" in Booking.objects.get(booking_number="B3").flags[0]
    exported = b"".join(exports.start(dept.system, "bookings")[1])
    assert b'"heavy","LBR","none","no"' in exported
    before = held()
    load(exported)
    assert held() == before


def test_the_api_corrects_them_and_a_later_import_keeps_the_correction(dept, load):
    load(ROSTER)
    api = dept.api("administrator")
    address = f"/api/v1/bookings/{Booking.objects.get(booking_number='B1').id}/"
    assert api.patch(address, {"build": "gigantic"}, format="json").status_code == 400
    assert api.patch(address, {"build": "stocky"}, format="json").json()["build"] == "stocky"
    load(ROSTER)
    assert held()[0] == ("stocky", "LBR", "none", "no")


@pytest.mark.parametrize("field", LOOKS)
def test_the_importer_and_the_ranker_know_the_same_words(field):
    assert set(CODES[field].values()) == set(LOOKS[field])
    assert [code(field, word) for word in LOOKS[field]] == list(LOOKS[field])
