"""Scoring the rankers on a study, by the code that the nightly run and live searches use."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from analytics.core.fitting import refit
from analytics.core.fitting.contest import gallery_of, query_of
from analytics.core.fitting.rows import usable
from analytics.core.selection import DEFAULT_K, score_methods, select_by_model
from analytics.core.selection_methods import rank_score as score
from analytics.core.study import Study
from retrieval.core.gallery import Gallery
from retrieval.core.interview import OPENING
from retrieval.core.model import Model
from retrieval.core.records import Filters, Query

__all__ = ["evaluate", "interview", "score"]


def evaluate(
    study: Study,
    *,
    train: int | None = None,
    select: int | None = None,
    questions: int | None = None,
) -> dict[str, Any]:
    """Fit on the codings and the first `train` training searches, and score the test searches.

    "learned" is the model that a nightly run would leave in force: the paper's ranker, unless
    the candidate won its trial. Searches for an uncoded target are counted but not scored.
    """
    if questions is not None and questions < 1:
        raise ValueError("An interview needs at least one question.")
    evidence = study.evidence(train)
    test = usable(replace(evidence, searches=study.test)).searches
    if not len(test):
        raise ValueError("The study has no test search with a coded target to score.")
    targets = study.photos.person[test.target]
    queries = [query_of(test, row) for row in range(len(test))]

    def score_of(gallery: Gallery, queries: Sequence[Query]) -> dict[str, float]:
        # With no answer at all, everyone is tied.
        middle = (gallery.coverage(Filters()).remaining + 1) / 2
        ranks = [
            gallery.rank_of(query, target) if query.answers.any() else middle
            for query, target in zip(queries, targets, strict=True)
        ]
        return score(np.array(ranks, dtype=np.float64))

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
        "rankers": {name: score_of(gallery, queries) for name, gallery in galleries.items()},
        "promotion": {"won": outcome.trial.won, **vars(outcome.trial), **outcome.basis},
    }
    if select is not None:
        result["selection"] = score_methods(evidence, test, select)
    if questions is not None:
        gallery, selected = galleries["learned"], select_by_model(evidence, DEFAULT_K)
        heard = [interview(gallery, query, selected, questions) for query in queries]
        result["interview"] = score_of(gallery, heard)
    return result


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
