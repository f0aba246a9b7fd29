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
from tests.support.people import booking, correct, import_as_first_release, person, roster
from tests.support.station import Station, picture

pytest_plugins = ["tests.support.importing"]

TRUE = '1,S1,"Pellam, Orrin",M,,30,2020-06-01'
ALIAS = '2,S1,"Quixwarble, Zed",M,1990-01-01,,2022-01-01,,W'


def reads(number="1"):
    own = person(number)
    return own.name, own.birth_date and own.birth_date.year, own.race


def stored(text):
    return Payload.objects.filter(text__icontains=text).exists()


def shown(station, id):
    browser = station.browser("everything")
    pages = [f"/admin/mugshots/offender/{id}/{page}/" for page in ("change", "history")]
    pages += [f"/api/v1/offenders/{id}/history/", "/api/v1/events/"]
    return "".join(body(browser.get(page)) for page in pages) + exported(station, "events").decode()


def order(station, carry_out, number):
    carry_out(station.system, subject=booking(number).id, reference="77-5")


@pytest.mark.parametrize("files", [[[TRUE, ALIAS]], [[TRUE], [ALIAS]], [[ALIAS], [TRUE]]])
def test_an_expunged_bookings_alias_leaves_the_record_and_its_events(station, load, files):
    for rows in files:
        load(roster(*rows))
    load(None, {"1.jpg": picture()})
    correct(station, person("1"), sex="X")
    assert reads() == ("Quixwarble, Zed", 1990, "W")
    order(station, expungement.expunge, "2")
    assert (reads(), person("1").sex) == (("Pellam, Orrin", None, ""), "X")
    assert not any(map(stored, ["Quixwarble", "1990-01-01"]))
    assert (replay.differences(), verify() > 0) == ({}, True)
    assert load(roster(TRUE, ALIAS)) == {"unchanged": 1, "rejected": 1}


def test_so_does_one_that_the_first_release_imported(station):
    for number, name in (("1", "Pellam"), ("2", "Quixwarble"), ("3", "Later")):
        said = OffenderDetails(person_id="S1", surname=name)
        import_as_first_release(
            station, said, booking_number=number, booked_on=f"202{number}-01-01"
        )
    order(station, sealing.seal, "3")
    assert person("1").surname == "Quixwarble"
    order(station, expungement.expunge, "2")
    assert (person("1").surname, stored("Quixwarble")) == ("Pellam", False)
    order(station, sealing.unseal, "3")
    assert (person("1").surname, replay.differences()) == ("Later", {})


def test_a_sealed_bookings_alias_is_hidden_until_unsealed_with_its_respelling(station, load):
    load(roster(TRUE, ALIAS))
    correct(station, person("1"), surname="Quixwarbel")
    order(station, sealing.seal, "2")
    assert reads() == ("Pellam, Orrin", None, "")
    assert "Quixwarb" not in shown(station, person("1").id)
    order(station, sealing.unseal, "2")
    assert load(roster(TRUE, ALIAS)) == {"unchanged": 2}
    assert (reads(), replay.differences()) == (("Quixwarbel, Zed", 1990, "W"), {})
    order(station, expungement.expunge, "2")
    assert (person("1").surname, stored("Quixwarb")) == ("Pellam", False)


def test_a_correction_that_the_expunged_booking_had_replaced_holds_again(station, load):
    load(roster(TRUE))
    correct(station, person("1"), surname="Pelham")
    load(roster(ALIAS))
    order(station, expungement.expunge, "2")
    assert person("1").name == "Pelham, Orrin"


def test_a_booking_that_was_typed_in_keeps_its_person_a_name(station, load):
    load(roster(TRUE))
    station.book(offender=person("1").id, booking_number="5")
    order(station, expungement.expunge, "1")
    assert person("5").name == "Pellam, Orrin"


def test_a_merged_person_reads_as_the_record_that_still_has_bookings(station, load):
    load(roster(TRUE, ALIAS.replace("S1", "S2")))
    true, alias = person("1").id, person("2").id
    merges.merge(station.system, offender=true, into=alias)
    order(station, expungement.expunge, "2")
    assert (reads(), stored("Quixwarble")) == (("Pellam, Orrin", None, ""), False)
    merges.undo_merge(station.system, offender=true)
    expungement.expunge(station.system, subject=true, reference="78")
    assert (stored("Pellam"), replay.differences()) == (False, {})


@pytest.mark.parametrize("way", ["import", "hand"])
def test_a_wholly_sealed_person_is_booked_again_and_nothing_sealed_shows(station, load, way):
    load(roster(ALIAS.replace("2,", "SECRET,", 1)))
    own, api = person("SECRET").id, station.api("supervisor")
    sealing.seal(station.system, subject=own, reference="77-5")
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
    assert not any(word in shown(station, own) for word in ("Quixwarble", "SECRET"))
    history = station.browser("supervisor").get(f"/admin/mugshots/offender/{own}/history/")
    assert "77-5" not in body(history)
    order(station, expungement.expunge, "1")
    assert (Offender.objects.exists(), stored("Pellam"), replay.differences()) == (False, False, {})
    assert person("SECRET").surname == "Quixwarble"


def test_an_export_of_events_still_imports_once_an_alias_has_gone(station, load, tmp_path):
    load(roster(TRUE, ALIAS))
    order(station, sealing.seal, "2")
    (file := tmp_path / "events.jsonl").write_bytes(exported(station, "events"))
    other = Station()
    call_command("import_events", file, "--department", other.slug)
    assert Offender.objects.get(department=other.department).name == "Pellam, Orrin"
