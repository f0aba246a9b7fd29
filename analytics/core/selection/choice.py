"""The nightly decision: which features witnesses are asked first."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypedDict

import numpy as np

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence
from analytics.core.figures import MIN_OBSERVATIONS, Figure, mean_figure, too_few
from analytics.core.promotion import MIN_TARGETS, Trial
from analytics.core.selection.methods import fit_methods
from analytics.core.selection.model import Rules
from analytics.core.selection.ranks import SubsetRanker
from analytics.core.selection.search import RivalPairs, random_sets
from analytics.core.selection.trial import FOLDS, FoldSets, HeldOut

IN_FORCE = "in_force"
METHOD_NAMES = {
    "model": "the model method's set",
    "hill_climb": "the hill-climber's set",
    "hybrid": "the hybrid method's set",
    "random_best": "the best of 100 random sets",
}
# People who stand in for a larger gallery. Ranks are scaled up to its size.
RIVALS = 2048


class MethodData(TypedDict):
    features: list[int] | None  # None for the random baseline, which is many sets
    mean_rank: Figure  # held out, on the answers as they were given; n counts targets
    asked: float | None  # share of the set's questions that those witnesses were asked


@dataclass(frozen=True)
class SetChoice:
    features: tuple[int, ...]  # in asking order
    method: str  # a key of METHOD_NAMES, or IN_FORCE when nothing changes
    reason: str
    targets: int
    methods: dict[str, MethodData]
    trials: dict[tuple[str, str], Trial]  # by holder and challenger

    def to_data(self) -> dict[str, Any]:
        trials = [
            {"holder": holder, "challenger": challenger, **asdict(trial), "won": trial.won}
            for (holder, challenger), trial in self.trials.items()
        ]
        # Through JSON, so that it equals what is read back: tuples become lists.
        return json.loads(json.dumps(vars(self) | {"trials": trials}))


def choose_set(
    evidence: Evidence,
    *,
    k: int,
    in_force: tuple[int, ...] | None,
    pinned: Sequence[int] = (),
    excluded: Sequence[int] = (),
) -> SetChoice:
    """The model method's set, unless another method beats it on held-out targets.

    That challenger replaces a set in force only by beating it too, or if the set breaks the rules.
    """
    gallery = CodedGallery.of(evidence)
    rules = Rules.of(gallery.features, k, pinned, excluded)
    comparison = _Comparison(gallery, evidence, rules)
    if in_force is not None:
        comparison.enter(IN_FORCE, tuple(map(int, in_force)))
    method, reason = comparison.decide(lawful=in_force is not None and rules.allow(in_force))
    return SetChoice(
        features=comparison.sets[method],
        method=method,
        reason=reason[0].upper() + reason[1:],
        targets=comparison.targets,
        methods=comparison.results(),
        trials=comparison.trials,
    )


class _Comparison:
    """Each method's set from all the evidence, and its sets with each fold held out."""

    def __init__(self, gallery: CodedGallery, evidence: Evidence, rules: Rules) -> None:
        self._rules, self._features = rules, gallery.features
        ranker = SubsetRanker(gallery, RIVALS)
        self._held_out = HeldOut(ranker, gallery.independent(evidence.searches))
        searches, fold = self._held_out.searches, self._held_out.fold
        self.targets = len(np.unique(self._held_out.people))
        self.trials: dict[tuple[str, str], Trial] = {}
        # Answers are borrowed within a fold, so no held-out answer reaches a climber this way.
        filled = self._held_out.borrowing(~searches.asked, np.random.default_rng(1))
        pairs = RivalPairs.of(ranker, filled)
        self.sets = fit_methods(gallery, searches, pairs, rules)
        fitted = [
            fit_methods(gallery, searches[fold != out], pairs.among(fold != out), rules)
            for out in range(FOLDS if self.targets >= MIN_OBSERVATIONS else 0)
        ]
        self._fold_sets: dict[str, FoldSets] = {
            method: [sets[method] for sets in fitted] for method in self.sets
        }

    def enter(self, name: str, features: tuple[int, ...]) -> None:
        self.sets[name] = features
        self._fold_sets[name] = [[f for f in features if 0 <= f < self._features]] * FOLDS

    def decide(self, *, lawful: bool) -> tuple[str, str]:
        """The winning method and the reason. `lawful` says that the set in force may stay."""
        best = self._best_method()
        name = METHOD_NAMES[best]
        if IN_FORCE not in self.sets:
            return best, f"no set had been chosen before, so {name} is used."
        if not lawful:
            return best, (
                f"{name} replaces the set in force, which no longer fits the size, "
                "pins and exclusions."
            )
        if set(self.sets[best]) == set(self.sets[IN_FORCE]):
            return IN_FORCE, f"the set in force stays, because it is still {name}."
        if self.targets < MIN_TARGETS:
            return IN_FORCE, (
                f"the set in force stays, because a change needs {MIN_TARGETS} known targets "
                f"and the evidence has {self.targets}."
            )
        trial = self._try(holder=IN_FORCE, challenger=best)
        result = (
            f"on {trial.targets} held-out targets (mean rank {trial.challenger_mean_rank:.1f} "
            f"against {trial.holder_mean_rank:.1f})."
        )
        if trial.won:
            return best, f"{name} beat the set in force {result}"
        return IN_FORCE, f"the set in force stays, because {name} was not clearly better {result}"

    def _best_method(self) -> str:
        if self.targets < MIN_TARGETS:
            return "model"
        gains = {"model": 0.0}
        for method in ("hybrid", "hill_climb", "random_best"):
            trial = self._try(holder="model", challenger=method)
            if trial.won and trial.gain_interval:
                gains[method] = trial.gain_interval[0]
        return max(gains, key=gains.__getitem__)

    def _try(self, *, holder: str, challenger: str) -> Trial:
        self.trials[holder, challenger] = self._held_out.trial(
            holder=self._fold_sets[holder], challenger=self._fold_sets[challenger]
        )
        return self.trials[holder, challenger]

    def results(self) -> dict[str, MethodData]:
        table = {
            method: self._result(list(features), [self._fold_sets[method]])
            for method, features in self.sets.items()
        }
        baseline = [[features] * FOLDS for features in random_sets(self._rules)]
        return table | {"random_mean": self._result(None, baseline)}

    def _result(self, features: list[int] | None, entries: Sequence[FoldSets]) -> MethodData:
        if self.targets < MIN_OBSERVATIONS:
            missing = too_few(self.targets, "known targets")
            return {"features": features, "mean_rank": missing, "asked": None}
        held_out = self._held_out
        ranks = np.mean([held_out.ranks(sets) for sets in entries], axis=0)
        members = sum(held_out.members(sets).astype(np.int64) for sets in entries)
        asked = np.sum(members * held_out.searches.asked) / max(np.sum(members), 1)
        by_target = np.bincount(held_out.people, ranks) / np.bincount(held_out.people)
        return {
            "features": features,
            "mean_rank": mean_figure(by_target, "known targets", least=1),
            "asked": round(float(asked), 3),
        }
