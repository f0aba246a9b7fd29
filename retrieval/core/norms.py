"""What a gallery as a whole contributes to one search's costs. It names no one."""

from base64 import b64decode, b64encode
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from retrieval.core.scan import UNDATED


@dataclass(frozen=True)
class Norms:
    """For A answers. A search keeps them, so that it can be explained after the gallery changes."""

    cost: NDArray[np.floating]  # (A,) each answer's mean cost, which a BLANK is charged
    code: NDArray[np.floating]  # (A,) the mean code of each answer's feature
    # (UNDATED + 1, answers that fade) what each of those adds, by the photo's age in years.
    by_age: NDArray[np.floating]

    def packed(self) -> str:
        numbers = np.concatenate([self.cost, self.code, self.by_age.ravel()], dtype="<f4")
        return b64encode(numbers.tobytes()).decode()

    @classmethod
    def unpacked(cls, text: str, *, answers: int) -> "Norms":
        numbers = np.frombuffer(b64decode(text), "<f4").astype(np.float64)
        cost, code, by_age = np.split(numbers, [answers, 2 * answers])
        return cls(cost, code, by_age.reshape(UNDATED + 1, -1))
