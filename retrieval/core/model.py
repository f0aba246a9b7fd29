"""A ranker, as data: how codings become codes, and what an answer costs against a code."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST, LOWEST, MAX_FEATURES
from retrieval.core.encoding import batches, pool
from retrieval.core.learned import Curves, Learned
from retrieval.core.matrix import CODES, STEPS, code_position, from_code, to_code
from retrieval.core.predictions import Blend, CodingTrust, PredictionWeights
from retrieval.core.records import Codings
from retrieval.core.scan import SHIFT, WIDEST_GAP, cost_table
from retrieval.core.serialization import FORMAT, flatten, from_format_1, revive

Kind = Literal["euclidean", "matches", "learned"]
_PARTS = {
    "learned": Learned,
    "predictions": PredictionWeights,
    "blend": Blend,
    "trust": CodingTrust,
}
# Steps of the scan's widest gap that are left free for the rounding of scale and offset.
_ROUNDING_MARGIN = 5


@dataclass(frozen=True, eq=False)
class Model:
    """Costs are squared scale points (euclidean), misses (matches) or nats (learned)."""

    kind: Kind
    features: int
    learned: Learned | None = None
    # With these, any ranker reaches uncoded photos. The next two let predictions move coded ones.
    predictions: PredictionWeights | None = None
    blend: Blend | None = None
    trust: CodingTrust | None = None

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind) or (self.kind == "learned") != bool(self.learned):
            raise ValueError(f"This is not a model of the kind {self.kind!r}.")
        if self.blend and not (self.learned and self.predictions):
            raise ValueError("Only a learned model that weighs predictions can blend them in.")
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
        return data | {name: flatten(part) for name in _PARTS if (part := getattr(self, name))}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Model":
        if data.get("format") == 1:
            data = from_format_1(data)
        elif data.get("format") != FORMAT:
            raise ValueError("This model was stored in a format that this version cannot read.")
        parts = {name: revive(kind, data[name]) for name, kind in _PARTS.items() if name in data}
        return cls(data["kind"], data["features"], **parts)

    def widened(self, features: int) -> "Model":
        """The same model for a catalogue that has since gained features at its end."""
        if features < self.features:
            raise ValueError("A model cannot lose features.")
        if features == self.features:
            return self
        added = features - self.features
        parts = {name: part.widened(added) for name in _PARTS if (part := getattr(self, name))}
        return Model(self.kind, features, **parts)

    def unaided(self) -> "Model":
        """For a gallery with no predictions, where the paper's ranker weighs features alike."""
        return replace(self, trust=None)

    def encode(
        self, codings: Codings, photos: int, predicted: NDArray[np.uint8] | None = None
    ) -> NDArray[np.uint8]:
        """The answer to expect for each photo and feature as a code, or BLANK. (photos, F).

        `predicted` holds the photo model's codes, in the same shape.
        """
        codes = np.empty((photos, self.features), dtype=np.uint8)
        for run, batch in batches(codings, photos):
            if predicted is None or not self.predictions:
                codes[run] = self._from_codings(batch, run.stop - run.start)
            else:
                codes[run] = self._with_predictions(self.predictions, batch, predicted[run])
        return codes

    def predictions_used(
        self, codings: Codings, predicted: NDArray[np.uint8] | None
    ) -> dict[int, float]:
        """Those of one photo's predictions that count, by feature. `predicted` has shape (1, F)."""
        ignored = codings.values.any() and not (self.blend or self.trust)
        if predicted is None or not self.predictions or ignored:
            return {}
        features = np.flatnonzero(self.predictions.seen(predicted)[0])
        return dict(zip(features.tolist(), from_code(predicted[0, features]).tolist(), strict=True))

    def _from_codings(self, codings: Codings, photos: int) -> NDArray[np.uint8]:
        if self.learned:
            parts = self.learned.coding_model.decompose(codings, photos)
            value, count = self.learned.answer_model.expected(parts), parts.count
        else:
            value, count = pool(codings.photo, codings.values, codings.values != BLANK, photos)
        return to_code(value) * (count > 0)

    def _with_predictions(
        self, weights: PredictionWeights, codings: Codings, predicted: NDArray[np.uint8]
    ) -> NDArray[np.uint8]:
        photos = len(predicted)
        seen, deviation = weights.seen(predicted), weights.deviation(predicted)
        if regressions := self.blend or (self.learned if self.trust else None):
            parts = regressions.coding_model.decompose(codings, photos, deviation)
            codes = to_code(regressions.answer_model.expected(parts))
            codes *= seen | (parts.count > 0)
            unaided = ~seen.any(axis=1)
            if unaided.any():
                codes[unaided] = self._from_codings(codings, photos)[unaided]
            return codes
        if self.trust:
            coded, count = pool(codings.photo, codings.values, codings.values != BLANK, photos)
            value = weights.centre.astype(np.float32) + deviation
            value += self.trust.share(seen, count) * (coded - value)
            # What a partial coding left out is average, as it is for an uncoded photo. A blank
            # costs more, so a quick first pass would bury the photo.
            return to_code(value) * (seen | count.any(axis=1, keepdims=True))
        codes = self._from_codings(codings, photos)
        if self.learned:
            value = self.learned.answer_model.mean + self.learned.answer_model.slope * deviation
        else:
            value = weights.centre + deviation
        return np.where(codes.any(axis=1, keepdims=True), codes, to_code(value) * seen)

    def blank_costs(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        """What each of `terms` costs against BLANK, given `CodeMatrix.shares`. (4, F, 5).

        It is the mean cost. A learned ranker charges an uncoded photo less, the cost of the mean
        likelihood, so beside uncoded photos it charges a partly coded one the same.
        """
        if not (self.learned and self.trust):
            return np.asarray(np.einsum("wfac,fc->wfa", self.cost_table, shares))
        likelihood = np.einsum("wfac,fc->wfa", self._likelihoods, shares)
        return -np.log(np.where(likelihood > 0, likelihood, 1)) / self.unit

    @cached_property
    def _likelihoods(self) -> NDArray[np.float64]:
        return np.exp(-self.unit * self.cost_table)

    @cached_property
    def curves(self) -> Curves:
        if self.learned:
            return self.learned.curves
        if self.kind == "matches":
            # A code that is half a point away then costs half a miss.
            return Curves.plain(self.features, weight=2, cap=1)
        curves = Curves.plain(self.features, weight=1, cap=(HIGHEST - LOWEST) ** 2)
        return curves.scaled(self.trust.precision) if self.trust else curves

    @property
    def nats(self) -> float:
        """Log likelihood per unit of cost. The plain rankers assume errors of about one point."""
        return 0.5 if self.kind == "euclidean" else 1.0

    @property
    def certainty(self) -> float:
        return self.learned.certainty if self.learned else 1.0

    @cached_property
    def _by_view(self) -> NDArray[np.float64]:
        """The centre, weight and cap of the curves, for a fair and a poor view: (3, 2, F, 5)."""
        views = self.curves, self.learned.poor_view.curves if self.learned else self.curves
        return np.stack([(each.centre, each.weight, each.cap) for each in views], axis=1)

    @cached_property
    def unit(self) -> float:
        """The cost of one step of the scan's whole numbers: as fine as they allow."""
        centre, weight, _ = self._by_view
        if not self.learned:
            return float(weight.max()) / STEPS**2
        farthest = np.maximum(centre - LOWEST, HIGHEST - centre)
        highest_cost = float((weight * farthest**2).max()) * self.certainty
        return highest_cost / (WIDEST_GAP - _ROUNDING_MARGIN) ** 2

    @cached_property
    def terms(self) -> NDArray[np.int64]:
        """The curves as the scan's scale, offset and cap, shape (4, F, 5, 3).

        The first index is 1 for a certain answer, plus 2 for a witness who had a poor view.
        """
        centre, weight, cap = self._by_view.repeat(2, axis=1)
        steps = np.tile([1, self.certainty], 2)[:, None, None] / self.unit
        scale = np.rint(np.sqrt(weight * steps) / STEPS * 2**SHIFT)
        # Half a step less, so that the scan's shift rounds to nearest.
        offset = np.rint(scale * code_position(centre)) - 2 ** (SHIFT - 1)
        cap = np.rint(np.minimum(cap * steps, WIDEST_GAP**2))
        return np.stack([scale, offset, cap], axis=-1).astype(np.int64)

    @cached_property
    def cost_table(self) -> NDArray[np.uint16]:
        """What each of `terms` costs against each code, shape (4, F, 5, CODES)."""
        return cost_table(self.terms)

    @cached_property
    def answer_odds(self) -> NDArray[np.float64]:
        """The probability of each answer given each code, shape (F, CODES, 5)."""
        centre, weight, cap, floor = (each[:, None] for each in vars(self.curves).values())
        value = from_code(np.arange(CODES))[:, None]
        cost = np.minimum(weight * (value - centre) ** 2, cap) + floor
        odds = np.exp(-self.nats * (cost - cost.min(axis=2, keepdims=True)))
        return odds / odds.sum(axis=2, keepdims=True)
