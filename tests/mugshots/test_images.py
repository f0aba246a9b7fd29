from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from ledger.refusals import Invalid
from mugshots import images
from tests.support.station import picture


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
