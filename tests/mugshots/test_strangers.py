"""A stranger under a known person ID or booking number is rejected, and changes nobody."""

from datetime import date

import pytest

from mugshots.core.strangers import Facts, is_stranger
from mugshots.models import Booking, Offender, Photo
from mugshots.operations import merges
from orders.operations import sealing
from tests.support.installation import ROOT
from tests.support.people import correct, person, roster

pytest_plugins = ["tests.support.importing"]

REPORTED = ROOT / "data/reported"
BORN, BOOKED, LATER = date(1980, 3, 4), date(2020, 6, 1), date(2024, 6, 1)
KNOWN = [
    Facts("Garrow", "Emeric", "M", birth_date=BORN, booked_on=BOOKED),
    Facts("Garrow", "Emeric", "M", birth_year=1980, booked_on=BOOKED),
    Facts("Garrow", "Emeric", "M", age=40, booked_on=BOOKED),
]


@pytest.mark.parametrize("known", KNOWN, ids=["date", "year", "age"])
@pytest.mark.parametrize(
    ("row", "stranger"),
    [
        (Facts("Strake", "Cato", "M", age=22, booked_on=LATER), True),
        (Facts("Strake", "Cato", "M", age=40, booked_on=LATER), True),
        (Facts("Strake", "Cato", birth_year=1990), True),
        (Facts("Strake", "Cato", age=22), True),
        (Facts("Strake", "Linnea", "F"), True),
        (Facts("Strake", "Emeric", birth_date=date(1960, 3, 4)), True),
        (Facts("Garrow", "Cato", birth_year=2001), True),
        (Facts("Garrow", "Linnea", "F", birth_date=BORN), True),
        (Facts("Garrow Jr", "Emeric", birth_year=2003), True),
        (Facts(sex="F", birth_year=2001), True),
        (Facts("Strake", "Cato", "M", age=44, booked_on=LATER), False),
        (Facts("Strake", "Cato", "M", birth_date=BORN), False),
        (Facts("Strake", "Cato"), False),
        (Facts("Strake", "Emeric", birth_date=date(1980, 4, 3)), False),
        (Facts("GARORW", "EMERIC J", birth_date=date(1981, 3, 4)), False),
        (Facts("Emeric", "Garrow", birth_year=1985), False),
        (Facts("Garrow", "Emeric", birth_date=date(1950, 1, 1)), False),
        (Facts("Garrow", "Emeric", "F", birth_date=BORN), False),
    ],
)
def test_one_difference_is_the_same_person_and_two_are_a_stranger(known, row, stranger):
    assert is_stranger(row, [known], today=LATER) == stranger


def test_under_a_booking_number_another_date_is_a_difference_too():
    def stranger(*names, **facts):
        return is_stranger(Facts(*names, **facts), KNOWN[2:], today=LATER, same_booking=True)

    assert stranger("Strake", "Cato", age=44, booked_on=LATER)
    assert stranger("Strake", "Cato")
    assert not stranger("Strake", "Cato", age=40, booked_on=BOOKED)
    assert not stranger("Garrow", "Emeric", age=40, booked_on=LATER)


@pytest.mark.parametrize(
    ("looks", "outcome"), [("193,W", "rejected"), ("170,B", "rejected"), ("175,W", "created")]
)
def test_another_name_with_another_height_or_race_is_a_stranger(load, looks, outcome):
    header = "Booking,SID,Name,Age,Booked,Height,Race\n"
    load(f'{header}1,S1,"Garrow, Emeric",25,2020-01-01,170,W')
    assert load(f'{header}2,S1,"Strake, Cato",25,2020-03-01,{looks}') == {outcome: 1}


def test_a_stranger_under_one_id_in_the_same_file_is_rejected(load):
    assert load((REPORTED / "strangers-one-id-a.csv").read_bytes()) == {"created": 1, "rejected": 1}
    assert (person("24-0311").name, person("24-0311").sex) == ("Quillon, Barnaby", "M")


def test_a_reused_booking_number_leaves_the_first_person_their_name_and_face(dept, load):
    first, photos, later = (
        (REPORTED / f"reused-booking-number-a.{end}").read_bytes()
        for end in ("csv", "zip", "later.csv")
    )
    load(first, photos)
    before = dept.position
    assert load(later, photos)["rejected"] == 1
    assert (dept.position, Photo.objects.get().booking.offender.surname) == (before, "Garrow")


@pytest.mark.parametrize("state", ["plain", "sealed", "merged"])
@pytest.mark.parametrize("number", ["1", "9"])
def test_a_stranger_in_a_later_file_is_rejected_whatever_became_of_the_record(
    dept, load, state, number
):
    load(roster('1,a7,"Garrow, Emeric",M,,51,2023-03-14', '2,B,"Garrow, E",M'))
    if state == "sealed":
        sealing.seal(dept.system, subject=person("1").id, reference="5")
    elif state == "merged":
        merges.merge(dept.system, offender=person("1").id, into=person("2").id)
    before, id = dept.position, "A7" if number == "9" else ""
    assert load(roster(f'{number},{id},"Pellam, Orrin",M,,23,2024-03-19')) == {"rejected": 1}
    assert dept.position == before


def test_a_marriage_an_alias_a_typo_and_a_corrected_birth_date_all_import(load):
    rows = (
        '1,A,"Maiden, Ann",F,1990-01-01,,2015-01-01',
        '2,A,"Married, Ann",F,,26,2016-06-01',
        '3,A,"Other, Zoe",F,1990-01-01,,2017-01-01',
        '4,A,"Marreid, Ann",F,1990-01-10,,2018-01-01',
        '5,A,"Married, Ann",F,1987-05-05,,2019-01-01',
    )
    assert [load(roster(row)) for row in rows] == [{"created": 1}] * 5
    assert load(roster(*rows)) == {"unchanged": 5}
    assert Offender.objects.values_list("surname", "birth_date").get() == (
        "Married",
        date(1987, 5, 5),
    )


def test_a_row_is_no_stranger_to_the_record_that_it_made_however_that_was_corrected(dept, load):
    load(roster('1,A,"Doe, John",M,1990-01-01,,2020-01-01'))
    correct(dept, person("1"), surname="Pellam", given_names="Orrin", birth_date="1971-02-02")
    assert load(roster('2,A,"Doe, John",M,1990-01-01,,2021-01-01')) == {"created": 1}
    assert (Booking.objects.count(), person("2").surname) == (2, "Pellam")
