"""Scoring the rankers on a study, by the code that the nightly run and live searches use."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, Searches
from analytics.core.fitting import refit
from analytics.core.fitting.holdout import gallery_of, query_of
from analytics.core.fitting.predictions import extend_to_uncoded
from analytics.core.rows import usable
from analytics.core.score import score
from analytics.core.selection import DEFAULT_K, score_methods, select_by_model
from analytics.core.studies.study import Study
from photo_model.core.regression import Embeddings, predict_gallery
from retrieval.core.gallery import Gallery
from retrieval.core.interview import OPENING
from retrieval.core.model import Model
from retrieval.core.records import Filters, Query


def evaluate(
    study: Study,
    *,
    train: int | None = None,
    select: int | None = None,
    questions: int | None = None,
    embeddings: Embeddings | None = None,
) -> dict[str, Any]:
    """Fit on the codings and the first `train` training searches, and score the test searches.

    "learned" is the model that a nightly run would leave in force: the paper's ranker, unless
    the candidate won its trial. Searches for an uncoded target are counted but not scored,
    except by "learned_with_photos", which `embeddings` adds.
    """
    if questions is not None and questions < 1:
        raise ValueError("An interview needs at least one question.")
    evidence = study.evidence(train)
    test = usable(replace(evidence, searches=study.test)).searches
    if not len(test):
        raise ValueError("The study has no test search with a coded target to score.")
    features = len(study.scales)
    outcome = refit(evidence, in_force=Model.euclidean(features))
    models = {
        "euclidean": Model.euclidean(features),
        "matches": Model.matches(features),
        "learned": outcome.model,
    }
    galleries = {
        name: gallery_of(each, study.photos, study.codings) for name, each in models.items()
    }
    result: dict[str, Any] = {
        "photos": len(study.photo_names),
        "searches": len(test),
        "unscored": len(study.test) - len(test),
        "rankers": {
            name: score(_ranks(gallery, study, test)) for name, gallery in galleries.items()
        },
        "promotion": {"won": outcome.trial.won, **vars(outcome.trial), **outcome.basis},
    }
    if select is not None:
        result["selection"] = score_methods(evidence, test, select)
    if questions is not None:
        gallery, selected = galleries["learned"], select_by_model(evidence, DEFAULT_K)
        queries = (query_of(test, row) for row in range(len(test)))
        heard = [interview(gallery, query, selected, questions) for query in queries]
        answers = np.array([query.answers for query in heard])
        result["interview"] = score(_ranks(gallery, study, replace(test, answers=answers)))
    if embeddings is not None:
        result["rankers"]["learned_with_photos"], result["photo_model"] = _with_photos(
            study, evidence, embeddings
        )
    return result


def _ranks(gallery: Gallery, study: Study, searches: Searches) -> NDArray[np.float64]:
    """With no answer everyone is tied, and those who cannot be ranked are tied for last."""
    ranked = gallery.coverage(Filters()).remaining
    last = (ranked + 1 + len(study.photo_names)) / 2
    return np.array(
        [
            (gallery.rank_of(query_of(searches, row), target) or last)
            if searches.answers[row].any()
            else (ranked + 1) / 2
            for row, target in enumerate(study.photos.person[searches.target])
        ],
        dtype=np.float64,
    )


def _with_photos(
    study: Study, evidence: Evidence, embeddings: Embeddings
) -> tuple[dict[str, float], dict[str, Any]]:
    """The score over the whole gallery, after the photo worker's turn and then a nightly run."""
    predicted, fit = predict_gallery(evidence, embeddings)
    evidence = replace(evidence, predicted=predicted)
    extended, _ = extend_to_uncoded(Model.euclidean(len(study.scales)), evidence)
    outcome = refit(evidence, in_force=extended)
    gallery = gallery_of(outcome.model, study.photos, study.codings, predicted)
    ranks = _ranks(gallery, study, study.test)
    coded = np.isin(study.test.target, study.codings.photo)
    found = fit.agreement
    return score(ranks), {
        "searches": len(ranks),
        "promoted": outcome.trial.won,
        "coded_targets": score(ranks[coded]),
        "uncoded_targets": None if coded.all() else score(ranks[~coded]),
        "agreement": {
            scale.key: {"correlation": found.correlation[slot], "earned": found.earned[slot]}
            for slot, scale in enumerate(study.scales)
        },
    }


def interview(gallery: Gallery, witness: Query, selected: Sequence[int], questions: int) -> Query:
    """What is known after so many questions to a witness who would answer as in `witness`."""
    known = replace(witness, answers=np.zeros_like(witness.answers))
    unasked = np.ones(len(witness.answers), dtype=np.bool_)
    opening = list(selected[:OPENING])
    for _ in range(questions):
        if opening:
            feature = opening.pop(0)
        elif suggestion := gallery.next_question(known, unasked):
            feature = suggestion.feature
        else:
            break
        unasked[feature] = False
        known.answers[feature] = witness.answers[feature]
    return known
