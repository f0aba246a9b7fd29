"""What every kind of import shares: counting, reporting, and saying how far it has got."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

from django.utils import timezone

from accounts.acts import Act
from mugshots import journal
from mugshots.importing.staging import REMOVED, Folder
from mugshots.importing.tables import Row
from mugshots.models import Import
from mugshots.report_privacy import PrivacyFilter

T = TypeVar("T")
OUTCOMES = ("created", "updated", "unchanged", "rejected")
# Small enough that a witness never waits long for the department's lock.
BATCH = 250


@dataclass
class Run:
    by: Act
    folder: Folder
    # Told the stage, and how much of it is done out of how much. It may stop the run by raising.
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None
    # The import, if the feed brought its file.
    arrival: Import | None = None
    counts: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(OUTCOMES, 0)))
    _screen: PrivacyFilter | None = None

    @property
    def act(self) -> Act:
        return replace(self.by, at=timezone.now(), idempotency=None)

    @property
    def changed_anything(self) -> bool:
        return any(
            self.counts[name] for name in ("created", "updated", "photos_added", "photos_other")
        )

    def reject_rows(self, headers: Sequence[str], rows: Sequence[Row], reason: str) -> None:
        self.counts["rejected"] += 1
        screen = self._current_screen()
        if any(screen.hides_row(headers, cells) for _, cells in rows):
            rows, reason = [(number, []) for number, _ in rows], f"{reason} {REMOVED}"
        for number, cells in rows:
            self.folder.reject("rows", headers, cells, number, reason)

    def reject_file(self, name: str, number: int, reason: str) -> None:
        if self._current_screen().hides_file(name):
            name, reason = "", f"{reason} {REMOVED}"
        self.folder.reject("photos", ["File"], [name], number, reason)

    def _current_screen(self) -> PrivacyFilter:
        department = self.by.department.id
        if not self._screen or self._screen.newest_order != journal.newest_order(department):
            self._screen = PrivacyFilter(department)
        return self._screen


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
