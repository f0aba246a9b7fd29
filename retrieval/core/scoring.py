"""One description's costs: for every photo at once, or for one photo answer by answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST, LOWEST
from retrieval.core.costs import Costs
from retrieval.core.matrix import CODES, STEPS, Matrix, from_code, to_code
from retrieval.core.model import Model
from retrieval.core.norms import Norms
from retrieval.core.records import UNKNOWN_DATE, Query
from retrieval.core.scan import MOST_FACTORS, NOT_FADING, UNDATED, Fading, scan, years_apart
from retrieval.core.sight import allow_for_doubt


@dataclass(frozen=True)
class Contribution:
    """What one answer cost one photo. Below `typical_cost`, it moved the photo up."""

    feature: int
    answer: int
    expected: float | None  # on the 1 to 5 scale; None where no coder could see the feature
    cost: float
    typical_cost: float


def years_between(taken: NDArray[np.int32], incident: NDArray[np.int32] | int) -> NDArray[np.int64]:
    """Whole years between photo and incident, or -1 where either date is unknown."""
    years = np.vectorize(years_apart.py_func, otypes=[np.int64])(taken, incident)
    return np.where(years == UNDATED, -1, years)


@dataclass(frozen=True)
class Tariff:
    """What every possible answer costs in a gallery as it now stands."""

    model: Model
    matrix: Matrix
    mean_cost: NDArray[np.float64]  # (4, F, 5) as `model.terms` is indexed, in whole steps
    mean_code: NDArray[np.float64]  # (F,)

    @classmethod
    def of(cls, model: Model, matrix: Matrix) -> "Tariff":
        mean = np.einsum("wfac,fc->wfa", model.cost_table, matrix.shares)
        return cls(model, matrix, np.rint(mean), matrix.shares @ np.arange(CODES))


class Scoring:
    """The A answers of a query, set against a gallery. Costs are in steps of `model.unit`."""

    def __init__(self, tariff: Tariff, query: Query, norms: Norms | None = None) -> None:
        """`norms` stand in for the gallery's own."""
        model, matrix = tariff.model, tariff.matrix
        for given in (query.answers, query.certain):
            if given is not None and given.shape != (model.features,):
                raise ValueError(
                    f"A description needs one entry for each of {model.features} features."
                )
        if query.answers.max() > HIGHEST or query.answers.min() < BLANK:
            raise ValueError(f"An answer must be from {LOWEST} to {HIGHEST}.")
        self._model, self._matrix, self._incident = model, matrix, query.incident
        self._features = features = np.flatnonzero(query.answers)
        self._answers = query.answers[features]
        certain = 0 if query.certain is None else query.certain[features].astype(np.int64)
        self._poor_view = bool(model.learned and model.learned.had_poor_view(query.answers))
        self._cells = certain + 2 * self._poor_view, features, self._answers - LOWEST

        self._ages = np.zeros(len(features), dtype=np.bool_)
        if model.learned and model.learned.ageing.rate and query.incident != UNKNOWN_DATE:
            self._ages = model.learned.ageing.changeable[features]
        self.norms = norms or Norms(
            tariff.mean_cost[self._cells], tariff.mean_code[features], self._age_offsets()
        )

    def costs(self, taken: NDArray[np.int32], out: NDArray[np.float32]) -> Costs:
        """The total for each photo, given the day on which each was taken, written to `out`."""
        features, fading = self._features, NOT_FADING
        terms = np.column_stack([self._model.terms[self._cells], self.norms.cost.astype(np.int64)])
        if self._ages.any():
            order = np.argsort(self._ages, kind="stable")
            features, terms = features[order], terms[order]
            by_age = np.column_stack([self._age_weights(), self.norms.by_age.sum(axis=1)])
            fading = Fading(int(self._ages.sum()), self._incident, by_age)
        return scan(self._matrix, taken, out, features, terms, self._shared(), fading)

    def with_doubt(self, costs: Costs, uncoded: NDArray[np.bool_]) -> Costs:
        """The costs, changed in place for the photos that are ranked on predictions alone."""
        weight, offset = self._doubt()
        allow_for_doubt(costs.values, uncoded, np.float32(weight), np.float32(offset.sum()))
        return Costs.of(costs.values)

    def itemise(
        self, codes: NDArray[np.uint8], taken: NDArray[np.int32], uncoded: bool
    ) -> list[Contribution]:
        """One photo's total, split among the answers. `codes` has shape (F,), `taken` (1,)."""
        codes = codes[self._features]
        typical = self.norms.cost.astype(np.float64)
        costs = np.where(codes == BLANK, typical, self._model.cost_table[(*self._cells, codes)])
        if len(shared := self._shared()):
            steady, slope = ~self._ages, shared[:, :MOST_FACTORS].T
            answer, unseen = shared[:, MOST_FACTORS:].T
            error = slope * (answer - np.where(codes[steady] == BLANK, unseen, codes[steady]))
            costs[steady] -= error.sum(axis=1) @ error
            # The refund at the gallery's mean code, so that a typical photo is still typical.
            usual = slope * (answer - unseen)
            typical[steady] -= usual.sum(axis=1) @ usual
        if self._ages.any():
            (years,) = years_between(taken, self._incident)
            faded = costs[self._ages] * self._age_weights()[years]
            costs[self._ages] = faded + self.norms.by_age[years]
        if uncoded:
            share, allowance = self._doubt()
            costs = costs * share + allowance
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

    def _doubt(self) -> tuple[float, NDArray[np.float64]]:
        """The weight of an uncoded photo's costs, and what each answer adds, shape (A,)."""
        sight = self._model.sight
        assert sight
        if self._poor_view:
            # Beside such a witness's errors, those of a prediction are nothing.
            return 1.0, np.zeros(len(self._features))
        certain, features, answers = self._cells
        offset = sight.offset[features, answers] * self._model.certainty**certain / self._model.unit
        # Where the model sees nothing, the offset is the whole cost. The mean cost that the scan
        # charged is higher, and over many such answers it would bury every uncoded photo.
        charged = sight.weight * self.norms.cost * (sight.earned[features] == 0)
        return sight.weight, offset - charged

    def _shared(self) -> NDArray[np.float64]:
        """The scan's refund for errors that run through many answers, which else count each time.

        With error covariance D + U U', the Woodbury identity gives the refund |V' e|² / 2, where
        V = D⁻¹ U chol((I + U' D⁻¹ U)⁻¹) over the answered features only.
        """
        learned = self._model.learned
        if not learned or not learned.shared.size:
            return np.zeros((0, MOST_FACTORS + 2))
        steady = ~self._ages
        features = self._features[steady]
        loadings = np.zeros((len(features), MOST_FACTORS))
        loadings[:, : learned.shared.shape[1]] = learned.shared[features]
        scaled = loadings / learned.response.variance[features, None]
        inner = np.linalg.inv(np.eye(loadings.shape[1]) + loadings.T @ scaled)
        slope = (scaled @ np.linalg.cholesky(inner)).T / (STEPS * np.sqrt(2 * self._model.unit))
        answer = to_code(self._answers[steady].astype(np.float64))
        unseen = self.norms.code[steady]
        # A feature that is visible on no photo says nothing of the witness's errors.
        return np.column_stack([*slope * (unseen > 0), answer, unseen])

    def _age_weights(self) -> NDArray[np.float64]:
        """The changeable answers' weight by photo age, (Y,). The last entry serves the undated."""
        assert self._model.learned
        return np.append(self._model.learned.ageing.weight(np.arange(float(UNDATED))), 1)

    def _age_offsets(self) -> NDArray[np.float64]:
        """What each changeable answer adds by photo age, shape (Y, those answers).

        It keeps the answer as likely over the gallery at every age, so that old photos are neither
        buried nor favoured.
        """
        if not self._ages.any():
            return np.zeros((UNDATED + 1, 0))
        nats = self._model.cost_table[self._cells][self._ages] * np.float32(self._model.unit)
        odds = np.exp(-self._age_weights().astype(np.float32)[:, None] * nats[:, None])
        shares = self._matrix.shares[self._features[self._ages], :, None].astype(np.float32)
        likelihood = (odds @ shares)[..., 0].T.astype(np.float64)
        evidence = np.log(likelihood, where=likelihood > 0, out=np.zeros_like(likelihood))
        return (evidence - evidence[-1]) / self._model.unit
