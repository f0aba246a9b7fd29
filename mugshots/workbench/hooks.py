"""What the workbench needs from higher apps. Each adds to these lists in its `coding_hooks`."""

from collections.abc import Callable, Iterable, Sequence
from uuid import UUID

from django.utils.module_loading import autodiscover_modules

from accounts.acts import Act
from accounts.models import Department

# The features that witnesses are asked first, which make up the quick first pass.
SELECTED: list[Callable[[Department], Sequence[str]]] = []
# How many people a search may show, and how many of those it can rank.
REACH: list[Callable[[Act], tuple[int, int]]] = []
# Uncoded photos to take before the newest bookings, the most useful first. Keep it to a few dozen.
FIRST: list[Callable[[Department], Iterable[UUID]]] = []
# Photos whose only coding looks doubtful. They go blind to a second coder, like any other.
SECOND_LOOK: list[Callable[[Department], Iterable[UUID]]] = []


def discover() -> None:
    autodiscover_modules("coding_hooks")
