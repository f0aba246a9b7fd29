"""Which question comes next, and when to offer to stop. Live sessions and studies both ask here."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from mugshots.core.scale import Scale
from retrieval.core.interview import Outlook
from witnesses.core.interview_length import MOST_QUESTIONS, questions_worth_asking

# Only "fixed" and "random" questions are put whatever the witness saw, so only they measure skips.
Reason = Literal["fixed", "random", "adaptive", "stood_out"]

# How many of the selected set every witness is asked.
OPENING = 2
# So that features outside the selected set keep earning unbiased evidence.
RANDOM_EVERY = 7
RANDOM_AFTER_SET = 3
# A witness who skips this many questions of one group did not see that part.
SKIPS_TO_LEAVE = 3
# The parts that stood out get this many questions each, or share the second number if many did.
PER_PART, FOR_ALL_PARTS = 3, 8
# Features of the default catalogue that are left to the last when the person is a woman.
_SELDOM_IN_WOMEN = ("moustache", "beard", "sideburns", "hair_recession", "crown_baldness")
# Guesses at how often a question is answered, until a department has learned its own rates.
_SALIENT_RATE, _OTHER_RATE = 0.95, 0.7
# How many questions the usual rates are worth beside this witness's, and theirs beside a group's.
_WITNESS_PRIOR, _GROUP_PRIOR = 4, 3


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
    # How many opening facts, such as sex and age, were asked for and are not among the turns.
    facts: int = 0
    woman: bool = False


@dataclass(frozen=True)
class Turn:
    """A feature that was answered or skipped. It was asked only if `why` is a `Reason`."""

    feature: str
    why: str
    value: int | None
    enough: bool = False


@dataclass(frozen=True)
class Choice:
    feature: str
    why: Reason
    # About how many questions come before the offer to stop, this one included.
    left: int

    @property
    def enough(self) -> bool:
        """Offer to stop. The question is then for a witness who would rather go on."""
        return not self.left


def choose(plan: Plan, turns: Sequence[Turn], look: Callable[[], Outlook]) -> Choice | None:
    """The next question, or None if no sensible one is left. `look` scans the gallery, once."""
    interview = _Interview(plan, turns)
    if not interview.open:
        return None
    return interview.in_fixed_order() if plan.fixed else interview.adaptively(look())


class _Interview:
    def __init__(self, plan: Plan, turns: Sequence[Turn]) -> None:
        self.plan = plan
        self.group = {scale.key: scale.group for scale in plan.scales.values()}
        reasons = get_args(Reason)
        self.asked = [turn for turn in turns if turn.why in reasons and turn.feature in self.group]
        self.offered = any(turn.enough for turn in turns)
        self.lot = random.Random(plan.seed + len(turns))
        answers = {turn.feature: turn.value for turn in turns}
        self.open = [
            scale.key
            for scale in plan.scales.values()
            if scale.key not in answers
            and scale.key not in plan.settled
            and not scale.is_senseless(answers)
        ]
        last = {*plan.excluded, *(_SELDOM_IN_WOMEN if plan.woman else ())}
        self.wanted = [key for key in self.open if key not in last] or self.open

    def in_fixed_order(self) -> Choice:
        first = [key for key in self.plan.selected if key in self.open]
        outside = [key for key in self.wanted if key not in self.plan.selected]
        drawn = sum(turn.why == "random" for turn in self.asked)
        to_draw = min(max(RANDOM_AFTER_SET - drawn, 0), len(outside))
        left = 0 if self.offered else len(first) + to_draw
        if first:
            return Choice(first[0], "fixed", left)
        if to_draw:
            return Choice(self.lot.choice(outside), "random", left)
        return Choice(self.wanted[0], "fixed", left)

    def adaptively(self, outlook: Outlook) -> Choice:
        plan, gain, unseen = self.plan, self._gains(outlook), self._groups_unseen()
        seen = [key for key in self.wanted if self.group[key] not in unseen]
        best = sorted(seen or self.wanted, key=gain.__getitem__, reverse=True)
        opening = plan.selected[: max(OPENING, len(plan.pinned))]
        first = [key for key in opening if key in seen or (key in plan.pinned and key in self.open)]
        marked = self._of_parts_that_stood_out([*first, *(best if seen else ())])
        owed = list(dict.fromkeys(marked + first))

        count = plan.facts + len(self.asked)
        worth = questions_worth_asking([gain[key] for key in best if seen], outlook, count)
        left = 0 if self.offered else max(min(max(worth, len(owed)), MOST_QUESTIONS - count), 0)

        if owed:
            # Everyone is asked the opening, so it measures skips even when it is brought forward.
            return Choice(owed[0], "fixed" if owed[0] in first else "stood_out", left)
        outside = [key for key in seen if key not in plan.selected]
        chosen = sum(turn.why in ("adaptive", "random") for turn in self.asked)
        if outside and (chosen + 1) % RANDOM_EVERY == 0:
            return Choice(self.lot.choice(outside), "random", left)
        return Choice(best[0], "adaptive", left)

    def _groups_unseen(self) -> set[str]:
        skips = Counter(self.group[turn.feature] for turn in self.asked if not turn.value)
        return {group for group, count in skips.items() if group and count >= SKIPS_TO_LEAVE}

    def _of_parts_that_stood_out(self, candidates: Sequence[str]) -> list[str]:
        """The first of the candidates for each part, up to its share, and part by part."""
        parts = dict.fromkeys(self.plan.stood_out)
        put = Counter(self.group[turn.feature] for turn in self.asked)
        marked = []
        for part in parts:
            share = min(max(FOR_ALL_PARTS // len(parts), 1), PER_PART)
            own = [key for key in dict.fromkeys(candidates) if self.group[key] == part]
            marked += own[: max(share - put[part], 0)]
        return marked

    def _gains(self, outlook: Outlook) -> dict[str, float]:
        """Each answer's bits, times the chance that this witness can give it.

        That is the usual rate, scaled by answers given over answers expected in the feature's
        group. The ratio is shrunk towards the witness's overall one, and that towards 1.
        """
        scales, learned = self.plan.scales, outlook.answer_rates
        rate = {
            scale.key: learned[slot] if learned else _SALIENT_RATE if scale.salient else _OTHER_RATE
            for slot, scale in scales.items()
        }

        def ratio(turns: list[Turn], prior: float, weight: float) -> float:
            given = sum(bool(turn.value) for turn in turns)
            return (given + prior * weight) / (sum(rate[turn.feature] for turn in turns) + weight)

        overall = ratio(self.asked, 1, _WITNESS_PRIOR)
        saw = {
            group: ratio(
                [t for t in self.asked if self.group[t.feature] == group], overall, _GROUP_PRIOR
            )
            for group in set(self.group.values())
        }
        return {
            scale.key: outlook.bits[slot] * min(rate[scale.key] * saw[scale.group], 1)
            for slot, scale in scales.items()
        }
