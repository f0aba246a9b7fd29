"""One fit of the learned ranker."""

from dataclasses import replace

import numpy as np

from analytics.core.coded_gallery import fixed_sample
from analytics.core.evidence import Evidence
from analytics.core.fitting.circumstances import fit_ageing, fit_certainty, fit_skip_rates
from analytics.core.fitting.contest import Contest
from analytics.core.fitting.curves import fit_curves
from analytics.core.fitting.overlap import discounted, shared_errors
from analytics.core.fitting.raters import fit_raters
from analytics.core.fitting.response import Pairs, first_guess, update
from analytics.core.fitting.rows import take, usable
from analytics.core.fitting.structure import fit_structure
from analytics.core.promotion import judge
from retrieval.core.learned import Learned
from retrieval.core.model import Model

# Photos that stand for the gallery when the curves are drawn.
_TYPICAL_PHOTOS = 3_000
_SEARCHES_TRIED = 400


def fit(evidence: Evidence) -> Model:
    """A learned model, whether or not the evidence is enough to trust it. See `refit`.

    Each source is the prior for the next: the gallery, then second codings, then witnesses.
    """
    offered, evidence = evidence, usable(evidence)
    codings, searches = evidence.codings, evidence.searches
    structure = fit_structure(codings, fit_raters(codings, searches))
    reader = structure.reader
    recoded = Pairs.of_second_codings(reader, codings)
    witnessed = Pairs.of_searches(reader, codings, searches)
    response = update(update(first_guess(structure), recoded), witnessed)

    sample = take(structure.sample, fixed_sample(len(structure.sample.photo), _TYPICAL_PHOTOS))
    count = len(sample.photo)
    gallery = reader.read(replace(sample, photo=np.arange(count)), count)
    curves = fit_curves(response, witnessed if len(searches) else recoded, gallery)
    learned = Learned(
        reader=reader,
        response=response,
        curves=discounted(curves, structure, response, gallery),
        shared=shared_errors(response, witnessed),
        ageing=fit_ageing(evidence, response, witnessed),
        certainty=fit_certainty(searches, response, witnessed),
        skip_rate=fit_skip_rates(offered.searches),
        searches=len(offered.searches),
        codings=len(offered.codings.photo),
    ).rounded()
    full, plain = (
        Model("learned", len(evidence.changeable), replace(learned, shared=shared))
        for shared in (learned.shared, learned.shared[:, :0])
    )
    return full if learned.shared.size and _clearly_better(full, plain, evidence) else plain


def _clearly_better(challenger: Model, holder: Model, evidence: Evidence) -> bool:
    """Shared errors slow the scan, and weak ones do harm, so they must show in the ranks."""
    searches = evidence.searches[fixed_sample(len(evidence.searches), _SEARCHES_TRIED)]
    contest, rows = Contest.sampled(replace(evidence, searches=searches)), np.arange(len(searches))
    before, after = contest.ranks(holder, rows), contest.ranks(challenger, rows)
    return judge(holder=before, challenger=after, target=contest.people).won
