"""The five-point scale that coders and witnesses share."""

from collections.abc import Mapping
from typing import Literal

from ledger.registry import Value

LOWEST = 1
HIGHEST = 5
LEVELS = range(LOWEST, HIGHEST + 1)

# In arrays and packed codings: a coder's "not visible" or a witness's "don't know". Never a 3.
BLANK = 0

MAX_FEATURES = 500


class Answered(Value):
    """The condition that a witness gave this feature one of these levels."""

    feature: str
    levels: tuple[int, ...]


class OwnTerm(Value):
    """Words that a department has added to its statement vocabulary, for one level of a feature.

    `of` lists the parts that they must be said of. With none, they name the thing itself.
    """

    value: int
    language: Literal["en", "es"]
    words: tuple[str, ...]
    of: tuple[str, ...] = ()


class Scale(Value):
    """One feature's wording. `low` and `high` say what 1 and 5 mean."""

    key: str
    label: str
    low: str
    high: str
    question: str = ""
    group: str = ""
    # Easily changed (hair, beard). It informs people, and does not affect ranking.
    changeable: bool = False
    # Seen at a glance (age, build), so that a lineup's fillers must match the suspect on it.
    salient: bool = False
    # Words for each of the five points, or none at all.
    points: tuple[str, ...] = ()
    # What the photo model compares a photo with, for each end.
    low_phrases: tuple[str, ...] = ()
    high_phrases: tuple[str, ...] = ()
    phrases_off: bool = False
    # The gallery's likely mean. Phrases only order the photos, and most people have no tattoo.
    usual_level: float | None = None
    senseless_when: tuple[Answered, ...] = ()
    terms: tuple[OwnTerm, ...] = ()

    @property
    def point_words(self) -> tuple[str, ...]:
        """Always five, of which the middle three may be empty."""
        return self.points or (self.low, "", "", "", self.high)

    def point_label(self, level: int) -> str:
        """Such as "3 (goatee)", for staff."""
        words = self.point_words[level - LOWEST]
        return f"{level} ({words})" if words else str(level)

    @property
    def read_from_photos(self) -> bool:
        return bool(self.low_phrases and self.high_phrases) and not self.phrases_off

    def is_senseless(self, answers: Mapping[str, int | None]) -> bool:
        """Whether these answers leave nothing to ask here, as a shaved head does for curls."""
        return any(answers.get(each.feature) in each.levels for each in self.senseless_when)
