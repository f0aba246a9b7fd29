"""The scales on which a lineup's members are compared, and a witness's description on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.scale import Scale
from retrieval.core.encoding import MIDDLE
from retrieval.core.records import SEX_CODES, Said, SexCode
from witnesses.core.statements.reader import read_statement
from witnesses.core.statements.vocabulary import Vocabulary

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# Seen at a glance in any photo, though the default catalogue has no such scale.
_BEYOND_THE_DEFAULT = (
    Scale(key="masculinity", label="Apparent sex", low="female", high="male", salient=True),
    Scale(key="sunglasses", label="Sunglasses", low="no", high="yes", salient=True, usual_level=1),
    Scale(key="headwear", label="Headwear", low="no", high="yes", salient=True, usual_level=1),
)
_AT_A_GLANCE = (*(each for each in DEFAULT_CATALOGUE if each.salient), *_BEYOND_THE_DEFAULT)
AT_A_GLANCE = frozenset(scale.key for scale in _AT_A_GLANCE)
# These catch the eye whether or not a catalogue calls them salient.
_DISTINCTIVE = ("glasses", "scars", "tattoos")
# By `SexCode`, on the scale of apparent sex.
LEVEL_OF_SEX = np.array([np.nan, 4.4, 1.6])


def level_of_age(years: Floats | float) -> Floats:
    """The age scale's points are decades. It runs on past 5, since 60 does not look like 80."""
    return np.asarray(np.interp(years, [16, 30.5, 60.5, 90], [0.4, 2, 5, 7]))


def salient_keys(scales: Sequence[Scale]) -> list[str]:
    """A catalogue that marks none, such as a study's, takes the default's marks."""
    marked = [scale.key for scale in scales if scale.salient]
    return marked or [scale.key for scale in scales if scale.key in AT_A_GLANCE]


@dataclass(frozen=True)
class Features:
    """A catalogue's scales, and then whatever it lacks of what is seen at a glance.

    No one codes those, but the roster, the photo and the witness's words may still speak of them.
    """

    catalogue: tuple[Scale, ...]
    retired: frozenset[str] = frozenset()
    # By key: how many codings the photo model was checked against, and its mean squared gap.
    agreement: Mapping[str, tuple[int, float]] = field(default_factory=dict)

    @cached_property
    def scales(self) -> tuple[Scale, ...]:
        own = {scale.key for scale in self.catalogue}
        return (*self.catalogue, *(scale for scale in _AT_A_GLANCE if scale.key not in own))

    @cached_property
    def slots(self) -> dict[str, int]:
        return {scale.key: slot for slot, scale in enumerate(self.scales)}

    @cached_property
    def salient(self) -> Mask:
        in_use = [scale for scale in self.catalogue if scale.key not in self.retired]
        added = [scale.key for scale in self.scales[len(self.catalogue) :]]
        return np.isin(list(self.slots), [*salient_keys(in_use), *added])

    @cached_property
    def distinctive(self) -> Mask:
        return np.isin(list(self.slots), _DISTINCTIVE)

    @cached_property
    def usual(self) -> Floats:
        return np.array([scale.usual_level or MIDDLE for scale in self.scales], dtype=np.float64)

    @cached_property
    def sighted(self) -> Mask:
        """Where the department has not switched the photo model off."""
        return np.array([not scale.phrases_off for scale in self.scales])

    def row(self, values: Mapping[str, float | None]) -> Floats:
        """Shape (F,), with NaN for what is not given."""
        return np.array([values.get(key) or np.nan for key in self.slots], dtype=np.float64)


@dataclass(frozen=True)
class Description:
    """What one witness said of the perpetrator. Any part may be empty."""

    answers: Mapping[str, int] = field(default_factory=dict)
    said: Said = field(default_factory=Said)
    # Read in their words and not confirmed (rule 27). It guides the choice, and binds no one.
    read_answers: Mapping[str, int] = field(default_factory=dict)
    read_said: Said = field(default_factory=Said)

    def with_words(self, words: str, vocabulary: Vocabulary) -> "Description":
        found = read_statement(words, vocabulary)
        levels = {each.key: each.value for each in found if isinstance(each.value, int)}
        ranges = {each.fact: each.value for each in found if isinstance(each.value, tuple)}
        sex = next((str(each.value) for each in found if each.fact == "sex"), "")
        marks = tuple((each.key, str(each.value)) for each in found if each.fact == "mark")
        said = Said(SEX_CODES[sex], ranges.get("age"), ranges.get("height_cm"), marks)
        return replace(self, read_answers=levels, read_said=said)

    @property
    def marks(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys([*self.said.marks, *self.read_said.marks]))

    @property
    def sex(self) -> SexCode:
        return self.said.sex or self.read_said.sex

    def confirmed(self, features: Features) -> Floats:
        return features.row(_levels(self.answers, self.said))

    def whole(self, features: Features) -> Floats:
        read = _levels(self.read_answers, self.read_said)
        return features.row(read | _levels(self.answers, self.said))


def _levels(answers: Mapping[str, int], said: Said) -> dict[str, float]:
    sex = {"masculinity": float(LEVEL_OF_SEX[said.sex])} if said.sex else {}
    age = {"age": float(level_of_age(sum(said.age) / 2))} if said.age else {}
    return {**sex, **answers, **age}
