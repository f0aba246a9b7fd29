"""A fair held-out trial of two feature sets, although witnesses were not asked all of both.

Live witnesses mostly answer the set in force. Scored as they stand, their descriptions would
make any other set look blank. So an answer that was never asked for is borrowed from another
held-out witness, and the interval is widened by how much the borrowing matters. This is multiple
hot-deck imputation (Rubin, 1987).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from analytics.core.evidence import Searches
from analytics.core.information import SYMBOLS, cross_tables
from analytics.core.promotion import Trial, folds_by_target, judge
from analytics.core.rows import renumbered
from analytics.core.selection.ranks import SubsetRanker
from mugshots.core.scale import BLANK

FOLDS = 5
_BORROWINGS = 10
# A lender's weight by how far its target's level is from the borrower's: the nearest prevail.
_NEARNESS = 1e-3 ** np.abs(np.subtract.outer(np.arange(SYMBOLS), np.arange(SYMBOLS)))
# Where the coder could not see the feature, any lender is as good as another.
_NEARNESS[BLANK] = 1

# One set for each fold, chosen without that fold's searches.
FoldSets = Sequence[Sequence[int]]


class HeldOut:
    """Searches for known targets, dealt into folds by target."""

    def __init__(self, ranker: SubsetRanker, searches: Searches) -> None:
        self._ranker = ranker
        self.searches = replace(searches, asked=searches.asked | (searches.answers != BLANK))
        # Numbered by first appearance, so that not even rounding depends on people's keys.
        self.people = renumbered(ranker.gallery.target_people(searches))
        self.fold = folds_by_target(self.people, FOLDS)

    def ranks(self, sets: FoldSets, searches: Searches | None = None) -> NDArray[np.float64]:
        """Each search's rank with its own fold's set, shape (S,)."""
        searches = self.searches if searches is None else searches
        ranks = np.empty(len(searches))
        for fold, features in enumerate(sets):
            ranks[self.fold == fold] = self._ranker.ranks(searches[self.fold == fold], features)
        return ranks

    def members(self, sets: FoldSets) -> NDArray[np.bool_]:
        """Whether each feature is in the set of each search's fold, shape (S, F)."""
        every = np.arange(self._ranker.gallery.features)
        return np.array([np.isin(every, features) for features in sets])[self.fold]

    def borrowing(self, cells: NDArray[np.bool_], rng: np.random.Generator) -> Searches:
        """The searches with the marked cells, shape (S, F), replaced by borrowed answers.

        A lender is a search of the same fold that was asked the question about a target coded
        alike. Its skip is borrowed like any answer, and with no lender the cell is blank.
        Lenders are reweighted on each call (a Bayesian bootstrap), so that a few lucky ones
        show as spread between calls.
        """
        searches, answers = self.searches, self.searches.answers.copy()
        levels = self._ranker.gallery.target_levels(searches)
        for fold in range(FOLDS):
            inside = (self.fold == fold)[:, None]
            lenders = cross_tables(levels, searches.answers, searches.asked & inside)
            weights = (_NEARNESS @ rng.gamma(lenders)).cumsum(axis=2)
            row, feature = np.nonzero(cells & inside)
            ladder = weights[feature, levels[row, feature]]
            answers[row, feature] = (ladder < rng.random((len(row), 1)) * ladder[:, -1:]).sum(1)
        return replace(searches, answers=answers)

    def trial(self, *, holder: FoldSets, challenger: FoldSets) -> Trial:
        """`promotion.judge` on held-out ranks. Where both sets were asked, nothing is borrowed."""
        held, challenged = self.members(holder), self.members(challenger)
        unasked = (held | challenged) & ~self.searches.asked
        # Borrowed answers err independently and real ones together, which would flatter the set
        # that borrows more. So where the sets differ, both borrow or neither does.
        differing = held ^ challenged
        cells = unasked | (differing & (differing & unasked).any(axis=1, keepdims=True))
        rng = np.random.default_rng(0)
        trials = []
        for _ in range(_BORROWINGS if cells.any() else 1):
            searches = self.borrowing(cells, rng)
            before, after = self.ranks(holder, searches), self.ranks(challenger, searches)
            trials.append(judge(holder=before, challenger=after, target=self.people))
        return _pooled(trials, instability=max(map(_instability, (holder, challenger))))


def _instability(sets: FoldSets) -> float:
    """The share of a method's set that is not chosen in every fold."""
    always = set(sets[0]).intersection(*sets)
    return 1 - len(always) / len(sets[0]) if len(sets[0]) else 0


def _pooled(trials: list[Trial], *, instability: float) -> Trial:
    """margin² = (1 + instability) mean margin² + t² (1 + 1/m) variance of gain between m trials.

    The second term is Rubin's rule. The first allows for each fold both judging and training
    the others, which about doubles the variance for a method that follows the noise.
    """
    if (len(trials) == 1 and not instability) or trials[0].gain_interval is None:
        return trials[0]
    low, high = np.array([trial.gain_interval for trial in trials]).T
    gain, count = (low + high) / 2, len(trials)
    margin = np.sqrt((1 + instability) * (((high - low) / 2) ** 2).mean())
    if count > 1:
        spread = stats.t.ppf(0.975, count - 1) * np.sqrt(1 + 1 / count) * gain.std(ddof=1)
        margin = np.hypot(margin, spread)
    before, after = np.array([(t.holder_mean_rank, t.challenger_mean_rank) for t in trials]).T
    return Trial(
        targets=trials[0].targets,
        holder_mean_rank=float(before.mean()),
        challenger_mean_rank=float(after.mean()),
        gain_interval=(float(gain.mean() - margin), float(gain.mean() + margin)),
    )
