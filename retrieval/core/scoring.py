"""One description's costs: for every photo at once, or for one photo answer by answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST, LOWEST
from retrieval.core.costs import Costs
from retrieval.core.matrix import CodeMatrix, from_code
from retrieval.core.model import Model
from retrieval.core.norms import Norms
from retrieval.core.records import Query
from retrieval.core.scan import Lookups, Rescaling, scan


@dataclass(frozen=True)
class Contribution:
    """What one answer cost one photo. Below `typical_cost`, it moved the photo up."""

    feature: int
    answer: int
    expected: float | None  # on the 1 to 5 scale; None where no coder could see the feature
    cost: float
    typical_cost: float


def scan_terms(model: Model, matrix: CodeMatrix) -> NDArray[np.uint16]:
    """`model.terms`, and each answer's mean cost in the gallery as it now stands. (4, F, 5, 4)."""
    mean_cost = model.blank_costs(matrix.shares)
    terms = np.concatenate([model.terms, np.rint(mean_cost).astype(np.int64)[..., None]], axis=-1)
    return terms.astype(np.uint16)


class Scoring:
    """The A answers of a query, set against a gallery. Costs are in steps of `model.unit`."""

    def __init__(
        self, model: Model, terms: NDArray[np.uint16], query: Query, norms: Norms | None = None
    ) -> None:
        """`terms` are the gallery's `scan_terms`. `norms` replace its mean costs in `itemise`."""
        for given in (query.answers, query.certain):
            if given is not None and given.shape != (model.features,):
                raise ValueError(
                    f"A description needs one entry for each of {model.features} features."
                )
        if query.answers.max() > HIGHEST or query.answers.min() < BLANK:
            raise ValueError(f"An answer must be from {LOWEST} to {HIGHEST}.")
        self._model = model
        (self._features,) = query.answers.nonzero()
        self._answers = query.answers[self._features]
        certain = 0 if query.certain is None else query.certain[self._features].astype(np.int64)
        self._poor_view = bool(model.learned and model.learned.poor_view.explains(query.answers))
        self._cells = certain + 2 * self._poor_view, self._features, self._answers - LOWEST
        self._terms = terms[self._cells]
        self.norms = norms or Norms(self._terms[:, -1])

    def costs(
        self,
        matrix: CodeMatrix,
        uncoded: NDArray[np.bool_],
        lookups: Lookups,
        out: NDArray[np.float32],
    ) -> Costs:
        """The total for each photo, written to `out`. `uncoded` ones have only predictions."""
        rescaling = Rescaling()
        if self._model.predictions:
            weight, offset = self._uncoded_terms()
            rescaling = Rescaling(uncoded, np.float32(weight), np.float32(offset.sum()))
        return scan(matrix, self._features, self._terms, out, rescaling, lookups)

    def itemise(self, codes: NDArray[np.uint8], uncoded: bool) -> list[Contribution]:
        """One photo's total, split among the answers. `codes` has shape (F,)."""
        codes = codes[self._features]
        typical = self.norms.cost.astype(np.float64)
        costs = np.where(codes == BLANK, typical, self._model.cost_table[(*self._cells, codes)])
        if uncoded:
            weight, offset = self._uncoded_terms()
            costs = costs * weight + offset
        return [
            Contribution(
                feature=int(self._features[index]),
                answer=int(self._answers[index]),
                expected=None if code == BLANK else float(from_code(code)),
                cost=float(costs[index] * self._model.unit),
                typical_cost=float(typical[index] * self._model.unit),
            )
            for index, code in enumerate(codes)
        ]

    def _uncoded_terms(self) -> tuple[float, NDArray[np.float64]]:
        """The weight of an uncoded photo's costs, and what each answer adds, shape (A,)."""
        model, weights = self._model, self._model.predictions
        assert weights
        if self._poor_view:
            # Beside such a witness's errors, those of a prediction are nothing.
            return 1.0, np.zeros(len(self._features))
        certain, features, answers = self._cells
        offset = weights.offset[features, answers] * model.certainty**certain / model.unit
        # Where the model sees nothing, the offset is the whole cost. The mean cost that the scan
        # charged is higher, and over many such answers it would bury every uncoded photo.
        unseen = weights.earned[features] == 0
        return weights.weight, offset - weights.weight * unseen * self.norms.cost
