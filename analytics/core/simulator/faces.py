"""Invented people: each one's true look on the default catalogue's scales.

features.csv fixes every feature's properties, so that a seed draws only the people.
The figures in it are model-authored, not measured on real faces.
"""

import csv
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.scale import HIGHEST, LOWEST

FEMALE_SHARE = 0.15
# Rows drawn at a time. Another number would draw other people from the same seed.
BLOCK = 20_000

_TABLE = files(__package__).joinpath("features.csv").read_text(encoding="utf-8")
_ROWS = {row["key"]: row for row in csv.DictReader(_TABLE.splitlines())}
# The paper's studies had 90 features, so the default catalogue's later ones are left out.
SCALES = tuple(scale for scale in DEFAULT_CATALOGUE if scale.key in _ROWS)
_COLUMN = {scale.key: index for index, scale in enumerate(SCALES)}


def feature_property(name: str) -> NDArray[np.float64]:
    """One numeric column of the table in catalogue order, shape (F,)."""
    return np.array([float(_ROWS[key][name]) for key in _COLUMN])


def _loadings() -> NDArray[np.float64]:
    """How much each hidden trait (age, weight, pigment...) moves each feature, shape (T, F)."""
    traits: dict[str, NDArray[np.float64]] = {}
    for key, column in _COLUMN.items():
        for term in _ROWS[key]["loadings"].split():
            trait, loading = term.split(":")
            traits.setdefault(trait, np.zeros(len(_COLUMN)))[column] = float(loading)
    return np.array(list(traits.values()))


def draw_faces(
    count: int, rng: np.random.Generator
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """True looks, shape (count, F), and who is a woman, shape (count,).

    look = mean + women * female + spread * z, clipped to the scale, where z is standard normal
    and correlated through the hidden traits. A mean below 1 makes a feature mostly "none".
    """
    mean, spread, women = map(feature_property, ("mean", "spread", "women"))
    loadings = _loadings()
    own = np.sqrt(1 - (loadings**2).sum(axis=0))
    female = rng.random(count) < FEMALE_SHARE
    faces = np.empty((count, len(mean)), dtype=np.float32)
    for start in range(0, count, BLOCK):
        block = faces[start : start + BLOCK]
        z = rng.standard_normal((len(block), len(loadings))) @ loadings
        z += own * rng.standard_normal(block.shape)
        look = mean + women * female[start : start + BLOCK, None] + spread * z
        block[:] = look.clip(LOWEST, HIGHEST)
        _make_hair_possible(block)
    return faces, female


def _make_hair_possible(faces: NDArray[np.float32]) -> None:
    """Correlation alone would leave a few bald or shaved heads with a fringe."""
    look = {key: faces[:, column] for key, column in _COLUMN.items()}
    loss = np.maximum(look["crown_baldness"], look["hair_recession"] - 1) - LOWEST
    np.minimum(look["fringe"], np.maximum(HIGHEST - 2.5 * loss, LOWEST), out=look["fringe"])
    longest = LOWEST + 2.5 * (look["hair_length"] - LOWEST)
    for key in ("fringe", "ear_coverage", "hair_volume"):
        np.minimum(look[key], longest, out=look[key])
