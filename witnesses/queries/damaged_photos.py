"""Photos that a witness cannot be shown, or was not shown, because their files are damaged."""

from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

from ledger.queries import history
from mugshots import storage
from witnesses.events.damaged_photos import PlaceholderServed
from witnesses.events.viewings import Shown
from witnesses.models import Showing

# What a record says in place of the photo.
NOT_SERVED = "Placeholder shown: damaged file"


def damaged_places(department: UUID, photos: Sequence[Shown]) -> list[int]:
    """From 1. It reads every file."""
    numbered = enumerate(photos, start=1)
    return [place for place, each in numbered if not storage.is_sound(department, each.sha256)]


def placeholder_places(department: UUID, session: UUID, number: int) -> set[int]:
    """The places on that page at which the witness was given a placeholder."""
    return {place for _, page, place in _placeholders(department, [session]) if page == number}


def not_served(department: UUID, shown: Collection[Shown | Showing]) -> list[Showing]:
    """Those for which the witness was given a placeholder."""
    showings = [each for each in shown if isinstance(each, Showing)]
    places = set(_placeholders(department, {each.session_id for each in showings}))
    return [s for s in showings if places and (s.session_id, s.page.number, s.place) in places]


def _placeholders(department: UUID, sessions: Collection[UUID]) -> Iterator[tuple[UUID, int, int]]:
    for envelope in history(department, sessions).filter(type=PlaceholderServed.event_type):
        if (record := envelope.record()) and isinstance(record.event, PlaceholderServed):
            yield record.stream, record.event.number, record.event.place
