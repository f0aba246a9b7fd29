"""A lineup's fairness as it is stored, and in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from ledger.registry import Value


class FairnessEstimate(Value):
    """What simulated mock witnesses, who know only the description, make of a lineup.

    It holds labels alone, since it outlives the records of the people whom it is about.
    """

    suspect_share: float
    effective_size: float
    # The range that the errors of the ratings leave open, eight times in ten.
    size_low: float
    size_high: float
    members: int
    # What the suspect alone has, unless a change to all the photos hides it.
    stands_out: tuple[str, ...]
    # Of what is seen at a glance: where every filler matches the suspect, and where not.
    matched_on: tuple[str, ...]
    unlike_on: tuple[str, ...]
    not_assessed: tuple[str, ...]
    basis: tuple[str, ...]

    def lines(self) -> list[tuple[str, str]]:
        return fairness_lines(self, self.members)


def fairness_lines(stored: Value | Mapping[str, Any] | None, members: int) -> list[tuple[str, str]]:
    """Headings and texts, for this estimate or for the `Fairness` that older lineups hold."""
    if not stored:
        return []
    # A template gives the number as text.
    found, members = dict(stored), int(members)
    size = f"{found['effective_size']:.1f} of {members}"
    if "size_low" in found:
        size += f" (likely {found['size_low']:.1f} to {found['size_high']:.1f})"
    lists = {
        "The suspect stands out on": "stands_out",
        "Some fillers differ in": "unlike_on",
        "Matched on": "matched_on",
        "Not assessed": "not_assessed",
        "Judged from": "basis",
    }
    return [
        ("Effective size", size),
        ("Pick the suspect", f"{found['suspect_share']:.0%}, against {1 / members:.0%} by chance"),
        *((heading, _listed(found[key])) for heading, key in lists.items() if found.get(key)),
    ]


def _listed(labels: Sequence[str]) -> str:
    return "; ".join(labels).capitalize()
