"""What a catalogue's phrases say of a gallery, before anyone has coded a photo.

N is the number of photos, F of features, and T the length of a text vector. An embedding starts
with the pooled image vector, also of length T, and goes on with patch features.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.core.fitting.shrinkage import ratio
from mugshots.core.scale import HIGHEST, LOWEST, Scale
from photo_model.core.axes import principal_axes
from retrieval.core import probes
from retrieval.core.encoding import MIDDLE

TEMPLATES = (
    "a close-up photo of the face of {}.",
    "this is a close-up photo of the head and face of {}.",
)
# Directions that hold less than this share of the patch features' variance are smoothed away.
_SMOOTHING = 0.0012
# Scale points for each standard deviation of a score that the model sees perfectly.
_STEEPEST = 1.1
# Scores with this standard deviation, in cosines, get half of that. What the model cannot see
# hardly varies from photo to photo, so the slope falls away steeply below it.
_HALF_SPREAD = 0.012
_FALL = 2.5

EmbedTexts = Callable[[Sequence[str]], NDArray[np.float32]]


@dataclass(frozen=True)
class Phrases:
    directions: NDArray[np.float64]  # (F, T) from the low end to the high; 0 with no phrases
    level: NDArray[np.float64]  # (F,) the gallery's likely mean
    off: NDArray[np.bool_]  # (F,) not to be predicted, even from codings

    @classmethod
    def of(cls, scales: Sequence[Scale], embed_texts: EmbedTexts) -> "Phrases":
        def end(phrases: Sequence[str]) -> NDArray[np.floating]:
            texts = [template.format(phrase) for phrase in phrases for template in TEMPLATES]
            return _unit(_unit(embed_texts(texts)).mean(axis=0))

        found = {
            slot: end(scale.high_phrases) - end(scale.low_phrases)
            for slot, scale in enumerate(scales)
            if scale.read_from_photos
        }
        directions = np.zeros((len(scales), max(map(len, found.values()), default=0)))
        for slot, direction in found.items():
            directions[slot] = direction
        return cls(
            directions,
            level=np.array([scale.usual_level or MIDDLE for scale in scales]),
            off=np.array([scale.phrases_off for scale in scales]),
        )

    @classmethod
    def none(cls, features: int) -> "Phrases":
        return cls(np.zeros((features, 0)), np.full(features, MIDDLE), np.zeros(features, np.bool_))

    def read(
        self, embeddings: NDArray[np.float16], x: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Weights (D, F) that turn `x` into standard scores, and the points each is worth, (F,).

        `x` is the gallery's embeddings, standardised. A raw score is the photo's cosine with the
        high end less that with the low. Its ridge regression on the patch features keeps what
        photos that look alike have in common, and drops the quirks of the wording.
        """
        features, width = self.directions.shape
        weights = np.zeros((x.shape[1], features))
        if not width:
            return weights, np.zeros(features)
        raw = _unit(embeddings[:, :width].astype(np.float64)) @ self.directions.T
        patches = x[:, width:] - x[:, width:].mean(axis=0)
        size, axes = principal_axes(patches)
        pull = axes.T @ (patches.T @ (raw - raw.mean(axis=0)))
        weights[width:] = axes @ (pull / (size + _SMOOTHING * size.sum())[:, None])
        spread = (patches @ weights[width:]).std(axis=0).round(9)
        # A scale on which nearly everyone is at one end has less room to vary.
        room = np.sqrt((self.level - LOWEST) * (HIGHEST - self.level)) / (MIDDLE - LOWEST)
        clarity = spread**_FALL / (spread**_FALL + _HALF_SPREAD**_FALL)
        return ratio(weights, spread), _STEEPEST * room * clarity


def probe_directions(embed_texts: EmbedTexts) -> NDArray[np.float32]:
    """For `probes.sightings`."""
    return Phrases.of(probes.SCALES, embed_texts).directions.astype(np.float32)


def _unit(vectors: NDArray[np.floating]) -> NDArray[np.float64]:
    return ratio(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))
