"""What only an expunged or sealed booking said of a person goes with it."""

import pytest
from django.core.management import call_command

from ledger import replay
from ledger.models import Payload
from ledger.verification import verify
from mugshots.events.records import OffenderDetails
from mugshots.models import Booking, Offender
from mugshots.operations import merges
from orders.operations import expungement, sealing
from tests.mugshots.test_exports import exported
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver, picture
from tests.support.people import booking, correct, import_as_first_release, person, roster

pytest_plugins = ["tests.support.importing"]

TRUE = '1,S1,"Pellam, Orrin",M,,30,2020-06-01'
ALIAS = '2,S1,"Quixwarble, Zed",M,1990-01-01,,2022-01-01,,W'


def reads(number="1"):
    own = person(number)
    return own.name, own.birth_date and own.birth_date.year, own.race


def stored(text):
    return Payload.objects.filter(text__icontains=text).exists()


def shown(dept, id):
    browser = dept.browser("everything")
    pages = [f"/admin/mugshots/offender/{id}/{page}/" for page in ("change", "history")]
    pages += [f"/api/v1/offenders/{id}/history/", "/api/v1/events/"]
    return "".join(body(browser.get(page)) for page in pages) + exported(dept, "events").decode()


def order(dept, carry_out, number):
    carry_out(dept.system, subject=booking(number).id, reference="77-5")


@pytest.mark.parametrize("files", [[[TRUE, ALIAS]], [[TRUE], [ALIAS]], [[ALIAS], [TRUE]]])
def test_an_expunged_bookings_alias_leaves_the_record_and_its_events(dept, load, files):
    for rows in files:
        load(roster(*rows))
    load(None, {"1.jpg": picture()})
    correct(dept, person("1"), sex="X")
    assert reads() == ("Quixwarble, Zed", 1990, "W")
    order(dept, expungement.expunge, "2")
    assert (reads(), person("1").sex) == (("Pellam, Orrin", None, ""), "X")
    assert not any(map(stored, ["Quixwarble", "1990-01-01"]))
    assert (replay.differences(), verify() > 0) == ({}, True)
    assert load(roster(TRUE, ALIAS)) == {"unchanged": 1, "rejected": 1}


def test_so_does_one_that_the_first_release_imported(dept):
    for number, name in (("1", "Pellam"), ("2", "Quixwarble"), ("3", "Later")):
        said = OffenderDetails(person_id="S1", surname=name)
        import_as_first_release(dept, said, booking_number=number, booked_on=f"202{number}-01-01")
    order(dept, sealing.seal, "3")
    assert person("1").surname == "Quixwarble"
    order(dept, expungement.expunge, "2")
    assert (person("1").surname, stored("Quixwarble")) == ("Pellam", False)
    order(dept, sealing.unseal, "3")
    assert (person("1").surname, replay.differences()) == ("Later", {})


def test_a_sealed_bookings_alias_is_hidden_until_unsealed_with_its_respelling(dept, load):
    load(roster(TRUE, ALIAS))
    correct(dept, person("1"), surname="Quixwarbel")
    order(dept, sealing.seal, "2")
    assert reads() == ("Pellam, Orrin", None, "")
    assert "Quixwarb" not in shown(dept, person("1").id)
    order(dept, sealing.unseal, "2")
    assert load(roster(TRUE, ALIAS)) == {"unchanged": 2}
    assert (reads(), replay.differences()) == (("Quixwarbel, Zed", 1990, "W"), {})
    order(dept, expungement.expunge, "2")
    assert (person("1").surname, stored("Quixwarb")) == ("Pellam", False)


def test_a_correction_that_the_expunged_booking_had_replaced_holds_again(dept, load):
    load(roster(TRUE))
    correct(dept, person("1"), surname="Pelham")
    load(roster(ALIAS))
    order(dept, expungement.expunge, "2")
    assert person("1").name == "Pelham, Orrin"


def test_a_booking_that_was_typed_in_keeps_its_person_a_name(dept, load):
    load(roster(TRUE))
    dept.book(offender=person("1").id, booking_number="5")
    order(dept, expungement.expunge, "1")
    assert person("5").name == "Pellam, Orrin"


def test_a_merged_person_reads_as_the_record_that_still_has_bookings(dept, load):
    load(roster(TRUE, ALIAS.replace("S1", "S2")))
    true, alias = person("1").id, person("2").id
    merges.merge(dept.system, offender=true, into=alias)
    order(dept, expungement.expunge, "2")
    assert (reads(), stored("Quixwarble")) == (("Pellam, Orrin", None, ""), False)
    merges.undo_merge(dept.system, offender=true)
    expungement.expunge(dept.system, subject=true, reference="78")
    assert (stored("Pellam"), replay.differences()) == (False, {})


@pytest.mark.parametrize("way", ["import", "hand"])
def test_a_wholly_sealed_person_is_booked_again_and_nothing_sealed_shows(dept, load, way):
    load(roster(ALIAS.replace("2,", "SECRET,", 1)))
    own, api = person("SECRET").id, dept.api("supervisor")
    sealing.seal(dept.system, subject=own, reference="77-5")
    if way == "import":
        load(roster(TRUE))
    else:
        stranger = {"person_id": "S1", "surname": "Strake", "given_names": "Linnea", "sex": "F"}
        assert api.post("/api/v1/offenders/", stranger).status_code == 409
        typed = {"person_id": "s1", "surname": "Pellam", "given_names": "Orrin"}
        assert api.post("/api/v1/offenders/", typed).data["id"] == str(own)
        assert (
            api.post("/api/v1/bookings/", {"offender": own, "booking_number": "1"}).status_code
            == 201
        )
    assert (person("1").id, reads(), Booking.objects.count()) == (
        own,
        ("Pellam, Orrin", None, ""),
        1,
    )
    assert not any(word in shown(dept, own) for word in ("Quixwarble", "SECRET"))
    history = dept.browser("supervisor").get(f"/admin/mugshots/offender/{own}/history/")
    assert "77-5" not in body(history)
    order(dept, expungement.expunge, "1")
    assert (Offender.objects.exists(), stored("Pellam"), replay.differences()) == (False, False, {})
    assert person("SECRET").surname == "Quixwarble"


def test_an_export_of_events_still_imports_once_an_alias_has_gone(dept, load, tmp_path):
    load(roster(TRUE, ALIAS))
    order(dept, sealing.seal, "2")
    (file := tmp_path / "events.jsonl").write_bytes(exported(dept, "events"))
    other = DepartmentDriver()
    call_command("import_events", file, "--department", other.slug)
    assert Offender.objects.get(department=other.department).name == "Pellam, Orrin"
