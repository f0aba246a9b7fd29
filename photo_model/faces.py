"""Telling a photo of a face from a placeholder, a blank frame or a close-up of a tattoo.

The phrases are model-written.
"""

import numpy as np
from numpy.typing import NDArray

FACE = (
    "a photo of a person's face.",
    "a mugshot of a man.",
    "a mugshot of a woman.",
    "a portrait of a person.",
    "a portrait of a child.",
    "a drawing of a person's face.",
    "a cartoon portrait of a person.",
    "a blurry photo of a face.",
    "a dark photo of a face.",
    "a face covered in tattoos.",
)
NO_FACE = (
    "a blank image.",
    "a plain black image.",
    "random noise.",
    "an abstract pattern.",
    "a placeholder that says no photo available.",
    "a grey silhouette placeholder icon.",
    "a logo or a badge.",
    "a scanned document.",
    "a fingerprint.",
    "a close-up of a tattoo on an arm.",
    "a photo of a hand.",
    "an empty room.",
    "a blank wall.",
    "a landscape.",
    "a photo of a car.",
    "a photo of an object.",
    "a photo of an animal.",
)
# In cosine. A face that is taken for none loses its prediction, so any doubt counts as a face.
_MARGIN = 0.01


def shows_face(embedding: NDArray, face: NDArray, no_face: NDArray) -> bool:
    """`face` and `no_face` hold the vectors of the phrases above."""
    pooled = embedding[: face.shape[1]].astype(np.float32)

    def nearest(texts: NDArray) -> float:
        return float((texts @ pooled / np.linalg.norm(texts, axis=1)).max())

    return bool(nearest(no_face) - nearest(face) <= _MARGIN * np.linalg.norm(pooled))
