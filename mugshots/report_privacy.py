"""Keeping expunged and sealed people out of an import's reports and previews.

A rejected row may have its cells in any column, so every cell is looked at. The expunged are known
only by the journal's keyed hashes, which is why this compares keys and does not search for names.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from uuid import UUID

from mugshots import journal
from mugshots.core import keys, names
from mugshots.history.versions import ever_recorded
from mugshots.importing import columns, photo_names
from mugshots.models import Booking, Offender

# Far more than a real row has. It bounds the work on a row of rubbish.
_MOST_CHARACTERS = 200
_MOST_CELLS = 100


def name_keys(full_names: Iterable[tuple[str, str]]) -> set[str]:
    """Each part of a surname, alone and paired with each other part of the name."""
    found = set()
    for surname, given in full_names:
        family = set(map(names.plain, names.parts(surname or given)))
        others = family | set(map(names.plain, names.parts(given)))
        found |= family | {f"{one} {other}" for one, other in product(family, others)}
    return found


class PrivacyFilter:
    def __init__(self, department: UUID, *, sealed_too: bool = True) -> None:
        self.department, self._sealed_too = department, sealed_too
        # A screen is out of date once there is a newer order.
        self.newest_order = journal.newest_order(department)
        self._barred = journal.barred(department)

    def hides_row(self, headers: Sequence[str], cells: Sequence[str]) -> bool:
        """A surname alone is enough only where no given name tells a namesake apart."""
        if not (self.newest_order or self._barred.expunged_on):
            return False
        cells = [cell[:_MOST_CHARACTERS] for cell in cells[:_MOST_CELLS]]
        numbers = [text for cell in cells for text in (cell, cell.removesuffix(".0"))]
        given = any(_has_given_name(*pair) for pair in zip(headers, cells, strict=False))
        files = (text for cell in cells if "." in cell for text in photo_names.candidates(cell))
        return self._numbered([*numbers, *files]) or self._named(cells, surname_will_do=not given)

    def hides_file(self, name: str) -> bool:
        return self.hides_row([], [name]) or self._numbered(photo_names.candidates(name))

    def _numbered(self, texts: Iterable[str]) -> bool:
        kinds: tuple[journal.Kind, ...] = ("booking", "person")
        return any(self._known(kind, text) for text in filter(None, texts) for kind in kinds)

    def _named(self, cells: Sequence[str], *, surname_will_do: bool) -> bool:
        words = {word for cell in cells for word in _possible_names(cell)}
        return any(
            (surname_will_do and surname not in names.ORDINARY)
            or any(self._known("name", f"{surname} {other}") for other in words - {surname})
            for surname in words
            if self._known("name", surname)
        )

    def _known(self, kind: journal.Kind, text: str) -> bool:
        sealed = self._sealed_too and keys.identifier(text) in self._sealed[kind]
        return sealed or bool(self._barred.holds(kind, text))

    @cached_property
    def _sealed(self) -> dict[str, set[str]]:
        """A person's name and ID are secret only while all of their bookings are sealed."""
        own = {"department": self.department, "sealed": True}
        people = list(Offender.with_sealed.filter(**own).values_list("id", flat=True))
        bookings = Booking.with_sealed.filter(**own)
        theirs = bookings.filter(offender__sealed=True).values_list("id", flat=True)
        hidden = ever_recorded(self.department, [*people, *theirs])
        booked = ever_recorded(self.department, list(bookings.values_list("id", flat=True)))
        texts = {
            "booking": booked.booking_numbers,
            "person": hidden.person_ids,
            "name": name_keys(hidden.names),
        }
        return {kind: set(map(keys.identifier, each)) for kind, each in texts.items()}


def _has_given_name(header: str, cell: str) -> bool:
    _, field = columns.meaning(header) or (0, "")
    return bool(cell) if field == "given_names" else field == "name" and len(cell.split()) > 1


def _possible_names(cell: str) -> Iterator[str]:
    """Its words, and neighbours joined, since O'Neil and 欧阳 are each two."""
    words = names.words(cell)
    for length in (1, 2, 3):
        yield from ("".join(words[at : at + length]) for at in range(len(words) - length + 1))
