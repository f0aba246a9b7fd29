"""Aliases are imported, edited, exported and erased with their bookings."""

import pytest

from ledger import replay
from ledger.models import Payload
from ledger.refusals import Invalid
from mugshots import exports
from mugshots.core.aliases import listed_in
from mugshots.importing import columns
from orders.operations import expungement, sealing
from tests.support.drivers import DepartmentDriver
from tests.support.importing import Importer, load  # noqa: F401
from tests.support.people import booking, correct, person

HEADER = "Booking,SID,Name,Booked,AKA,Nickname,Weight\n"
ROSTER = (
    f'{HEADER}B1,P1,"DOE, JO",2020-01-01,"Smoke; ROE, JO;smoke",NONE,172 lb\n'
    'B2,P1,"DOE, JO",2021-01-01,Smoke,Nat,\n'
)


def test_the_usual_headings_hold_aliases_and_an_address_does_not():
    usual = ("AKA", "A.K.A.", "Alias", "Aliases", "Alias(es)", "AKA 2", "Also Known As", "2.019")
    usual += ("Nickname", "Moniker", "AKA/Alias", "Alias Name", "Inmate Aliases", "Maiden name")
    assert set(columns.mapped(usual, {})) == {"aliases"}
    assert columns.mapped(["Street Name"], {}) == [""]


def test_a_cell_is_parted_at_semicolons_and_not_at_commas():
    cells = ['AKA "Big  J"; DOE, JOHN a/k/a Ace|big j', " ;-\nO'Malley; Shaka Zulu"]
    assert listed_in(cells) == ["Big J", "DOE, JOHN", "Ace", "O'Malley", "Shaka Zulu"]


def test_aliases_and_pounds_are_imported_once_and_aliases_are_exported(dept, load, tmp_path):  # noqa: F811
    assert (load(ROSTER), load(ROSTER)) == ({"created": 2}, {"unchanged": 2})
    assert (booking("B1").aliases, booking("B1").weight_lb) == (["Smoke", "ROE, JO"], 172)
    assert booking("B2").aliases == ["Smoke", "Nat"]
    exported = b"".join(exports.start(dept.system, "bookings")[1])
    other = DepartmentDriver()
    Importer(other, tmp_path)(exported)
    (found,) = other.api("investigator").get("/api/v1/people/?q=roe").data["results"]
    assert found["aliases"] == ["Smoke", "Nat", "ROE, JO"]


def test_an_import_adds_to_edited_aliases_and_brings_back_none_that_were_removed(dept, load):  # noqa: F811
    load(ROSTER)
    correct(dept, booking("B1"), aliases=["Smoke", " Slim "])
    assert load(ROSTER) == {"unchanged": 2}
    assert load(ROSTER.replace(";smoke", ";Ace")) == {"updated": 1, "unchanged": 1}
    assert booking("B1").aliases == ["Smoke", "Slim", "Ace"]


def test_staff_edit_a_persons_aliases_as_one_list(dept, load):  # noqa: F811
    load(ROSTER)
    address, api = f"/people/{person('B1').id}/aliases/", dept.api("supervisor")
    page = dept.browser("supervisor")
    seen = "\n".join(page.get(address).context["form"].initial["replacing"])
    assert page.post(address, {"aliases": "Roe, Jo\nSlim", "replacing": seen}).status_code == 302
    assert (booking("B1").aliases, booking("B2").aliases) == (["Roe, Jo"], ["Slim"])
    second_tab = page.post(address, {"aliases": "Other", "replacing": seen})
    assert second_tab.context["form"].errors
    assert second_tab.context["form"]["aliases"].value() == "Other"

    def post(client, aliases):
        return client.post(f"/api/v1{address}", {"aliases": aliases}, format="json")

    assert post(api, ["Slim", "Ace"]).data == api.get(f"/api/v1{address}").data
    assert post(api, ["x" * 201]).status_code == 400
    assert post(api, [f"A{number}" for number in range(101)]).status_code == 400
    assert post(dept.api("investigator"), []).status_code == 403
    assert (booking("B1").aliases, booking("B2").aliases) == ([], ["Slim", "Ace"])
    assert replay.differences() == {}


def test_an_alias_is_erased_with_its_booking_and_is_kept_out_of_an_orders_reference(dept, load):  # noqa: F811
    load(ROSTER.replace("Nat", "Quillfeather"))
    with pytest.raises(Invalid, match="leave out “quillfeather”"):
        sealing.seal(dept.system, subject=booking("B2").id, reference="Re quillfeather")
    expungement.expunge(dept.system, subject=booking("B2").id, reference="Order 1")
    assert not Payload.objects.filter(text__icontains="quillfeather").exists()
    assert booking("B1").aliases == ["Smoke", "ROE, JO"]
