"""What typed text finds, in what order, and why."""

from datetime import date

import pytest

from ledger import replay
from mugshots.core.births import years_before
from mugshots.models import SearchEntry, SearchWord
from mugshots.operations import merges
from mugshots.search import finding, index
from mugshots.search.filters import PeopleFilters
from mugshots.search.finding import Search
from orders.operations import expungement, sealing
from tests.support.drivers import DepartmentDriver
from tests.support.importing import Importer, load  # noqa: F401
from tests.support.people import booking, correct, person

ROSTER = """\
Booking,SID,Name,AKA,Sex,Race,DOB,Booked,Height,Weight,Hair,Facial hair,Charge,Marks
B1,P100,"CLARK, JOHN PAUL",Smoke; Big J,M,B,1980-03-04,2020-01-05,180,80 kg,BLK,beard,ARMED ROBBERY,"tattoo, neck, spider web"
B2,P200,"CLARKE, MARÍA",,F,W,1980-04-03,2021-06-01,160,55 kg,BLN,,THEFT,
B3,P300,"O'BRIEN, SEAN",,M,W,1975-12-25,2019-02-02,175,90 kg,RED,none,ASSAULT W/DEADLY WEAPON,
B4,P400,"GARCIA-LOPEZ, JOSÉ","DOE, RAMON",M,H,1999-07-14,2022-03-03,168,70 kg,BRO,yes,ROBBERIES,
2024-001234,P500,"DE LA CRUZ, WILLIAM",,,,,2018-08-08,,,,,BURGLARY,"tattoo, arm, a spider"
B6,P600,"SMITH, CLARK",,M,W,1960-01-01,2015-05-05,190,100 kg,GRY,,DUI,
B7,P700,"WASHINGTON, KATHRYN",,F,B,1990-09-09,2023-09-09,170,60 kg,BLK,,FRAUD,
B8,P800,"王, 小明",,M,A,1985-05-20,2017-01-01,172,65 kg,BLK,,FORGERY,
"""  # noqa: E501
CRUZ = "2024-001234"


def found(dept, text="", **filters):
    """The latest booking's number for each person."""
    search = Search(dept.system, text, PeopleFilters(**filters))
    return [each.bookings[0].booking_number for each in search.people(search.first(50))]


def why(dept, text):
    search = Search(dept.system, text)
    return list(map(str, search.reasons(*search.people(search.first(1)))))


@pytest.fixture
def gallery(dept, load):  # noqa: F811
    assert load(ROSTER) == {"created": 8}
    return dept


def test_whatever_a_detective_types_finds_the_person_first(gallery):
    wanted = {
        "B1": "john clark|Clark, John|paul|CLARK john paul|j clark|clark j|John Quincy Clark|Smoke|"
        "big j|bigj|smok|spider web|spiderweb|spider-web|neck tattoos spider|jon clarke|P100|b1|"
        "smoke robbery|clark 1980-03-04|clark B1|armed robery|john clark jr|aka smoke|Jack Clark",
        "B2": "maria|MARÍA CLARKE|Mari\u0301a|clarke|3 April 1980|april 3rd, 1980|19800403",
        "B3": "O'Brien|obrien|O Brien|O’Brian|brien|Shawn|assault with a deadly weapon|"
        "12/25/1975|25.12.75|122575|DOB:25 dec 1975|sean born 12/25/75|sean 1975",
        "B4": "jose garcia|lopez|Garcia Lopez|lopez-garcia|garcialopez|ramon doe|garcai|Pepe",
        CRUZ: "delacruz|de la cruz|cruz|Bill Cruz|2024001234|2024 001234|001234|burg|de la crus",
        "B6": "smith|Smyth|smtih|smi|sm|clark smith",
        "B7": "Catherine|wasshingten|washing",
        "B8": "王|王小明|小明",
    }
    firsts = {
        text: found(gallery, text)[:1] for each in wanted.values() for text in each.split("|")
    }
    assert firsts == {text: [who] for who, each in wanted.items() for text in each.split("|")}


