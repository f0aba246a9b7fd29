"""One bad file costs only itself."""

import os
import struct
import zipfile
from io import BytesIO

import numpy as np
import pytest
from django.core.management import call_command
from PIL import Image

from ledger.refusals import Invalid
from mugshots import images
from mugshots.models import Photo
from mugshots.operations.imports.exported_events import import_events
from tests.mugshots.test_exports import contents, exported
from tests.mugshots.test_images import marked, red_corners, saved, shown
from tests.mugshots.test_photo_matching import REPORTED
from tests.mugshots.test_stray_files import run_in, strays
from tests.support.drivers import DepartmentDriver, look, picture

pytest_plugins = ["tests.support.importing"]

ROSTER = "Booking\n1\n2\n3\n"


def test_a_photo_with_odd_exif_is_added_among_the_others(dept, load):
    odd = (REPORTED / "odd-exif-a.jpg").read_bytes()
    counts = load(ROSTER, {"1.jpg": picture(1), "2.jpg": odd, "3.jpg": picture(3)})
    assert counts == {"created": 3, "photos_added": 3}
    assert Image.open(BytesIO(images.uncropped(odd))).size == Image.open(BytesIO(odd)).size[::-1]


def exif(*entries):
    """Each is a tag, a type, a count and four bytes."""
    fields = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
    return b"Exif\0\0II*\0\x08\0\0\0" + struct.pack("<H", len(entries)) + fields + bytes(4)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "odd",
    [
        (0x011A, 2, 3, b"72"),
        (0x0128, 2, 4, b"abc"),
        (0x8825, 2, 2, b"x"),
        (0x8769, 4, 1, b"\xff\xff"),
    ],
    ids=["resolution as text", "unit as text", "GPS as text", "pointer to nowhere"],
)
def test_a_tag_of_an_odd_type_does_not_keep_a_photo_from_standing_upright(odd, format):
    sideways = marked().transpose(Image.Transpose.ROTATE_90)
    content = saved(sideways, format, exif=exif((0x0112, 3, 1, b"\6"), odd))
    assert red_corners(shown(content)) == [True, False, False, False]


def test_exif_that_cannot_be_read_is_ignored():
    content = saved(marked(), "PNG", exif=b"Exif\0\0nonsense")
    assert red_corners(shown(content)) == [True, False, False, False]


def test_twelve_bit_grey_keeps_its_tone():
    with zipfile.ZipFile(REPORTED / "twelve-bit-a.zip") as archive:
        assert np.percentile(shown(archive.read("1601.tif")), 95) == pytest.approx(205, abs=3)


@pytest.mark.parametrize(
    ("value", "type", "format"),
    [
        *((2048, np.uint16, format) for format in ("PNG", "TIFF")),
        *((512, np.uint16, "TIFF"), (2**15, np.int32, "TIFF"), (128, np.int32, "TIFF")),
        (0.5, np.float32, "TIFF"),
    ],
)
def test_mid_grey_of_any_depth_stays_mid_grey(value, type, format):
    samples = np.full((50, 40), value, dtype=type)
    assert shown(saved(Image.fromarray(samples), format)).getpixel((9, 9))[0] == 128


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "BMP", "WEBP"])
def test_a_garbled_file_is_read_or_refused_and_nothing_else(format):
    random, whole, outcomes = np.random.default_rng(0), picture(format=format), set()
    for _ in range(40):
        content = bytearray(whole)
        content[random.integers(120)] = random.integers(256)
        try:
            outcomes.add(images.uncropped(bytes(content))[:2])
        except Invalid:
            outcomes.add("refused")
    assert "refused" in outcomes <= {b"\xff\xd8", "refused"}


def spoilt(compression, **entry):
    """A ZIP of three photos. The second has its entry changed as given, or else its bytes."""
    content = BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for number in (1, 2, 3):
            archive.writestr(f"{number}.jpg", picture(number))
        member = archive.getinfo("2.jpg")
        for name, value in entry.items():
            setattr(member, name, value)
    data, start = bytearray(content.getvalue()), member.header_offset + 44
    if not entry:
        data[start : start + 40] = b"\xff" * 40
    return bytes(data)


DAMAGE = {
    "crc": spoilt(zipfile.ZIP_STORED),
    "deflate": spoilt(zipfile.ZIP_DEFLATED),
    "bzip2": spoilt(zipfile.ZIP_BZIP2),
    "lzma": spoilt(zipfile.ZIP_LZMA),
    "truncated": spoilt(zipfile.ZIP_DEFLATED, compress_size=100),
    "encrypted": spoilt(zipfile.ZIP_STORED, flag_bits=1),
    "deflate64": spoilt(zipfile.ZIP_STORED, compress_type=9),
    "misplaced": spoilt(zipfile.ZIP_STORED, header_offset=7),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_zip_member_costs_only_itself(dept, load, damage):
    assert load(ROSTER, DAMAGE[damage]) == {"created": 3, "photos_added": 2, "photos_rejected": 1}
    assert "ZIP" in load.reasons("photos")[2]
    assert not strays(dept)


def test_a_file_name_that_is_not_unicode_costs_nothing(dept, load, tmp_path):
    load(ROSTER)
    (folder := tmp_path / "sent").mkdir()
    for seed, name in enumerate([b"1.jpg", b"2 Pe\xf1a.jpg", b"Mu\xf1oz.jpg"]):
        (folder / os.fsdecode(name)).write_bytes(picture(seed))
    call_command("import_roster", photos=folder, department=dept.slug)
    assert Photo.objects.count() == 2


def test_a_damaged_photo_in_an_export_of_events_costs_only_itself(dept, load):
    first, _, other = dept.book(look(1)), dept.book(look(2)), DepartmentDriver()
    events, whole = (load.saved(name, exported(dept, name)) for name in ("events", "photos"))
    damaged = load.saved("damaged", whole.read_bytes().replace(b"JFIF", b"JUNK", 1))
    import_events(run := run_in(other), events, damaged)
    assert first.original_sha256 in run.folder.report("photos").read_text()
    assert (Photo.objects.filter(department=other.department).count(), strays(other)) == (1, set())
    import_events(run_in(other), events, whole)
    assert contents(other) == contents(dept)
