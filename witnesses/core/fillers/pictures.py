"""How the photos differ as pictures, whoever is in them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from witnesses.core.fillers.features import Floats, Mask
from witnesses.core.fillers.looks import measures_of
from witnesses.core.fillers.portraits import Portrait

Measures = NDArray[np.void]


@dataclass(frozen=True)
class Quality:
    label: str
    # Values of shape (N, K), in units of which one is a plain difference.
    read: Callable[[Measures], Floats]
    # Beside a salient scale's 1, in choosing fillers.
    weight: float
    # Making every photo grey removes it.
    colour: bool = False
    # Too unsure a measure to tell anyone of, though it helps to choose.
    quiet: bool = False


FACE = Quality("Lightness of the face", lambda m: m["face"][:, :1] / 15, 3.0)
QUALITIES = (
    FACE,
    Quality("Lighting", lambda m: m["side_light"][:, None] / 25, 0.5),
    Quality("Lightness of the background", lambda m: m["background"][:, :1] / 35, 0.5),
    Quality("Colour of the background", lambda m: m["background"][:, 1:] / 25, 0.5, colour=True),
    Quality("Colour cast", lambda m: m["face"][:, 1:] / 15, 0.7, colour=True),
    Quality(
        "Black and white or colour",
        lambda m: np.interp(m["colourfulness"], [2, 8], [0, 2])[:, None],
        1.0,
        colour=True,
    ),
    Quality("Colour of the hair", lambda m: m["hair"][:, 1:] / 20, 0.5, colour=True, quiet=True),
)
# Two files are of one picture if their outlines correlate so well and the faces' colours agree.
_SAME_OUTLINE, _SAME_FACE = 0.99, (12, 3, 3)


def picture_gaps(people: Sequence[Portrait], reference: int = 0) -> Floats:
    """Each photo's distance from one of them on each quality, (N, Q). NaN if not measured."""
    measures, measured = measures_of(people)
    values = [quality.read(measures) for quality in QUALITIES]
    gaps = np.column_stack([np.linalg.norm(each - each[reference], axis=1) for each in values])
    return np.where((measured & measured[reference])[:, None], gaps, np.nan)


def outlines_of(people: Sequence[Portrait]) -> Floats:
    """Rows whose products are correlations. One of a photo that is not measured is all zeros."""
    outlines = measures_of(people)[0]["outline"].astype(np.float64)
    outlines -= outlines.mean(axis=1, keepdims=True)
    return np.asarray(outlines / np.maximum(np.linalg.norm(outlines, axis=1, keepdims=True), 1))


def copies(people: Sequence[Portrait], outlines: Floats, reference: int) -> Mask:
    """Which photos are that one again, perhaps resized, brightened or saved afresh."""
    face = measures_of(people)[0]["face"].astype(np.int64)
    same_face = (np.abs(face - face[reference]) <= _SAME_FACE).all(axis=1)
    return np.asarray(same_face & (outlines @ outlines[reference] >= _SAME_OUTLINE))