def test_every_word_must_match_and_the_closest_come_first(gallery):
    assert found(gallery, "Clark") == ["B1", "B6", "B2"]
    assert found(gallery, "Clarke") == ["B2", "B1", "B6"]
    assert found(gallery, "ROBBERY") == ["B1", "B4"]
    assert found(gallery, "spider web") == ["B1"]
    for text in ("smoke theft", "zzz", "!!!", "a:* | !b & (c'", "\\", "s smith", "%", "x" * 300):
        assert found(gallery, text) == []


def test_a_birth_date_is_read_in_the_departments_order(gallery):
    assert sorted(found(gallery, "3/4/1980")) == ["B1", "B2"]
    for zone, who in (("America/Chicago", "B1"), ("Europe/London", "B2")):
        gallery.set_policy(time_zone=zone)
        gallery.department.refresh_from_db()
        assert found(gallery, "3/4/1980") == found(gallery, "03-04-80") == [who]
        assert found(gallery, "1980-03-04") == ["B1"]
        assert found(gallery, "25/12/1975") == ["B3"]


def test_each_result_says_why_it_matched(gallery):
    assert why(gallery, "smoke spider web") == ["Mark: tattoo, neck, spider web", "Alias: Smoke"]
    assert why(gallery, "Smyth") == ["Name: SMITH, CLARK (sounds like “smyth”)"]
    assert why(gallery, "1980-03-04 armed") == ["Born: 4 Mar 1980", "Charge: ARMED ROBBERY"]
    assert why(gallery, "p700") == ["Person ID: P700"]


def test_filters_cover_each_descriptor_and_an_unknown_value_never_excludes(gallery):
    today = gallery.system.today
    correct(gallery, person("B7"), birth_date=str(years_before(today, 30)))
    correct(gallery, booking("B3"), hair="Auburn", marks_checked=True, eyes="blue", build="thin")
    correct(gallery, booking("B3"), complexion="FAR", glasses="no")
    cases = [
        ({"sex": "F"}, ["B7", "B2"]),
        ({"race": "B"}, ["B7", "B1"]),
        ({"hair": "RED"}, ["B3"]),
        ({"age_from": 30, "age_to": 30}, ["B7"]),
        ({"height_from": 181}, ["B6"]),
        ({"height_from": 169, "height_to": 170}, ["B7"]),
        ({"weight_to": 59}, ["B2"]),
        ({"sex": "M", "race": "W", "height_to": 189}, ["B3"]),
    ]
    for filters, known in cases:
        assert found(gallery, **filters) == [*known, CRUZ], filters
    assert found(gallery, age_from=31, sex="F") == ["B2", CRUZ]
    assert found(gallery, booked_from=date(2020, 1, 5), booked_to=date(2021, 5, 31)) == ["B1"]
    assert found(gallery, facial_hair="beard")[:2] == ["B4", "B1"]
    assert found(gallery, mark_kind="tattoo", mark_place="neck")[0] == "B1"
    others = {"eyes": "BRO", "build": "heavy", "complexion": "DRK", "glasses": "yes"}
    for name, value in (others | {"facial_hair": "yes", "mark_kind": "scar"}).items():
        passed = found(gallery, **{name: value})
        assert len(passed) == 7 and "B3" not in passed, name
    assert found(gallery, "clark", sex="F") == ["B2"]


def test_a_corrected_or_merged_name_still_finds_the_person(gallery):
    correct(gallery, person("B7"), surname="ADEYEMI")
    assert found(gallery, "kathryn washington") == found(gallery, "adeyemi") == ["B7"]
    assert why(gallery, "washington") == ["Former name: WASHINGTON, KATHRYN"]
    leaving = person("B3").id
    merges.merge(gallery.system, offender=leaving, into=person("B7").id)
    assert found(gallery, "sean obrien") == found(gallery, "P300 assault fraud") == ["B7"]
    merges.undo_merge(gallery.system, offender=leaving)
    assert found(gallery, "sean obrien") == ["B3"]
    assert replay.differences() == {}


