"""What the fields and pictures of an ANSI/NIST-ITL transaction mean."""

from io import BytesIO, StringIO

import nistitl
import pytest
from django.core.management import call_command
from PIL import Image

from mugshots.importing.rosters import open_roster
from tests.support.importing import transaction
from tests.support.rosters import REPORTED, bookings_in

pytest_plugins = ["tests.support.importing"]


def pictures_in(path):
    with open_roster(path) as roster:
        return [(file.kind, file.read()) for file in roster.transactions.faces[1]]


def with_picture(folder, fields, content=b"picture"):
    message = nistitl.Message()
    message.parse(transaction("T1", {}, []))
    record = nistitl.AsciiRecord(10)
    record.IDC = 1
    for tag, value in ({3: "FACE"} | fields).items():
        record += nistitl.Field(10, tag, value)
    record += nistitl.BinaryField(10, 999, content)
    message += record
    (folder / "a.an2").write_bytes(message.NIST)
    return folder / "a.an2"


def test_of_three_poses_only_the_full_face_is_a_face():
    kinds = [kind for kind, _ in pictures_in(REPORTED / "nist-profile-a.an2")]
    assert sorted(kinds) == ["face", "profile", "profile"]


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({}, "face"),
        ({20: "A", 21: "-10"}, "face"),
        ({20: "A", 21: "45"}, "profile"),
        ({20: "A"}, "profile"),
        ({21: "90"}, "profile"),
        ({20: "D", 25: "5\x1f0\x1f40"}, "face"),
        ({20: "D", 25: "-90\x1f0\x1f0"}, "profile"),
        ({3: "TATTOO", 40: "TAT NECK"}, "mark"),
        ({3: "REAR-C"}, "other"),
    ],
)
def test_a_pictures_type_pose_and_angles_say_what_it_shows(tmp_path, fields, kind):
    assert pictures_in(with_picture(tmp_path, fields)) == [(kind, b"picture")]


@pytest.mark.parametrize(
    ("colours", "pixel", "meant"),
    [
        ("RGB", b"\x1c\x1d\x1e", (28, 29, 30)),
        ("GRAY", b"\x1f", 31),
        ("GRAY", b"\x80\x01", 0x8001),
        ("YCC", b"\x50\x80\x80", (80, 80, 80)),
    ],
)
def test_uncompressed_pixels_become_a_picture(tmp_path, colours, pixel, meant):
    path = with_picture(tmp_path, {6: "4", 7: "5", 11: "NONE", 12: colours}, pixel * 20)
    picture = Image.open(BytesIO(pictures_in(path)[0][1]))
    assert (picture.size, picture.getpixel((3, 4))) == ((4, 5), meant)


def test_an_uncompressed_face_is_imported(load):
    assert load((REPORTED / "nist-uncompressed-a.an2").read_bytes())["photos_added"] == 1


def test_marks_come_from_the_type_2_record_too():
    (reading,) = bookings_in(REPORTED / "nist-dropped-fields-a.an2")
    marks = [(mark.kind, mark.place) for mark in reading.booking.marks]
    assert marks == [("tattoo", "neck"), ("scar", "face")]


def test_sex_x_is_unknown_in_a_transaction():
    assert [r.person.sex for r in bookings_in(REPORTED / "nist-sex-a.zip")] == [""]


@pytest.mark.parametrize(
    ("fields", "name", "meant"),
    [
        ({23: "1517"}, "age", 17),
        ({22: "20100000"}, "birth_year", 2010),
        ({22: "19900101\x1e20100101"}, "birth_year", 2010),
        ({27: "N71"}, "height_cm", 180),
        ({29: "090"}, "weight_kg", 41),
        ({18: "DOE, RENÉ"}, "given_names", "RENÉ"),
    ],
)
def test_a_type_2_field_is_read_as_the_fbi_defines_it(tmp_path, fields, name, meant):
    (tmp_path / "a.an2").write_bytes(transaction("T1", fields, []))
    assert bookings_in(tmp_path / "a.an2")[0].facts[name] == meant


def test_type_2_fields_that_are_not_read_are_named(tmp_path):
    (tmp_path / "a.an2").write_bytes(transaction("T1", {18: "DOE, JO", 20: "TX"}, []))
    call_command("check_roster", tmp_path / "a.an2", stdout=StringIO(), stderr=(said := StringIO()))
    assert said.getvalue().startswith("Ignored columns: 2.020.")
