"""What Mugbook takes from an ANSI/NIST-ITL transaction, whichever its encoding."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    """A Type-10 record. Every value is as the traditional encoding writes it."""

    kind: str
    taken_on: str
    width: str
    height: str
    compression: str
    colours: str
    pose: str
    # The offset from full face, then yaw and pitch. Roll leaves the whole face in view.
    angles: tuple[str, ...]
    place: str
    descriptors: str
    content: Callable[[], bytes] | None


@dataclass(frozen=True)
class Transaction:
    control_number: str
    # The local day (1.005) and the time in UTC (1.014) at which it was sent, in digits.
    day: str
    utc_time: str
    # Type-2 fields, by number or else by element.
    fields: dict[str, str]
    pictures: list[Picture]