SECOND = """\
Booking,SID,Name,Alias,DOB,Booked,Hair,Charge,Marks
X77,P100,"VANTERPOOL, JOHN",Quill,1980-03-04,{},PNK,ARSON,"scar, face, zigzag"
"""
ONLY_IN_SECOND = ("vanterpool", "vanterpol", "quill", "arson", "zigzag", "X77")


def test_nothing_that_only_a_sealed_or_expunged_booking_says_finds_the_person(gallery, load):  # noqa: F811
    load(SECOND.format("2024-01-01"))
    order = {"subject": booking("X77").id, "reference": "Order 1"}

    def finds():
        return {text for text in ONLY_IN_SECOND if found(gallery, text)}

    assert finds() == set(ONLY_IN_SECOND)
    sealing.seal(gallery.system, **order)
    assert not finds() and found(gallery, "john clark smoke") == ["B1"]
    assert found(gallery, "john", hair="PNK") == []
    sealing.unseal(gallery.system, **order)
    assert finds() == set(ONLY_IN_SECOND)
    expungement.expunge(gallery.system, **order)
    assert not finds() and found(gallery, "smoke") == ["B1"]
    sealing.seal(gallery.system, subject=person("B2").id, reference="Order 2")
    expungement.expunge(gallery.system, subject=person("B1").id, reference="Order 3")
    assert found(gallery, "clarke") == ["B6"]
    held = f"{[*SearchWord.objects.values_list('word')]} {[*SearchEntry.objects.values('terms')]}"
    assert not [word for word in (*ONLY_IN_SECOND, "smoke", "paul", "maria") if word in held]
    assert replay.differences() == {}


def test_a_name_blacked_out_of_a_charge_no_longer_finds_that_booking(gallery):
    correct(gallery, booking("B6"), charges="AIDING KATHRYN WASHINGTON")
    expungement.expunge(gallery.system, subject=person("B7").id, reference="Order 1")
    assert found(gallery, "washington") == [] and found(gallery, "aiding") == ["B6"]
    assert replay.differences() == {}


def test_juvenile_bookings_find_no_one_until_the_department_includes_them(gallery, load):  # noqa: F811
    load(SECOND.format("1996-01-01") + 'X78,P900,"YOUNG, KIT",,2005-01-01,2020-01-01,,,\n')
    undated = gallery.book(surname="Minor", birth_date=date(1990, 1, 1), taken_on=date(2005, 1, 1))
    hidden = (*ONLY_IN_SECOND, "kit young", "minor")
    assert not [text for text in hidden if found(gallery, text)]
    assert found(gallery, "john clark") == ["B1"]
    assert found(gallery, "john", hair="PNK") == []
    kept = gallery.api("supervisor").get("/api/v1/offenders/", {"search": "minor"}).data["results"]
    assert [each["id"] for each in kept] == [str(undated.booking.offender_id)]
    gallery.set_policy(include_juveniles=True)
    gallery.department.refresh_from_db()
    assert all(len(found(gallery, text)) == 1 for text in hidden)
    assert replay.differences() == {}


def test_another_departments_people_are_never_found(gallery, monkeypatch, tmp_path):
    monkeypatch.setattr(index, "_prefix", lambda department: "abc")
    one, other = DepartmentDriver(), DepartmentDriver()
    Importer(one, tmp_path)(ROSTER)
    other.book(surname="Clark", booking_number="N1")
    assert found(other, "clark") == found(other) == ["N1"]
    assert Search(other.system).among(Search(one.system).first(9)) == []


def test_a_common_word_gives_the_same_people_from_either_index(gallery, monkeypatch):
    by_terms = found(gallery, "clarke")
    monkeypatch.setattr(index, "_ENOUGH", 1)
    monkeypatch.setattr(index, "_NEWEST", 4)
    assert found(gallery, "clarke") == by_terms
    monkeypatch.setattr(index, "_RARE", 0)
    assert found(gallery, "clarke", sex="M", height_from=185) == ["B6"]
    monkeypatch.setattr(finding, "MOST", 2)
    search = Search(gallery.system, "clarke")
    assert search.first(9)[0] == person("B2").id and search.incomplete
