"""Where an offender's details come from: each booking's row, and what staff typed.

A field reads as the latest booking to state it says, unless a correction by hand overrules that.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from uuid import UUID

from mugshots.core.strangers import alike
from mugshots.events.records import (
    BookingImported,
    CorrectionSetAside,
    OffenderCorrected,
    OffenderDetails,
    OffenderRegistered,
    OffenderReopened,
    PersonStated,
)
from mugshots.history.corrections import Correction, Corrections, imports_among, made_by_hand
from mugshots.history.versions import Change

NAMES = ("surname", "given_names")
# The person ID says which record this is, so it does not come and go with a booking.
FIELDS = (*NAMES, "birth_date", "birth_year", "sex", "race")
NOTHING = OffenderDetails()
Rank = tuple[date, str]


def rank(booked_on: date | None, number_key: str) -> Rank:
    return booked_on or date.min, number_key


def stated(details: OffenderDetails) -> dict[str, Any]:
    return {name: value for name, value in vars(details).items() if value}


@dataclass
class BookingSource:
    """What one booking says of the person."""

    rank: Rank
    visible: bool = True
    # Each version that was imported, after its position.
    said: list[tuple[float, OffenderDetails]] = field(default_factory=list)
    # For a booking that was typed in, or imported before rows were kept.
    presumed: OffenderDetails = NOTHING
    presumption_kept: bool = False
    recorded: Change | None = None
    set_aside: list[Correction] = field(default_factory=list)

    @classmethod
    def of(cls, rank: Rank, visible: bool, changes: Sequence[Change]) -> "BookingSource":
        row = cls(rank, visible, recorded=changes[0] if changes else None)
        for change in changes:
            match change.event:
                case PersonStated(person=person, presumed=True):
                    row.presumed, row.presumption_kept = person, True
                case PersonStated(person=person) | BookingImported(person=person):
                    row.said.append((change.position, person))
                case CorrectionSetAside(field=name, value=value):
                    row.set_aside.append(Correction(change.position, name, value))
        return row

    @property
    def position(self) -> float:
        return self.recorded.position if self.recorded else float("inf")

    @property
    def request(self) -> UUID | None:
        return self.recorded.request if self.recorded else None

    @property
    def says(self) -> OffenderDetails:
        return (
            self.presumed.model_copy(update=stated(self.said[-1][1]))
            if self.said
            else self.presumed
        )

    def ever_said(self, name: str) -> set[Any]:
        return {getattr(each, name) for each in (self.says, *(said for _, said in self.said))}


class Sources:
    """For one offender record: its stream, and the rows of the bookings filed under it."""

    def __init__(self, changes: Sequence[Change], rows: Mapping[UUID, BookingSource]) -> None:
        self.rows = dict(rows)
        self.held: list[tuple[Change, OffenderDetails]] = [
            (c, c.event.details) for c in changes if hasattr(c.event, "details")
        ]
        recordings = [row.recorded for row in rows.values() if row.recorded]
        imports = {c.request for c in recordings if isinstance(c.event, BookingImported)}
        unmarked = (c for c in (*changes, *recordings) if c.event.event_schema == 1)
        self.imports = imports | imports_among(c for c in unmarked if c.request not in imports)
        self.by_hand = made_by_hand(changes, self.imports)
        self.registrations = [
            (change.position, details)
            for change, details in self.held
            if isinstance(change.event, OffenderRegistered | OffenderReopened)
            and change.request not in self.imports
        ]
        self._presume(
            row
            for row in rows.values()
            if row.recorded and not isinstance(row.recorded.event, BookingImported)
        )

    @property
    def visible(self) -> list[BookingSource]:
        """Latest first."""
        return sorted((r for r in self.rows.values() if r.visible), key=lambda r: r.rank)[::-1]

    def corrections(self) -> Corrections:
        made = [each for each in self.by_hand if not self.respelt_by(each)]
        made += [each for row in self.visible for each in row.set_aside]
        current = [
            each
            for each in made
            if not any(
                at > each.position and getattr(d, each.field) for at, d in self.registrations
            )
        ]
        known: list[tuple[float, OffenderDetails]] = [(c.position, d) for c, d in self.held]
        for row in self.rows.values():
            known += [(row.position, row.presumed), *row.said]
        return Corrections(current, known)

    def respelt_by(self, correction: Correction) -> list[UUID]:
        """The hidden bookings that alone give the name whose spelling this mends."""
        name, value = correction.field, correction.value
        if name not in NAMES or not value:
            return []

        def gives(row: BookingSource) -> bool:
            return any(said and alike(said, value) for said in row.ever_said(name))

        earlier = [
            id for id, r in self.rows.items() if r.position < correction.position and gives(r)
        ]
        return [] if not earlier or any(map(gives, self.visible)) else earlier

    def reading(self) -> dict[str, Any]:
        """By field, what the visible bookings and the staff say."""
        told = [*(row.says for row in self.visible), *self._typed()[::-1]]
        if not any(each.surname or each.given_names for each in told):
            # Whoever typed in a booking saw the record as it then stood, and vouched for it.
            typed_in = (row for row in self.visible if row.request not in self.imports)
            told += [self._held_at(row.position) for row in typed_in if row.recorded]
        corrections = self.corrections()
        return {
            name: corrections.resolve(
                name, next(filter(None, (getattr(t, name) for t in told)), getattr(NOTHING, name))
            )
            for name in FIELDS
        }

    def supported(self, name: str) -> set[Any]:
        """The values of a field that the record's history may go on showing."""
        return {
            getattr(NOTHING, name),
            *(value for row in self.visible for value in row.ever_said(name)),
            *(getattr(details, name) for details in self._typed()),
            *(c.value for c in self.by_hand if c.field == name and not self.respelt_by(c)),
        }

    def _typed(self) -> list[OffenderDetails]:
        """Each registration by hand, without what was typed for a booking that is now hidden."""
        hidden = [row for row in self.rows.values() if not row.visible]
        return [
            OffenderDetails(
                **{
                    name: value
                    for name, value in stated(details).items()
                    if not any(
                        r.position > at and getattr(r.presumed, name) == value for r in hidden
                    )
                }
            )
            for at, details in self.registrations
        ]

    def _held_at(self, position: float) -> OffenderDetails:
        return next((d for c, d in reversed(self.held) if c.position < position), NOTHING)

    def _presume(self, unread: Iterable[BookingSource]) -> None:
        imported = []
        for row in unread:
            if row.request in self.imports:
                imported.append(row)
            elif not row.presumption_kept:
                row.presumed = self._typed_as_of(row.position)
        if imported and not any(row.presumption_kept for row in imported):
            self._presume_imported(imported)

    def _typed_as_of(self, position: float) -> OffenderDetails:
        """A booking that is typed in says of the person only what staff have typed."""
        typed = {pair for _, details in self.registrations for pair in stated(details).items()}
        typed |= {(each.field, each.value) for each in self.by_hand}
        return OffenderDetails(**dict(stated(self._held_at(position)).items() & typed))

    def _presume_imported(self, rows: Collection[BookingSource]) -> None:
        """An import changed a record only for its latest booking, and filled blanks for any."""
        for row in rows:
            row.presumed = self.held[0][1]
        for change, details in self.held:
            if type(change.event) is not OffenderCorrected or change.request not in self.imports:
                continue
            fresh = [row for row in rows if row.request == change.request]
            present = [*fresh, *(row for row in rows if row.position < change.position)]
            latest = max((row.rank for row in present), default=rank(None, ""))
            before = self._held_at(change.position)
            for name in change.event.changed:
                filled = fresh and not getattr(before, name) and all(r.rank < latest for r in fresh)
                for row in fresh if filled else (row for row in rows if row.rank >= latest):
                    row.presumed = row.presumed.model_copy(update={name: getattr(details, name)})
