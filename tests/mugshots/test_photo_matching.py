"""Whose booking an imported photo reaches."""

from hashlib import sha256
from io import BytesIO
from zipfile import ZipFile

import pytest

from mugshots.images import read_image
from mugshots.models import Booking, Photo
from mugshots.operations import photos
from orders.operations import expungement, sealing
from tests.support.drivers import picture
from tests.support.installation import ROOT

pytest_plugins = ["tests.support.importing"]

REPORTED = ROOT / "data/reported"
HEADER = "Booking,SID,Name,DOB,Photo\n"
HOLDER = "3001,A,Abbott,1980-01-15"


def owners(files):
    """By file name, the booking numbers that hold it."""
    names = {sha256(content).hexdigest(): name for name, content in files.items()}
    held = Photo.with_sealed.values_list("original_sha256", "booking__booking_number")
    return sorted((names[digest], number) for digest, number in held)


def pictures(*names):
    return {name: picture(seed) for seed, name in enumerate(names)}


def test_a_camera_counter_is_not_taken_for_a_booking_number(load):
    table, archive = (REPORTED / f"camera-names-a.{end}" for end in ("csv", "zip"))
    counts = load(table.read_bytes(), archive.read_bytes())
    assert counts == {"created": 5, "rejected": 1, "photos_added": 5, "photos_rejected": 1}
    with ZipFile(archive) as files:
        held = owners({name: files.read(name) for name in files.namelist()})
    assert [(name[4:8], number) for name, number in held] == [
        *(("2998", "3001"), ("2999", "3002"), ("3000", "3003"), ("3002", "3005"), ("3003", "3006"))
    ]
    assert [row[0] for row in load.run.folder.rejected("photos")] == ["File", "IMG_3001.jpg"]


@pytest.mark.parametrize(
    "row",
    [
        ",B,Birch,1970-01-01,3001.jpg",
        "9,B,Birch,Jr,1970-01-01,3001.jpg",
        "2.02E+11,B,Birch,1970-01-01,3001.jpg",
        "9,A,Birch,1970-01-01,3001.jpg",
        "9,B,Birch,1970-01-01,",
        "9,B,Birch,1970-01-01,3001.jpg\n9,C,Cedar,1960-01-01,",
    ],
    ids=["no number", "shifted", "rounded", "another's ID", "blank", "disagreeing"],
)
def test_with_a_photo_column_no_file_matches_by_its_name(load, row):
    assert load(f"{HEADER}{HOLDER},\n{row}\n", pictures("3001.jpg"))["photos_rejected"] == 1
    assert not Photo.with_sealed.exists()


@pytest.mark.parametrize("order", [sealing.seal, expungement.expunge])
def test_the_photo_of_a_row_under_an_order_reaches_nobody_and_is_not_named(dept, load, order):
    text = f"{HEADER}{HOLDER},\n9,B,Birch,1970-01-01,Birch_3001.jpg; Birch_lost.jpg\n"
    load(text)
    order(dept.system, subject=Booking.objects.get(booking_number="9").id, reference="1")
    load(text, pictures("Birch_3001.jpg"))
    assert not Photo.with_sealed.exists()
    assert "Birch" not in load.run.folder.report("photos").read_text()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"{HEADER}3001,B,Birch,1970-01-01,x.jpg", "x.jpg"),
        ("Booking,SID,Name,DOB\n3001,B,Birch,1970-01-01", "3001.jpg"),
        ("Booking,SID,Name,DOB\n03001,B,Birch,1970-01-01", "3001/front.jpg"),
        ("Booking,SID,Name,DOB\n3001,B,Birch,Jr,1970-01-01", "Birch_3001_1.jpg"),
        ("Name,Booking,DOB\nBirch, Bo,3001,1970-01-01", "3001.jpg"),
    ],
    ids=["named", "by number", "by folder", "too wide", "number shifted"],
)
def test_a_rejected_rows_photo_never_reaches_the_holder_of_its_number(load, text, name):
    load(HEADER + HOLDER)
    assert load(text, pictures(name)) == {"rejected": 1, "photos_rejected": 1}
    assert list(load.reasons("photos").values()) == ["Its row in the roster was rejected."]


@pytest.mark.parametrize(
    ("typed", "sent", "held"),
    [
        (["a/1.jpg", "b/1.jpg"], ["b/1.jpg"], [("b/1.jpg", "2")]),
        (["a/1.jpg", "b/1.jpg"], ["1.jpg"], []),
        (["2024/1.jpg", ""], ["2025/1.jpg"], []),
        (["jo.smith.jpg", ""], ["jo.jones.jpg"], []),
        (["a/x", "b/x"], ["a/x.png", "b/x.png"], [("a/x.png", "1"), ("b/x.png", "2")]),
        (["Peña.JPG", ""], ["z/pen\u0303a.jpg"], [("z/pen\u0303a.jpg", "1")]),
    ],
)
def test_a_missing_file_is_not_made_up_for_by_one_of_a_like_name(load, typed, sent, held):
    files = pictures(*sent)
    load("Booking,Photo\n1,{}\n2,{}\n".format(*typed), files)
    assert owners(files) == held


def test_a_file_that_a_rejected_row_also_names_goes_to_nobody(load):
    load(f"{HEADER}{HOLDER},x.jpg\n,B,Birch,1970-01-01,x.jpg\n", pictures("x.jpg"))
    assert not Photo.objects.exists()


def test_a_file_named_in_an_unrecognised_column_goes_to_no_other_row(load):
    files = pictures("IMG_3001.jpg", "3002.jpg")
    load("Booking,Snap\n3001,IMG_3000.jpg\n3002,3002.jpg\n3003,IMG_3001.jpg\n", files)
    assert owners(files) == [("3002.jpg", "3002")]


def test_an_import_does_not_bring_back_an_upload_that_was_moved_away(dept, load):
    load("Booking\n1\n2\n")
    (wrong, right), files = Booking.objects.order_by("position"), pictures("1.jpg")
    image = read_image(BytesIO(files["1.jpg"]))
    photo = photos.add_photo(dept.system, booking=wrong.id, image=image)
    photos.move_photo(dept.system, photo=photo, booking=right.id)
    assert (load(None, files), owners(files)) == ({"photos_unchanged": 1}, [("1.jpg", "2")])
