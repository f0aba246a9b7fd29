"""The paper's methods of selection side by side, as in its Table 2."""

from dataclasses import replace

import numpy as np

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence, Searches
from analytics.core.score import score
from analytics.core.selection.model import Rules, feature_merit, greedy_set
from analytics.core.selection.ranks import SubsetRanker
from analytics.core.selection.search import RivalPairs, best_random_set, hill_climb, random_sets


def fit_methods(
    gallery: CodedGallery, searches: Searches, pairs: RivalPairs, rules: Rules
) -> dict[str, tuple[int, ...]]:
    """Each method's set in asking order, from training searches and their pairs.

    With no searches there is nothing to climb, so both climbers give the model's set, and the
    best random set is merely the first.
    """
    merit = feature_merit(gallery, searches)
    model = greedy_set(gallery, merit, rules)
    found = {
        "model": model,
        "hill_climb": hill_climb(pairs, rules) if len(searches) else model,
        "hybrid": hill_climb(pairs, rules, seed=model),
        "random_best": best_random_set(pairs, rules),
    }
    return {
        method: greedy_set(gallery, merit, replace(rules, free=tuple(sorted(features))))
        for method, features in found.items()
    }


def score_methods(evidence: Evidence, test: Searches, k: int) -> dict[str, dict[str, float]]:
    """Fit each method on the evidence, and score its k features on `test` over the whole gallery.

    `random_mean` averages each figure over the hundred random sets.
    """
    gallery = CodedGallery.of(evidence)
    rules = Rules.of(gallery.features, k)
    train, test = gallery.independent(evidence.searches), gallery.holding(test)
    if not len(test):
        raise ValueError("There is no test search with a coded target to score the sets on.")
    ranker = SubsetRanker(gallery)
    sets = fit_methods(gallery, train, RivalPairs.of(ranker, train), rules)
    scores = {method: score(ranker.ranks(test, found)) for method, found in sets.items()}
    baseline = [score(ranker.ranks(test, features)) for features in random_sets(rules)]
    scores["random_mean"] = {
        name: float(np.mean([each[name] for each in baseline])) for name in baseline[0]
    }
    return scores
