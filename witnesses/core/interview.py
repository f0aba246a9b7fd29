"""Which question comes next, and when to offer to stop. Live sessions and studies both ask here."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mugshots.core.scale import Scale
from retrieval.core.interview import OPENING, Outlook

# Only "fixed" and "random" questions are put whatever the witness saw, so only they measure skips.
Reason = Literal["fixed", "random", "adaptive", "stood_out"]

# So that features outside the selected set keep earning unbiased evidence.
RANDOM_EVERY = 7
RANDOM_AFTER_SET = 3
# The offer to stop never comes later than this, with the opening facts counted.
MOST_QUESTIONS = 30
# A witness who skips this many in a row of one group did not see that part.
SKIPS_TO_LEAVE = 3
# How many questions a part that stood out gets before the others have their turn.
PER_PART = 3


@dataclass(frozen=True)
class Plan:
    """What is known before the first question. Features are named by key."""

    # The features in use, by their slot in an `Outlook`.
    scales: Mapping[int, Scale]
    selected: Sequence[str]
    pinned: Collection[str] = ()
    excluded: Collection[str] = ()
    # The paper's interview: the selected set, a few at random, and then the catalogue's order.
    fixed: bool = False
    seed: int = 0
    # Groups of the catalogue that the witness said stood out.
    stood_out: Sequence[str] = ()
    # Features that the witness has told in another way, such as age in years.
    settled: Collection[str] = ()
    # How many questions the opening put: sex, age, height and build make four.
    facts: int = 0


@dataclass(frozen=True)
class Turn:
    """A feature that was answered or skipped. Any other `why` than a `Reason` was not asked."""

    feature: str
    why: str
    value: int | None
    enough: bool = False


@dataclass(frozen=True)
class Choice:
    feature: str
    why: Reason
    # Offer to stop, with this question there for a witness who would go on.
    enough: bool
    # About how many questions come before that offer, this one included. 0 once it is made.
    left: int


def choose(plan: Plan, turns: Sequence[Turn], look: Callable[[], Outlook]) -> Choice | None:
    """The next question, or None if no sensible one is left. `look` scans the gallery."""
    return _Interview(plan, turns, look).choose()


class _Interview:
    def __init__(self, plan: Plan, turns: Sequence[Turn], look: Callable[[], Outlook]) -> None:
        self.plan, self.turns, self.look = plan, turns, look
        self.scales = {scale.key: scale for scale in plan.scales.values()}
        self.asked = [t for t in turns if t.why in ("fixed", "random", "adaptive", "stood_out")]
        done = {turn.feature for turn in turns}.union(plan.settled)
        self.open = [key for key in self.scales if key not in done]
        self.wanted = [key for key in self.open if key not in plan.excluded] or self.open
        self.offered = any(turn.enough for turn in turns)

    def choose(self) -> Choice | None:
        if not self.open:
            return None
        plan = self.plan
        opening = plan.selected[: None if plan.fixed else max(OPENING, len(plan.pinned))]
        first = [key for key in opening if key in self.open]
        outside = [key for key in self.wanted if key not in plan.selected]
        beyond = sum(turn.feature not in opening for turn in self.asked)
        lot = random.Random(plan.seed + len(self.turns))
        if plan.fixed:
            extra = min(max(RANDOM_AFTER_SET - beyond, 0), len(outside))
            left = 0 if self.offered else len(first) + extra
            if first:
                return Choice(first[0], "fixed", not left, left)
            if extra:
                return Choice(lot.choice(outside), "random", not left, left)
            return Choice(self.wanted[0], "fixed", True, 0)
        left = max(self._left(), 0 if self.offered else len(first))
        given = Counter(self.scales[turn.feature].group for turn in self.asked)
        parts = {part for part in plan.stood_out if given[part] < PER_PART}
        if marked := [key for key in self.wanted if self.scales[key].group in parts]:
            return Choice(max(marked, key=self.gain.__getitem__), "stood_out", not left, left)
        if first:
            return Choice(first[0], "fixed", not left, left)
        if outside and (beyond + 1) % RANDOM_EVERY == 0:
            return Choice(lot.choice(outside), "random", not left, left)
        return Choice(max(self.wanted, key=self.gain.__getitem__), "adaptive", not left, left)

    @cached_property
    def gain(self) -> dict[str, float]:
        bits = self.look().bits
        return {scale.key: bits[slot] for slot, scale in self.plan.scales.items()}

    def _left(self) -> int:
        useful = sum(self.gain[key] > 0.05 for key in self.wanted)
        return 0 if self.offered else max(min(useful, 18 - self.plan.facts - len(self.asked)), 0)
