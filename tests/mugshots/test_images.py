from functools import partial
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from ledger.refusals import Invalid
from mugshots import images, storage
from mugshots.operations import photos
from tests.support.drivers import picture


def shown(content):
    return Image.open(BytesIO(images.read_image(BytesIO(content)).shown))


def saved(image, format, **options):
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


@pytest.mark.parametrize("size", [(40, 50), (900, 300), (30, 700)])
def test_rule_7_every_photo_is_shown_at_one_size(size):
    assert shown(picture(size=size)).size == images.SIZE


def test_rule_6_no_metadata_survives_and_the_photo_stands_upright():
    sideways = Image.new("L", (50, 40))
    sideways.paste(255, (0, 0, 25, 40))
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "SMITH booking 123"
    content = saved(sideways, "JPEG", exif=exif, comment="SMITH")
    assert b"SMITH" in content
    assert b"SMITH" not in images.read_image(BytesIO(content)).shown
    result = shown(content)
    assert result.getpixel((360, 100))[0] > 200 > 50 > result.getpixel((360, 800))[0]


def test_sixteen_bit_grey_keeps_its_tone():
    grey = Image.fromarray(np.full((50, 40), 0x8000, dtype=np.uint16))
    assert shown(saved(grey, "TIFF")).getpixel((9, 9)) == (128, 128, 128)


@pytest.mark.parametrize(
    "content", [b"", b"not an image", picture(size=(400, 500))[:2000]], ids=len
)
def test_what_is_not_a_whole_image_is_refused(content):
    with pytest.raises(Invalid, match="not a whole"):
        shown(content)


def test_an_image_past_the_pixel_limit_is_refused_unread():
    with pytest.raises(Invalid, match="megapixels"):
        shown(saved(Image.new("1", (9000, 9000)), "PNG"))


def marked():
    """Red at the top left, on blue."""
    image = Image.new("RGB", (80, 100), "blue")
    image.paste("red", (0, 0, 40, 50))
    return image


def red_corners(image):
    corners = ((90, 90), (630, 90), (630, 810), (90, 810))
    return [image.getpixel(xy)[0] > image.getpixel(xy)[2] + 100 for xy in corners]


def heic(image, **options):
    file = BytesIO()
    pillow_heif.from_pillow(image).save(file, **options)
    return file.getvalue()


FORMS = {
    "cmyk": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "progressive": lambda image: saved(image, "JPEG", progressive=True),
    "mpo": lambda image: saved(image, "MPO", save_all=True, append_images=[image.rotate(180)]),
    "palette": lambda image: saved(image.convert("P"), "PNG"),
    **{name: partial(saved, format=name) for name in ("TIFF", "BMP", "WEBP", "JPEG2000")},
    "heic": heic,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_usual_format_gives_the_same_picture(form):
    assert red_corners(shown(FORMS[form](marked()))) == [True, False, False, False]


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "HEIC"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_all_eight_orientations_come_out_upright(orientation, format):
    turn = Image.Transpose
    stored = {
        2: turn.FLIP_LEFT_RIGHT,
        3: turn.ROTATE_180,
        4: turn.FLIP_TOP_BOTTOM,
        5: turn.TRANSPOSE,
        6: turn.ROTATE_90,
        7: turn.TRANSVERSE,
        8: turn.ROTATE_270,
    }
    image = marked().transpose(stored[orientation]) if orientation > 1 else marked()
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = (
        heic(image, exif=exif.tobytes()) if format == "HEIC" else saved(image, format, exif=exif)
    )
    assert red_corners(shown(content)) == [True, False, False, False]


def test_transparency_becomes_the_backdrop_and_not_black():
    assert min(shown(saved(Image.new("RGBA", (40, 50)), "PNG")).getpixel((9, 9))) > 190


@pytest.mark.parametrize("form", FORMS)
def test_a_truncated_file_of_any_format_is_refused(form):
    content = FORMS[form](Image.open(BytesIO(picture(size=(200, 250)))))
    with pytest.raises(Invalid, match="not a whole"):
        shown(content[: len(content) // 3])


def test_rotating_and_cropping_keep_the_original_and_the_copy_that_was_shown(dept):
    api, booking = dept.api("supervisor"), dept.book().booking_id
    image = images.read_image(BytesIO(saved(marked(), "PNG")))
    address = f"/api/v1/photos/{photos.add_photo(dept.system, booking=booking, image=image)}/"

    def corners(**framing):
        assert (
            api.post(f"{address}reframe/", framing).data["original_sha256"] == image.original_sha256
        )
        return red_corners(Image.open(BytesIO(api.get(f"{address}image/").content)))

    assert corners(turns=1) == [False, True, False, False]
    assert corners(zoom=2, across=0, down=0) == [True] * 4
    assert storage.read(dept.department.id, image.shown_sha256) == image.shown
    assert api.post(f"{address}reframe/", {"turns": 9}).status_code == 400
