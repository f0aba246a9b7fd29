"""One fit of the learned ranker."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence
from analytics.core.fitting.answer_model import Pairs, prior_answer_model, update
from analytics.core.fitting.covariance import Predicted, decompose_each, discounts, fit_coding_model
from analytics.core.fitting.curves import fit_curves
from analytics.core.fitting.predictions import PredictedSample
from analytics.core.fitting.raters import fit_raters
from analytics.core.fitting.witness_habits import fit_certainty, fit_skip_rates
from analytics.core.rows import first_and_last, fixed_sample, take, usable
from retrieval.core.encoding import AnswerModel, CodingModel, RaterBias
from retrieval.core.learned import Learned
from retrieval.core.model import Model
from retrieval.core.predictions import Blend
from retrieval.core.records import Codings
from retrieval.core.serialization import rounded

# More photos than this no longer improve a correlation.
_MOST_PHOTOS = 20_000
# Photos that stand for the gallery when the curves are drawn.
_TYPICAL_PHOTOS = 3_000


def fit(evidence: Evidence) -> Model:
    """A learned model, whether or not the evidence is enough to trust it. See `refit`.

    1. `raters` estimates each rater's bias.
    2. `covariance` regresses each coded feature on the others, over the gallery.
    3. `answer_model` regresses answers on that: second codings first, and then witnesses.
    4. `curves` turns the distribution of answers about the expected one into costs.
    5. `witness_habits` weighs certain answers and counts skips.

    Where most coded photos have predictions, steps 2 and 3 run again with them, as the blend.
    """
    offered, evidence = evidence, usable(evidence)
    first, _ = first_and_last(evidence.codings)
    sample = take(evidence.codings, first[fixed_sample(len(first), _MOST_PHOTOS)])
    raters = fit_raters(evidence.codings, evidence.searches)
    pictured = PredictedSample.of(evidence)
    predicted = pictured.to_blend(evidence) if pictured else None
    plain = _regress(evidence, sample, raters, None)
    best = _regress(evidence, sample, raters, predicted) if predicted else plain

    typical = take(sample, fixed_sample(len(sample.photo), _TYPICAL_PHOTOS))
    gallery = decompose_each(best.coding_model, typical, predicted)
    pairs = best.witnessed if len(evidence.searches) else best.recoded
    curves, poor_view = fit_curves(best.answer_model, pairs, gallery)
    learned = Learned(
        coding_model=plain.coding_model,
        answer_model=plain.answer_model,
        curves=curves.scaled(discounts(best.precision, best.answer_model, gallery)),
        poor_view=poor_view,
        certainty=fit_certainty(evidence.searches, best.answer_model, best.witnessed),
        skip_rate=fit_skip_rates(offered.searches),
        searches=len(offered.searches),
        codings=len(offered.codings.photo),
    )
    model = Model("learned", evidence.features, rounded(learned))
    if not pictured:
        return model
    blend = rounded(Blend(best.coding_model, best.answer_model)) if predicted else None
    return pictured.fitted_to(replace(model, predictions=pictured.weights, blend=blend))


@dataclass(frozen=True)
class _Regressions:
    coding_model: CodingModel
    precision: NDArray[np.float64]
    answer_model: AnswerModel
    # The second codings and the searches that the answer model was fitted on.
    recoded: Pairs
    witnessed: Pairs


def _regress(
    evidence: Evidence, sample: Codings, raters: RaterBias, predicted: Predicted
) -> _Regressions:
    """Each source is the prior for the next: the gallery, second codings, then witnesses."""
    coding_model, precision = fit_coding_model(sample, raters, predicted)
    recoded = Pairs.of_second_codings(coding_model, evidence.codings, predicted)
    witnessed = Pairs.of_searches(coding_model, evidence.codings, evidence.searches, predicted)
    prior = prior_answer_model(coding_model.mean, own_variance=1 / np.diag(precision))
    answer_model = update(update(prior, recoded), witnessed)
    return _Regressions(coding_model, precision, answer_model, recoded, witnessed)
