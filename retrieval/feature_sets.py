"""Selected sets in words, and what going back to an earlier one would put in force."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import models

from accounts.models import Department
from mugshots.models import Catalogue
from mugshots.queries import current_catalogue
from retrieval import queries
from retrieval.models import FeatureSet, RankingState


class Conflicts(models.TextChoices):
    """What to do when an earlier set no longer fits."""

    LIFT = "lift", "Lift the pins and exclusions that stand in its way"
    ADAPT = "adapt", "Keep the pins and exclusions, and change the set to fit"


@dataclass(frozen=True)
class Restoration:
    pinned: tuple[str, ...]
    excluded: tuple[str, ...]
    features: list[str]
    # From the earlier set. Empty if it comes back whole.
    changes: str


def restoration(department: Department, earlier: FeatureSet, *, lift: bool) -> Restoration:
    """Lifting cannot bring back a retired feature, nor an earlier size of set."""
    catalogue, state = current_catalogue(department.id), queries.ranking_state(department.id)
    if lift:
        state = RankingState(
            pinned=[key for key in state.pinned if key in earlier.features],
            excluded=[key for key in state.excluded if key not in earlier.features],
        )
    features = queries.constrained(earlier.features, catalogue, state, department.set_size)
    changes = difference(catalogue, earlier.features, features)
    return Restoration(tuple(state.pinned), tuple(state.excluded), features, changes)


def labelled(catalogue: Catalogue, keys: Iterable[str]) -> str:
    return ", ".join(catalogue.entries[key].label for key in keys)


def difference(catalogue: Catalogue, before: Sequence[str], after: Sequence[str]) -> str:
    """Such as "without Nose and with Chin". Empty if only the order differs."""
    moved = {
        "without": [key for key in before if key not in after],
        "with": [key for key in after if key not in before],
    }
    return " and ".join(f"{how} {labelled(catalogue, keys)}" for how, keys in moved.items() if keys)
