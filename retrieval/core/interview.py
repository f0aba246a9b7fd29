"""Which question to ask next."""

from dataclasses import dataclass

# How many of the selected set are asked first, in fixed order.
OPENING = 3


@dataclass(frozen=True)
class Suggestion:
    feature: int
    gain: float  # expected bits, after allowing for skips
    enough: bool  # more questions would add little
