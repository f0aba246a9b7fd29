"""What a gallery as a whole contributes to one search's costs. It names no one."""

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

    def packed(self) -> str:
        return b64encode(self.cost.astype("<f4").tobytes()).decode()

    @classmethod
    def unpacked(cls, text: str, *, answers: int) -> "Norms":
        numbers = np.frombuffer(b64decode(text), "<f4")
        return cls(numbers[:answers], from_format_1=len(numbers) > answers)
