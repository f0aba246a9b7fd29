"""Making the copy of a photo that people see: upright, sRGB, one size, no metadata."""

from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from typing import IO

import numpy as np
from PIL import Image as Pillow
from PIL import ImageCms, ImageDraw, ImageOps

from ledger.refusals import Invalid

SIZE = (720, 900)
MAX_BYTES = 50 * 2**20
MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "JPEG2000")
BACKDROP = "#c9ced4"


@dataclass(frozen=True)
class Image:
    original: bytes
    shown: bytes

    @cached_property
    def original_sha256(self) -> str:
        return sha256(self.original).hexdigest()

    @cached_property
    def shown_sha256(self) -> str:
        return sha256(self.shown).hexdigest()


def read_image(file: IO[bytes]) -> Image:
    """Judged by content, never by name."""
    original = file.read(MAX_BYTES + 1)
    if len(original) > MAX_BYTES:
        raise Invalid(f"The photo is larger than {MAX_BYTES // 2**20} MB.", field="file")
    too_large = Invalid(f"The photo has more than {MAX_PIXELS // 10**6} megapixels.", field="file")
    try:
        with Pillow.open(BytesIO(original), formats=FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            picture.draft(None, (max(SIZE), max(SIZE)))
            upright = _in_srgb(ImageOps.exif_transpose(picture))
    except Pillow.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Invalid(
            "The file is not a whole JPEG, PNG, TIFF, BMP, WebP or JPEG 2000 image.", field="file"
        ) from error
    return Image(original, _encoded(ImageOps.fit(upright, SIZE, centering=(0.5, 0.4))))


@cache
def placeholder() -> bytes:
    """Stands where there is no image, or where one may no longer be shown."""
    picture = Pillow.new("RGB", SIZE, BACKDROP)
    draw = ImageDraw.Draw(picture)
    draw.ellipse((220, 170, 500, 530), fill="#aab1ba")
    draw.ellipse((70, 580, 650, 1250), fill="#aab1ba")
    return _encoded(picture)


def _in_srgb(picture: Pillow.Image) -> Pillow.Image:
    profile = picture.info.get("icc_profile")
    if picture.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey to white instead of scaling it.
        picture = Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        backdrop = Pillow.new("RGBA", picture.size, BACKDROP)
        picture = Pillow.alpha_composite(backdrop, picture.convert("RGBA")).convert("RGB")
    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode="RGB")
                or picture
            )
        except ImageCms.PyCMSError:
            pass  # A profile that does not fit the pixels says nothing about their colour.
    return picture.convert("RGB")


def _encoded(picture: Pillow.Image) -> bytes:
    picture.info.clear()
    buffer = BytesIO()
    picture.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
