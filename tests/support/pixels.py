"""An encoder that needs no extra, and pictures whose features it can see."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import Image

BANDS = 8


@dataclass
class Pixels:
    """The embedding is the brightness of each band, from the top down."""

    name: str = "bands"
    version: str = "bands-1"
    embedded: int = 0

    def embed(self, file):
        with Image.open(file) as picture:
            bands = picture.convert("L").resize((1, BANDS), Image.Resampling.BOX)
        self.embedded += 1
        return np.asarray(bands, dtype=np.float16).ravel() / 255


def banded(levels):
    """A picture whose top bands are as bright as these values on the scale."""
    column = np.pad(np.multiply(levels, 40), (0, BANDS - len(levels))).clip(0, 255)
    file = BytesIO()
    picture = Image.fromarray(column.astype(np.uint8)[:, None])
    picture.resize((32, 40), Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()
