"""An expunged person's name in the charges, marks and flags of bookings that stay."""

from ledger import replay
from ledger.models import Payload
from ledger.verification import verify
from orders.operations import expungement, sealing
from tests.support.people import booking

pytest_plugins = ["tests.support.importing"]

HEADER = "Booking,SID,Name,Age,Booked,Height,Charge,Tattoos\n"


def assert_gone_for_good(load, roster, word):
    assert "updated" not in load(roster)
    assert not Payload.objects.filter(text__icontains=word).exists()
    assert verify() and replay.differences() == {}


def test_an_expunged_alias_leaves_the_text_of_the_persons_other_booking(dept, load):
    roster = (
        f'{HEADER}1,S1,"Pellam, Orrin",30,2020-06-01,Quixwarble,PELLAM AKA QUIXWARBLE,Quixwarble\n'
        '2,S1,"Quixwarble, Orrin",32,2022-06-01,,,\n'
    )
    load(roster)
    expungement.expunge(dept.system, subject=booking("2").id, reference="77-5")
    assert booking("1").charges == "PELLAM AKA ██████████"
    assert_gone_for_good(load, roster, "quixwarble")


def test_a_whole_name_leaves_a_strangers_charge_and_a_part_of_it_stays(dept, load):
    roster = (
        f'{HEADER}1,S1,"Pellam, Orrin",30,2020-06-01,,"LANE USAGE\nAFFRAY WITH ZEBULON LANE",\n'
        '2,S2,"Lane, Zebulon Q",32,2022-06-01,,,\n'
    )
    load(roster)
    expungement.expunge(dept.system, subject=booking("2").offender_id, reference="77-5")
    assert booking("1").charges == "LANE USAGE\nAFFRAY WITH ████████████"
    assert_gone_for_good(load, roster, "zebulon")
    load(roster.replace("USAGE", "MISUSE"))
    assert booking("1").charges == "LANE MISUSE\nAFFRAY WITH ████████████"


def test_a_whole_name_leaves_a_charge_that_was_since_corrected_and_a_sealed_tattoo(dept, load):
    roster = (
        f'{HEADER}1,S1,"Pellam, Orrin",30,2020-06-01,,AFFRAY WITH ZEBULON LANE,\n'
        '2,S2,"Lane, Zebulon",32,2022-06-01,,,\n'
        '3,S3,"Voss, Ida",32,2022-06-01,,,neck: Zébulon Lane\n'
    )
    load(roster)
    load(roster.replace(" WITH ZEBULON LANE", ""))
    sealing.seal(dept.system, subject=booking("3").id, reference="77-4")
    expungement.expunge(dept.system, subject=booking("2").offender_id, reference="77-5")
    assert not Payload.objects.filter(text__icontains="bulon").exists()
    assert verify() and replay.differences() == {}
