"""A roster as people really save it reads the same as a clean one."""

import csv
import json
from datetime import date
from io import StringIO

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from ledger.refusals import Invalid
from mugshots.importing import photo_names
from mugshots.importing.rosters import Options, open_roster
from tests.support.drivers import picture
from tests.support.importing import ROSTERS, transaction

EXPECTED = [json.loads(line) for line in (ROSTERS / "expected.jsonl").read_bytes().splitlines()]
CLEAN = (ROSTERS / "clean.csv").read_text("utf-8")


def checked(path, *options):
    out = StringIO()
    call_command("check_roster", path, "--json", *options, stdout=out, stderr=StringIO())
    return [json.loads(line) for line in out.getvalue().splitlines()]


def assert_expected(path):
    assert [{key: line[key] for key in EXPECTED[0]} for line in checked(path)] == EXPECTED


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "roster").write_text(text, "utf-8")
        with open_roster(tmp_path / "roster") as roster:
            return list(roster.bookings(Options(**options), date(2025, 6, 1)))

    return read


@pytest.mark.parametrize(
    "name",
    [
        "clean.csv",
        "semicolons-windows-1252.csv",
        "us-report-one-row-per-charge.csv",
        "typed-by-hand.xlsx",
    ],
)
def test_each_sample_means_the_same_five_bookings(name):
    assert_expected(ROSTERS / name)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode("cp1252"),
        CLEAN.replace("004", '="004').replace(",A-", '",A-').replace('A-1="004', "A-1004").encode(),
        (CLEAN + CLEAN.splitlines()[0] + "\n\nTotal: 5\nPage 1 of 1\n").encode(),
        (CLEAN.replace("\n", "\n" * 300_000, 1)).encode("cp1252"),
    ],
    ids=["utf-16", "old-mac", "sep-line", "text-formula", "footer", "late-accent"],
)
def test_the_way_a_file_was_saved_changes_nothing(tmp_path, content):
    (tmp_path / "roster.xlsx").write_bytes(content)
    assert_expected(tmp_path / "roster.xlsx")


def test_every_sheet_of_a_workbook_with_the_same_header_is_read(tmp_path):
    header, *rows = csv.reader(CLEAN.splitlines())
    book = openpyxl.Workbook()
    book.active.append(["Notes about this report"])
    for some in (rows[:2], rows[2:], []):
        sheet = book.create_sheet()
        for row in [header, *some] if some else ():
            sheet.append(row)
    book.save(tmp_path / "months.xlsx")
    assert_expected(tmp_path / "months.xlsx")


def test_dates_that_could_be_read_either_way_are_refused_until_the_order_is_given():
    path = ROSTERS / "ambiguous-dates.csv"
    with pytest.raises(CommandError, match=r"03/04/1990 \(row 2.*day.*month.*--date-order"):
        checked(path)
    assert checked(path, "--date-order=dmy")[0]["birth_date"] == "1990-04-03"
    assert checked(path, "--date-order=mdy")[0]["birth_date"] == "1990-03-04"


@pytest.mark.parametrize(
    ("header", "typed", "field", "meant"),
    [
        *(
            ("Height", t, "height_cm", 180)
            for t in ("511", "5'11\"", "71", "180", "1,80", "1m80", "5-11")
        ),
        ("Height (in)", "71", "height_cm", 180),
        *(("Weight", t, "weight_kg", 82) for t in ("181", "181#", "82", "81,6 kg", "12 st 13")),
        ("Weight (lbs)", "90", "weight_kg", 41),
        *(
            ("DOB", typed, "birth_date", date(1968, 3, 14))
            for typed in (
                "3/14/68",
                "14-Mar-68",
                "March 14th, 1968",
                "19680314",
                "03141968",
                "24911",
            )
        ),
        ("DOB (dd/mm/yy)", "01/02/05", "birth_date", date(2005, 2, 1)),
        ("DOB", "1968", "birth_year", 1968),
        ("Age", "34 yrs", "age", 34),
        ("Race", "NA", "race", "NA"),
        ("Race", "N/A", "race", None),
        ("Race", "White", "race", "W"),
        ("Last name", "NA", "surname", "NA"),
        ("Name", "DE LA CRUZ, JR., ANA M", "surname", "DE LA CRUZ JR."),
        ("SID", "000000", "person_id", None),
    ],
)
def test_a_value_is_read_as_it_was_meant(read, header, typed, field, meant):
    (reading,) = read(f"Booking #\t{header}\n7\t{typed}\n")
    assert (reading.facts[field], reading.flags) == (meant, [])


