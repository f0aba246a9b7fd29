"""The changes that may be made to all of a lineup's photos alike."""

from collections.abc import Iterable
from io import BytesIO

from PIL import Image, ImageDraw

COVER_COLOUR = (40, 40, 40)


def retouched(
    jpeg: bytes, *, grey: bool, covers: Iterable[tuple[float, float, float, float]]
) -> bytes:
    """Each cover is (left, top, right, bottom), in shares of the photo's width and height."""
    with Image.open(BytesIO(jpeg)) as photo:
        picture = (photo.convert("L") if grey else photo).convert("RGB")
    width, height = picture.size
    for left, top, right, bottom in covers:
        box = (left * width, top * height, right * width, bottom * height)
        ImageDraw.Draw(picture).rectangle(box, fill=COVER_COLOUR)
    picture.info.clear()
    buffer = BytesIO()
    picture.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
