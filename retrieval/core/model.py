"""A ranker, as data: how codings become codes, and what an answer costs against a code."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, LEVELS
from retrieval.core.matrix import STEPS, to_code
from retrieval.core.records import Codings

Kind = Literal["euclidean", "matches", "learned"]


@dataclass(frozen=True)
class Model:
    kind: Kind
    features: int

    @classmethod
    def euclidean(cls, features: int) -> "Model":
        return cls("euclidean", features)

    @classmethod
    def matches(cls, features: int) -> "Model":
        return cls("matches", features)

    def to_data(self) -> dict[str, Any]:
        return {"kind": self.kind, "features": self.features}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Model":
        return cls(data["kind"], data["features"])

    def widened(self, features: int) -> "Model":
        return replace(self, features=features)

    def encode(self, codings: Codings, photos: int) -> NDArray[np.uint8]:
        total = np.zeros((photos, self.features))
        count = np.zeros((photos, self.features))
        np.add.at(total, codings.photo, codings.values)
        np.add.at(count, codings.photo, codings.values != BLANK)
        return np.ascontiguousarray((to_code(total / np.maximum(count, 1)) * (count > 0)).T)

    @property
    def unit(self) -> float:
        return 1 / STEPS**2

    @property
    def curves(self) -> NDArray[np.float32]:
        curves = np.empty((self.features, len(LEVELS), 3), dtype=np.float32)
        curves[..., 0] = to_code(np.array(LEVELS, dtype=np.float64))
        curves[..., 1:] = (2, STEPS**2) if self.kind == "matches" else (1, (4 * STEPS) ** 2)
        return curves