def test_an_unfamiliar_value_is_kept_as_typed_and_flagged_and_does_not_cost_the_row(read):
    (reading,) = read("Booking,Hair,Height,DOB\n7,Salt and pepper,5.11,31/02/1990\n")
    assert (reading.problem, reading.booking.hair, reading.booking.height_cm) == (
        "",
        "Salt and pepper",
        None,
    )
    for typed in ("Salt and pepper", "5.11", "31/02/1990"):
        assert sum(typed in flag for flag in reading.flags) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Booking,Weight\n1,110\n", "pounds or kilograms"),
        ("Booking,DOB\n1,14/03/1990\n2,03/14/1990\n", "day first in row 2.*month first in row 3"),
        ("Ref,Name\n1,A\n", "booking number.*Ref, Name"),
        (CLEAN.replace(",Daniel", ',"Daniel', 1), "Row 2 has a quotation mark"),
        ('Booking,Name\n1,"Doe\n2,Roe', "Row 2 has a quotation mark"),
        ("", "empty"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(Invalid, match=cause):
        read(text)


def test_rows_of_one_booking_are_joined_however_far_apart(read):
    first, second = read("Booking,Charge\n007,Theft\n8,Fraud\n007,Arson\n")
    assert (first.booking.charges, second.booking.charges) == ("Theft\nArson", "Fraud")


def test_the_reference_transactions_give_their_known_photos(shared_data):
    (face,), (marked,), (signature,) = (
        checked(shared_data / f"ansi-nist/type-{name}.an2")
        for name in ("10-sap10", "10-branded-tattoo-mark", "8-sig-fax")
    )
    assert face["photos"] == [{"kind": "face", "taken_on": "2009-10-29"}]
    assert (face["booking_number"], "1.009" in face["flags"][0]) == ("jck sap10", True)
    assert [(m["kind"], m["place"]) for m in marked["marks"]] == [
        ("tattoo", "arm"),
        ("mark", "arm"),
    ]
    assert signature["photos"] == []


def test_a_type_2_field_can_be_the_booking_number_and_a_cut_transaction_is_refused(tmp_path):
    path = tmp_path / "a.eft"
    fields = {9: "B-1", 18: "DOE, JO", 22: "19900304", 27: "511", 29: "181"}
    path.write_bytes(transaction("T1", fields, [("FACE", picture(), "")]))
    (line,) = checked(path, "--column=2.009=booking_number")
    facts = [line[key] for key in ("booking_number", "surname", "birth_date", "weight_kg", "flags")]
    assert facts == ["B-1", "DOE", "1990-03-04", 82, []]
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(CommandError, match="not a whole ANSI/NIST"):
        checked(path)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_transactions_names_keep_their_accents(tmp_path, encoding):
    sent = "Muñoz, Nicolà".encode(encoding).decode("latin-1")
    (tmp_path / "a.eft").write_bytes(transaction("T1", {18: sent}, []))
    (line,) = checked(tmp_path / "a.eft")
    assert (line["surname"], line["given_names"]) == ("Muñoz", "Nicolà")


NUMBERS = {"412": "00412", "1": "00001", "2024-7": "2024-7", "2024": "2024"}


@pytest.mark.parametrize(
    "name",
    [
        "412.jpg",
        "00412_1.JPG",
        "Okafor 00412 (2).jpeg",
        "00412/front.png",
        "00412.jpg.jpg",
        "2024/00412.jpg",
    ],
)
def test_a_booking_number_is_found_in_a_file_name(name):
    assert photo_names.booking_in(name, NUMBERS) == "412"


@pytest.mark.parametrize(
    "name",
    [
        "00999_1.jpg",
        "100412.jpg",
        "00412_00001.jpg",
        "2024-00999.jpg",
        "00412/1.jpg",
    ],
)
def test_a_doubtful_file_name_is_given_to_no_one(name):
    with pytest.raises(Invalid):
        photo_names.booking_in(name, NUMBERS)
