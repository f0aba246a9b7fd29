"""An encoder that needs no extra, and pictures whose features it can see."""

import re
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import Image

BANDS = 8


@dataclass
class Pixels:
    """An embedding is the brightness of each band from the top down: pooled, and as patches.

    It understands the phrases "a bright band N" and "a dark band N", and no others.
    """

    name: str = "bands"
    version: str = "bands-1"
    embedded: int = 0

    def embed(self, file):
        with Image.open(file) as picture:
            bands = picture.convert("L").resize((1, BANDS), Image.Resampling.BOX)
        self.embedded += 1
        brightness = np.asarray(bands).ravel() / 255
        # The constant keeps the pooled vector's length nearly the same for every picture.
        return np.concatenate([brightness, [8], brightness]).astype(np.float16)

    def embed_texts(self, texts):
        vectors = np.zeros((len(texts), BANDS + 1), dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            if said := re.search(r"(bright|dark) band (\d)", text):
                vector[int(said[2])] = 1 if said[1] == "bright" else -1
        return vectors

    def shows_face(self, embedding):
        return True


def band_phrases(band):
    """For a catalogue entry that this band shows, counted from 0."""
    return {"low_phrases": (f"a dark band {band}",), "high_phrases": (f"a bright band {band}",)}


def banded(levels):
    """A picture whose top bands are as bright as these values on the scale."""
    column = np.pad(np.multiply(levels, 40), (0, BANDS - len(levels))).clip(0, 255)
    file = BytesIO()
    picture = Image.fromarray(column.astype(np.uint8)[:, None])
    picture.resize((32, 40), Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()
