"""Making the copy of a photo that people see: upright, sRGB, one size, no metadata."""

from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from typing import IO

import numpy as np
from pi_heif import register_heif_opener
from PIL import ExifTags, ImageCms, ImageDraw
from PIL import Image as Pillow

from ledger.refusals import Invalid
from mugshots.events.photos import Framing

SIZE = (720, 900)
MAX_BYTES = 50 * 2**20
MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "JPEG2000", "HEIF")
FORMAT_NAMES = "JPEG, PNG, TIFF, BMP, WebP, JPEG 2000 or HEIC"
_EXTENSIONS = {"JPEG": "jpg", "MPO": "jpg", "JPEG2000": "jp2", "HEIF": "heic"}
MAX_ZOOM = 8
BACKDROP = "#c9ced4"
# What sets each EXIF orientation upright.
_RIGHTING = {
    2: Pillow.Transpose.FLIP_LEFT_RIGHT,
    3: Pillow.Transpose.ROTATE_180,
    4: Pillow.Transpose.FLIP_TOP_BOTTOM,
    5: Pillow.Transpose.TRANSPOSE,
    6: Pillow.Transpose.ROTATE_270,
    7: Pillow.Transpose.TRANSVERSE,
    8: Pillow.Transpose.ROTATE_90,
}

register_heif_opener(thumbnails=False)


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
    return Image(original, framed(original, Framing()))


def framed(original: bytes, framing: Framing) -> bytes:
    place = (framing.across, framing.down)
    if not (framing.turns in range(4) and 1 <= framing.zoom <= MAX_ZOOM):
        raise Invalid(f"Turns run from 0 to 3, and the zoom from 1 to {MAX_ZOOM}.")
    if not 0 <= min(place) <= max(place) <= 1:
        raise Invalid("The window's place, across and down, runs from 0 to 1.")
    picture = _upright(original, round(max(SIZE) * framing.zoom))
    if framing.turns:
        picture = picture.rotate(-90 * framing.turns, expand=True)
    scale = min(picture.width / SIZE[0], picture.height / SIZE[1]) / framing.zoom
    width, height = min(SIZE[0] * scale, picture.width), min(SIZE[1] * scale, picture.height)
    left, top = (picture.width - width) * place[0], (picture.height - height) * place[1]
    return _encoded(picture.resize(SIZE, box=(left, top, left + width, top + height)))


def uncropped(original: bytes) -> bytes:
    """The whole picture, upright and without metadata, for choosing a framing."""
    picture = _upright(original, max(SIZE))
    picture.thumbnail((1400, 1400))
    return _encoded(picture)


def extension(original: bytes) -> str:
    with Pillow.open(BytesIO(original), formats=FORMATS) as picture:
        return _EXTENSIONS.get(picture.format or "", picture.format or "").lower()


def _upright(original: bytes, least: int) -> Pillow.Image:
    try:
        with Pillow.open(BytesIO(original), formats=FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Pillow.DecompressionBombError
            picture.draft(None, (least, least))
            picture.load()
            righting, coloured = _righting(picture), _in_srgb(picture)
            return coloured if righting is None else coloured.transpose(righting)
    except Pillow.DecompressionBombError as error:
        megapixels = MAX_PIXELS // 10**6
        raise Invalid(f"The photo has more than {megapixels} megapixels.", field="file") from error
    except Exception as error:
        # Pillow's decoders raise errors of any type on a malformed file.
        raise Invalid(f"The file is not a whole {FORMAT_NAMES} image.", field="file") from error


def _righting(picture: Pillow.Image) -> Pillow.Transpose | None:
    """`ImageOps.exif_transpose` writes the EXIF back, which fails on a tag of an odd type."""
    try:
        return _RIGHTING.get(int(picture.getexif().get(ExifTags.Base.Orientation, 1)))
    except Exception:
        return None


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
    if picture.mode.startswith(("I", "F")):
        picture = _in_eight_bits(picture)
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
        except (ImageCms.PyCMSError, TypeError):
            pass  # A profile that does not fit the pixels says nothing about their colour.
    return picture.convert("RGB")


def _in_eight_bits(picture: Pillow.Image) -> Pillow.Image:
    """Pillow's own conversion clips deep grey to white instead of scaling it."""
    tags, samples = getattr(picture, "tag_v2", {}), np.asarray(picture, dtype=np.float32)
    samples = np.nan_to_num(samples, posinf=0, neginf=0)
    if (bits := tags.get(ExifTags.Base.BitsPerSample, (16,))[0]) < 16:
        white = 2**bits - 1
    else:
        # Scanners and cameras often store their 10 or 12 bits unscaled in a wider sample.
        depths = (1, 8, 10, 12, 16, 32) if picture.mode == "F" else (8, 10, 12, 16, 32)
        brightest = samples.max()
        white = next((2**depth - 1 for depth in depths if brightest < 2**depth), brightest)
    grey = np.rint(np.clip(samples * (255 / white), 0, 255)).astype(np.uint8)
    white_is_zero = tags.get(ExifTags.Base.PhotometricInterpretation) == 0
    return Pillow.fromarray(255 - grey if white_is_zero else grey)


def _encoded(picture: Pillow.Image) -> bytes:
    picture.info.clear()
    buffer = BytesIO()
    picture.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
