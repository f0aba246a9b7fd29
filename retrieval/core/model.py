"""A ranker, as data: how codings become codes, and what an answer costs against a code."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST, LOWEST, MAX_FEATURES
from retrieval.core.encoding import batches, pool
from retrieval.core.learned import Curves, Learned, flatten, revive
from retrieval.core.matrix import CODES, STEPS, code_position, from_code, to_code
from retrieval.core.records import Codings
from retrieval.core.scan import SHIFT, WIDEST_GAP, cost_table

Kind = Literal["euclidean", "matches", "learned"]
FORMAT = 1


@dataclass(frozen=True, eq=False)
class Model:
    """Costs are squared scale points (euclidean), misses (matches) or nats (learned)."""

    kind: Kind
    features: int
    learned: Learned | None = None

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind) or (self.kind == "learned") != bool(self.learned):
            raise ValueError(f"This is not a model of the kind {self.kind!r}.")
        if not 1 <= self.features <= MAX_FEATURES:
            raise ValueError(f"A model needs 1 to {MAX_FEATURES} features.")

    @classmethod
    def euclidean(cls, features: int) -> "Model":
        """Lee & Whalen's ranker: the squared distance from the mean coding."""
        return cls("euclidean", features)

    @classmethod
    def matches(cls, features: int) -> "Model":
        """Ellis's ranker. A mean coding halfway between two answers half matches each."""
        return cls("matches", features)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.to_data() == other.to_data()

    def __hash__(self) -> int:
        return hash((self.kind, self.features))

    def to_data(self) -> dict[str, Any]:
        data = {"format": FORMAT, "kind": self.kind, "features": self.features}
        return data | ({"learned": flatten(self.learned)} if self.learned else {})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Model":
        if data.get("format") != FORMAT:
            raise ValueError("This model was stored in a format that this version cannot read.")
        learned = revive(Learned, data["learned"]) if "learned" in data else None
        return cls(data["kind"], data["features"], learned)

    def widened(self, features: int) -> "Model":
        """The same model for a catalogue that has since gained features at its end."""
        if features < self.features:
            raise ValueError("A model cannot lose features.")
        if features == self.features:
            return self
        learned = self.learned.widened(features - self.features) if self.learned else None
        return Model(self.kind, features, learned)

    def encode(self, codings: Codings, photos: int) -> NDArray[np.uint8]:
        """The answer to expect for each photo and feature as a code, or BLANK. (photos, F)."""
        codes = np.empty((photos, self.features), dtype=np.uint8)
        for run, batch in batches(codings, photos):
            count = run.stop - run.start
            if self.learned:
                reading = self.learned.reader.read(batch, count)
                value, weight = self.learned.response.expected(reading), reading.weight
            else:
                value, weight = pool(batch.photo, batch.values, batch.values != BLANK, count)
            codes[run] = to_code(value) * (weight > 0)
        return codes

    @cached_property
    def curves(self) -> Curves:
        if self.learned:
            return self.learned.curves
        if self.kind == "matches":
            return Curves.plain(self.features, weight=2, cap=1)
        return Curves.plain(self.features, weight=1, cap=(HIGHEST - LOWEST) ** 2)

    @property
    def nats(self) -> float:
        """Log likelihood per unit of cost. The plain rankers assume errors of about one point."""
        return 0.5 if self.kind == "euclidean" else 1.0

    @property
    def certainty(self) -> float:
        return self.learned.certainty if self.learned else 1.0

    @cached_property
    def unit(self) -> float:
        """The cost of one step of the scan's whole numbers: as fine as they allow."""
        curves = self.curves
        if not self.learned:
            return float(curves.weight.max()) / STEPS**2
        farthest = np.maximum(curves.centre - LOWEST, HIGHEST - curves.centre)
        # The margin absorbs the rounding of scale and offset.
        return float((curves.weight * farthest**2).max()) * self.certainty / (WIDEST_GAP - 5) ** 2

    @cached_property
    def terms(self) -> NDArray[np.int64]:
        """The scan's scale, offset and cap, by [certain, feature, answer - 1]: (2, F, 5, 3)."""
        steps = np.array([1, self.certainty])[:, None, None] / self.unit
        scale = np.rint(np.sqrt(self.curves.weight * steps) / STEPS * 2**SHIFT)
        # Half a step less, so that the scan's shift rounds to nearest.
        offset = np.rint(scale * code_position(self.curves.centre)) - 2 ** (SHIFT - 1)
        cap = np.rint(np.minimum(self.curves.cap * steps, WIDEST_GAP**2))
        return np.stack([scale, offset, cap], axis=-1).astype(np.int64)

    @cached_property
    def cost_table(self) -> NDArray[np.uint16]:
        """What each of `terms` costs against each code, shape (2, F, 5, CODES)."""
        return cost_table(self.terms)

    @cached_property
    def answer_odds(self) -> NDArray[np.float64]:
        """The probability of each answer given each code, shape (F, CODES, 5)."""
        centre, weight, cap, floor = (each[:, None] for each in vars(self.curves).values())
        value = from_code(np.arange(CODES))[:, None]
        cost = np.minimum(weight * (value - centre) ** 2, cap) + floor
        odds = np.exp(-self.nats * (cost - cost.min(axis=2, keepdims=True)))
        return odds / odds.sum(axis=2, keepdims=True)
