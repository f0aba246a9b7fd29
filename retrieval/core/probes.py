"""What the photo model makes of a photo for a lineup's sake, whatever the catalogue holds.

The phrases are model-written. Their scores were read off the default model.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.scale import Scale


@dataclass(frozen=True)
class Probe:
    key: str
    low: tuple[str, ...]
    high: tuple[str, ...]
    # A score is the cosine with the high phrases less that with the low. These are its levels.
    scores: tuple[float, ...]
    levels: tuple[float, ...]

    @property
    def scale(self) -> Scale:
        wording = {"key": self.key, "label": self.key, "low": "", "high": ""}
        return Scale.model_validate(wording | {"low_phrases": self.low, "high_phrases": self.high})


PROBES = (
    Probe(
        "glasses",
        ("a person with bare eyes", "a person", "a person with a bare face"),
        (
            "a person with glasses",
            "a person wearing eyeglasses",
            "a person with thick-framed glasses",
        ),
        (0, 0.025, 0.045),
        (1, 3.8, 4.5),
    ),
    Probe(
        "sunglasses",
        ("a person wearing clear eyeglasses", "a person"),
        ("a person wearing dark sunglasses", "a person in sunglasses"),
        (0.003, 0.025),
        (1, 5),
    ),
    Probe(
        "headwear",
        ("a bareheaded person", "a person"),
        ("a person wearing a hat", "a person wearing a cap"),
        (0.005, 0.025),
        (1, 4.5),
    ),
    Probe(
        "beard",
        ("a person with a clean-shaven face", "a person with a smooth, bare chin"),
        ("a person with a beard", "a person with a full beard"),
        (-0.035, -0.012, 0.005, 0.025),
        (1, 1.6, 3, 4.6),
    ),
    Probe(
        "crown_baldness",
        ("a person with a full head of hair", "a person"),
        ("a bald person", "a person with a bald head"),
        (-0.018, 0, 0.025),
        (1, 2.2, 4.8),
    ),
    Probe(
        "masculinity",
        ("a woman", "a female person"),
        ("a man", "a male person"),
        (-0.04, 0.04),
        (1.4, 4.6),
    ),
)
# The default catalogue's phrases for these only say how far apart two photos are, at so many scale
# points for each unit of score. They make up for a catalogue whose own phrases are weak.
_DEFAULT = {scale.key: scale for scale in DEFAULT_CATALOGUE}
_LIGHT_HAIR = _DEFAULT["hair_shade"].low_phrases + _DEFAULT["hair_greying"].high_phrases[:3]
COMPARED = (
    *(_DEFAULT[key] for key in ("age", "build", "skin_tone", "hair_length", "hair_greying")),
    _DEFAULT["hair_shade"].model_copy(update={"low_phrases": _LIGHT_HAIR}),
)
_POINTS = 45
# In the order of the directions.
SCALES = (*(probe.scale for probe in PROBES), *COMPARED)


@dataclass(frozen=True, eq=False)
class Sighting:
    levels: NDArray[np.float64]  # one for each of PROBES
    relative: NDArray[np.float32]  # one for each of COMPARED
    patches: NDArray[np.float32]  # of length 1

    def distance(self, other: "Sighting") -> float:
        return 1 - float(self.patches @ other.patches)


def sightings(embeddings: NDArray[np.float16], directions: NDArray[np.float32]) -> list[Sighting]:
    """`embeddings` (N, D) start with the pooled vector, as long as `directions` (K, T) are wide."""
    pooled, patches = (
        part / np.maximum(np.linalg.norm(part, axis=1, keepdims=True), 1e-9)
        for part in np.hsplit(embeddings.astype(np.float32), [directions.shape[1]])
    )
    scores = pooled @ directions.T
    levels = np.column_stack(
        [np.interp(scores[:, at], each.scores, each.levels) for at, each in enumerate(PROBES)]
    )
    relative = _POINTS * scores[:, len(PROBES) :]
    return [Sighting(*each) for each in zip(levels, relative, patches, strict=True)]
