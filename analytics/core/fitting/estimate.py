"""One fit of the learned ranker."""

from dataclasses import replace

import numpy as np

from analytics.core.evidence import Evidence
from analytics.core.fitting.circumstances import fit_ageing, fit_certainty, fit_skip_rates
from analytics.core.fitting.contest import Contest
from analytics.core.fitting.curves import fit_curves
from analytics.core.fitting.halo import with_halo
from analytics.core.fitting.overlap import discounted, shared_errors
from analytics.core.fitting.raters import fit_raters
from analytics.core.fitting.response import Pairs, first_guess, update
from analytics.core.fitting.sight import Paired
from analytics.core.fitting.structure import Predicted, Structure, fit_structure, read_each
from analytics.core.promotion import judge
from analytics.core.rows import fixed_sample, take, usable
from retrieval.core.encoding import Raters, Response
from retrieval.core.learned import Learned, rounded
from retrieval.core.model import Model
from retrieval.core.sight import Blend

# Photos that stand for the gallery when the curves are drawn.
_TYPICAL_PHOTOS = 3_000
_SEARCHES_TRIED = 400
_BLENDED_SHARE = 0.75


def fit(evidence: Evidence) -> Model:
    """A learned model, whether or not the evidence is enough to trust it. See `refit`.

    Each source is the prior for the next: the gallery, then second codings, then witnesses.
    """
    offered, evidence = evidence, usable(evidence)
    codings, searches = evidence.codings, evidence.searches
    raters, paired = fit_raters(codings, searches), Paired.of(evidence)
    structure, response, recoded, witnessed = _respond(evidence, raters, None)
    plain_reader, plain_response = structure.reader, response
    predicted = _worth_blending(evidence, paired)
    if predicted:
        structure, response, recoded, witnessed = _respond(evidence, raters, predicted)

    sample = take(structure.sample, fixed_sample(len(structure.sample.photo), _TYPICAL_PHOTOS))
    gallery = read_each(structure.reader, sample, predicted)
    curves, poor_view = fit_curves(response, witnessed if len(searches) else recoded, gallery)
    learned = Learned(
        reader=plain_reader,
        response=plain_response,
        curves=discounted(curves, structure, response, gallery),
        poor_view=poor_view,
        shared=shared_errors(response, witnessed),
        ageing=fit_ageing(evidence, response, witnessed),
        certainty=fit_certainty(searches, response, witnessed),
        skip_rate=fit_skip_rates(offered.searches),
        searches=len(offered.searches),
        codings=len(offered.codings.photo),
    )
    learned = rounded(learned)
    model = Model("learned", len(evidence.changeable), learned)
    if paired:
        blend = rounded(Blend(structure.reader, response)) if predicted else None
        model = paired.fitted_to(replace(model, sight=paired.weighed(), blend=blend))
    plain = replace(model, learned=replace(learned, shared=learned.shared[:, :0]))
    return model if learned.shared.size and _clearly_better(model, plain, evidence) else plain


def _respond(
    evidence: Evidence, raters: Raters, predicted: Predicted
) -> tuple[Structure, Response, Pairs, Pairs]:
    """The structure and the response, and the second codings and searches behind the response."""
    codings = evidence.codings
    structure = fit_structure(codings, evidence.searches, raters, predicted)
    recoded = Pairs.of_second_codings(structure.reader, codings, predicted)
    witnessed = Pairs.of_searches(structure.reader, codings, evidence.searches, predicted)
    response = with_halo(update(first_guess(structure), recoded), witnessed)
    return structure, response, recoded, witnessed


def _worth_blending(evidence: Evidence, paired: Paired | None) -> Predicted:
    """All photos share one set of curves, so most of them must have a prediction that counts."""
    codes = evidence.predicted
    if codes is None or paired is None or paired.share < _BLENDED_SHARE:
        return None
    sight = paired.weighed()
    return (lambda rows: sight.deviation(codes[rows])) if sight.earned.any() else None


def _clearly_better(challenger: Model, holder: Model, evidence: Evidence) -> bool:
    """Shared errors slow the scan, and weak ones do harm, so they must show in the ranks."""
    searches = evidence.searches[fixed_sample(len(evidence.searches), _SEARCHES_TRIED)]
    contest, rows = Contest.sampled(replace(evidence, searches=searches)), np.arange(len(searches))
    before, after = contest.ranks(holder, rows), contest.ranks(challenger, rows)
    return judge(holder=before, challenger=after, target=contest.people).won
