"""ANSI/NIST-ITL's XML encoding."""

from datetime import date

import pytest

from ledger.refusals import Invalid
from mugshots.importing import xml_trees
from mugshots.importing.rosters import Options, open_roster
from tests.support.importing import zipped
from tests.support.rosters import TODAY
from tests.support.xml_transactions import el, traditional, xml

pytest_plugins = ["tests.support.importing"]
SUBJECT = "<ebts:RecordSubject>"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "a").write_bytes(content.encode() if isinstance(content, str) else content)
        with open_roster(tmp_path / "a") as roster:
            (reading,) = roster.bookings(Options(**options), TODAY)
            files = roster.transactions.faces[1]
            return reading.facts | {"photos": [(f.kind, f.taken_on, f.read()) for f in files]}

    return read


@pytest.mark.parametrize("edition", [2008, 2011, 2015])
def test_xml_gives_what_the_traditional_encoding_gives(read, edition):
    found = read(xml(edition))
    assert found == read(traditional())
    assert (found["surname"], found["given_names"]) == ("DE LA PEÑA", "RENÉ LUIS")
    assert (found["birth_date"], found["booked_on"]) == (date(1977, 8, 25), date(2020, 3, 24))
    assert (found["booking_number"], found["height_cm"], found["weight_kg"]) == ("TCN-1", 185, 83)
    assert [kind for kind, *_ in found["photos"]] == ["face", "profile", "face", "mark"]
    assert read(xml(edition), columns={"2.009": "booking_number"})["booking_number"] == "B-77"


@pytest.mark.parametrize(
    "saved",
    [
        xml().encode("utf-16"),
        xml().encode("utf-8-sig"),
        xml().replace("UTF-8", "utf-16").encode(),
        xml().replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        xml().replace("nc:", "core:").replace(":nc=", ":core=").replace("\n", "\r\n").encode(),
        xml().replace("?>", f"?><!-- {'licence ' * 900} -->").encode(),
    ],
    ids=["utf-16", "mark", "misdeclared", "latin-1", "prefixes", "comment"],
)
def test_how_xml_was_saved_changes_nothing(read, saved):
    assert read(saved) == read(xml())


@pytest.mark.parametrize(
    ("old", "new", "name", "meant"),
    [
        ("601</nc:MeasurePointValue>\n<nc:MeasureUnitText>FeetInches", "71</nc:MeasurePointValue>"
         "<nc:MeasureUnitText>INH", "height_cm", 180),
        ("182</nc:MeasurePointValue>", "90</nc:MeasurePointValue>"
         + el("nc:WeightUnitCode", "KGM"), "weight_kg", 90),
        ("<nc:Date>1977-08-25</nc:Date>", el("nc:Year", "2010"), "birth_year", 2010),
        ("1977-08-25", "1977-08-25-05:00", "birth_date", date(1977, 8, 25)),
        (SUBJECT, SUBJECT + el("nc:PersonAgeMeasure/nc:MeasureRangeValue",
         el("nc:RangeMinimumValue", "15"), el("nc:RangeMaximumValue", "17")), "age", 17),
        (SUBJECT, el("jail:BookingNumber", "J-5") + SUBJECT, "booking_number", "J-5"),
        (SUBJECT, el("jail:Attorney", el("jail:Name", "LAW, AL"),
         el("nc:PersonName/nc:PersonSurName", "LAW")) + SUBJECT, "given_names", "RENÉ LUIS"),
    ],
)  # fmt: skip
def test_an_element_means_what_niem_says(read, old, new, name, meant):
    assert old in xml()
    assert read(xml().replace(old, new))[name] == meant


def test_no_entity_is_expanded_and_no_file_is_fetched(read, tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    for entity in ('"RUIZ"', f'SYSTEM "{(tmp_path / "secret").as_uri()}"'):
        declared = xml().replace("?>", f"?><!DOCTYPE a [<!ENTITY e {entity}>]>")
        with pytest.raises(Invalid, match="DOCTYPE"):
            read(declared.replace("LUIS", "&e;"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xml()[:-200], "cut short"),
        (xml().replace(SUBJECT, "<a>" * 60 + SUBJECT), "nested 50 deep"),
        (xml().replace(SUBJECT, "<a/>" * xml_trees.MAX_ELEMENTS + SUBJECT), "at most 200,000"),
        (el("batch", *[xml().partition("?>")[2]] * 2), "2 transactions"),
    ],
    ids=["cut", "deep", "long", "two"],
)
def test_bad_xml_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(Invalid, match=cause):
        read(content)


def test_a_zip_may_mix_the_encodings(load):
    other = xml().replace("TCN-1", "TCN-2")
    counts = load(zipped({"a.an2": traditional(), "b.xml": other, "c.xml": other[:900]}))
    assert (counts["created"], counts["rejected"], counts["photos_added"]) == (2, 1, 4)
