"""What a gallery as a whole contributes to one search's costs. It names no one."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Norms:
    """A search keeps these, so that it can be explained after the gallery changes."""

    cost: NDArray[np.number]  # (A,) each answer's mean cost, which a BLANK is charged
    # The release that wrote models of format 1 packed further numbers after the costs.
    from_format_1: bool = False
    # For a search that read the roster, the worth and the mean cost of each of its clues.
    clues: tuple[tuple[float, ...], ...] | None = None
    # With those, how many features the matrix held, and the position of its roster's fit.
    features: int | None = None
    roster_fit: int | None = None

    def packed(self) -> str:
        costs = b64encode(self.cost.astype("<f4").tobytes()).decode()
        if self.clues is None:
            return costs
        return f"{costs} {json.dumps([self.features, self.roster_fit, self.clues])}"

    @classmethod
    def unpacked(cls, text: str, *, answers: int) -> "Norms":
        costs, _, rest = text.partition(" ")
        numbers = np.frombuffer(b64decode(costs), "<f4")
        if not rest:
            return cls(numbers[:answers], from_format_1=len(numbers) > answers)
        features, roster_fit, clues = json.loads(rest)
        return cls(numbers, False, tuple(map(tuple, clues)), features, roster_fit)
