"""What is proposed to a witness, and what is left when they have said one thing twice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from witnesses.core.statements.modifiers import MIDDLE

# Two ages or heights that are no further apart than this are the ends of one range.
_NEAR = 10


@dataclass(frozen=True)
class Proposal:
    """`fact` is "answer", "sex", "age", "height_cm" or "mark"."""

    fact: str
    # An answer's feature, or a mark's kind.
    key: str
    # A level, a sex, the two ends of a range, or a mark's place.
    value: int | str | tuple[int, int]
    # Where in the statement it was said.
    start: int
    end: int


def summary(proposals: Sequence[Proposal]) -> dict[str, Any]:
    """The values alone, with None for what was not said."""
    facts = {each.fact: each.value for each in proposals}
    return {
        "answers": {each.key: each.value for each in proposals if each.fact == "answer"},
        **{fact: facts.get(fact) for fact in ("sex", "age", "height_cm")},
    }


def settled(proposals: Iterable[Proposal], corrections: Sequence[int]) -> list[Proposal]:
    """One for each fact, in the order said. `corrections` are the places of words like "I mean"."""
    said: dict[tuple[object, ...], list[Proposal]] = defaultdict(list)
    for each in proposals:
        said[each.fact, each.key, each.value if each.fact == "mark" else ""].append(each)
    chosen = (_one_of(each, corrections) for each in said.values())
    return sorted(filter(None, chosen), key=lambda each: each.start)


def _one_of(said: Sequence[Proposal], corrections: Sequence[int]) -> Proposal | None:
    last = said[-1]
    if any(said[0].start < place < last.end for place in corrections):
        return last
    if levels := [each.value for each in said if isinstance(each.value, int)]:
        # The later of two close values is the more exact, as in "short, buzzed really".
        one_sided = min(levels) >= MIDDLE or max(levels) - min(levels) <= 1
        return last if one_sided else None
    if ranges := [each.value for each in said if isinstance(each.value, tuple)]:
        lows, highs = zip(*ranges, strict=True)
        if max(lows) <= min(highs):
            return min(said, key=_width)
        if max(lows) - min(highs) <= _NEAR:
            return replace(said[0], value=(min(lows), max(highs)), end=last.end)
    return said[0]


def _width(proposal: Proposal) -> int:
    return proposal.value[1] - proposal.value[0] if isinstance(proposal.value, tuple) else 0
