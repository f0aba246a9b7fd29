"""Where to put a window on a photo so that it holds the person, not the wall beside them."""

import numpy as np
from PIL import Image

# Of 255, in any channel: nearer than this to the backdrop's colour counts as backdrop.
TOLERANCE = 24
# A backdrop is plain if this share of the top and sides has its colour.
PLAIN = 0.6
# As shares of the window: the room left above the head, and a shift too small to be worth making.
HEADROOM = 0.08
SLIGHT = 0.1


def window_place(
    photo: Image.Image, shape: float, usual: tuple[float, float]
) -> tuple[float, float]:
    """Across and down, from 0 to 1, for the largest window `shape` times as wide as it is high.

    It is `usual` unless someone stands well away from there, against a plain backdrop.
    """
    small = photo.convert("RGB")
    small.thumbnail((128, 128))
    pixels = np.asarray(small, dtype=np.float64)
    rim = np.zeros(pixels.shape[:2], dtype=np.bool_)
    rim[0] = rim[:, 0] = rim[:, -1] = True
    subject = np.abs(pixels - np.median(pixels[rim], axis=0)).max(axis=2) > TOLERANCE
    if not subject.any() or subject[rim].mean() > 1 - PLAIN:
        return usual
    rows, columns = np.nonzero(subject)
    width, height = min(small.width, small.height * shape), min(small.height, small.width / shape)
    return (
        _place(float(np.median(columns)) - width / 2, width, small.width, usual[0]),
        _place(float(np.percentile(rows, 1)) - height * HEADROOM, height, small.height, usual[1]),
    )


def _place(start: float, window: float, whole: int, usual: float) -> float:
    slack = whole - window
    start = min(max(start, 0), slack)
    return usual if abs(start - usual * slack) < SLIGHT * window else round(start / slack, 2)
