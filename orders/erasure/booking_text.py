"""Blacking an expunged person out of the charges, marks and flags of bookings that stay.

A part of a name is too often a word of a charge ("improper lane usage"), so in a stranger's booking
only a whole name counts. In the person's own, so does any part that only the expunged ones gave.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast

from accounts.acts import Act
from ledger import redaction
from ledger.models import Envelope
from ledger.queries import events, history, records_holding
from ledger.typed_text import with_texts
from mugshots.core import names
from mugshots.core.names import NameMatcher
from mugshots.events.records import BookingCorrected, BookingRecorded
from mugshots.models import Booking
from mugshots.search import index
from orders.scope import OrderScope

_TYPES = (BookingRecorded.event_type, BookingCorrected.event_type)
_COLUMNS = ("charges", "flags", "marks")
_FREE_TEXT = re.compile(r"(?:details\.|before\.)?(?:charges|flags\.\d+|marks\.\d+\.description)")


def erase(act: Act, scope: OrderScope, reference: str) -> None:
    gone = scope.identity.names - scope.staying_names
    whole = NameMatcher(phrases=whole_names(gone))
    _black_out(act, _events_naming(scope.department, whole) if gone else (), whole, reference)

    own_words = _words(gone) - _words(scope.staying_names) - names.ORDINARY
    own = history(scope.department, scope.staying_bookings).filter(type__in=_TYPES)
    matcher = NameMatcher(phrases=own_words | scope.identity.booking_numbers)
    _black_out(act, own, matcher, reference)


def _events_naming(department: UUID, matcher: NameMatcher) -> Iterator[Envelope]:
    """A booking that was never corrected holds in its row all the text of its one event.

    Reading the rows' distinct texts is many times quicker than reading every event.
    """
    for column in _COLUMNS:
        rows = Booking.with_sealed.filter(department=department).order_by()
        rows = rows.annotate(text=Cast(column, TextField()))
        texts = rows.values_list("text", flat=True).distinct()
        if likely := list(filter(matcher.may_be_in, texts)):
            bookings = list(rows.filter(text__in=likely).values_list("id", flat=True))
            yield from history(department, bookings).filter(type__in=_TYPES)
    corrected = events(department).filter(type=BookingCorrected.event_type).values("stream")
    for envelope, _ in records_holding(department, _TYPES, matcher.may_be_in, corrected):
        yield envelope


def whole_names(people: Iterable[tuple[str, str]]) -> list[str]:
    """Either way round, with and without middle names and second surnames."""
    return [
        f"{one} {other}"
        for surname, given in people
        for last in names.parts(surname)
        for first in names.parts(given)
        for one, other in ((first, last), (last, first))
    ]


def _words(people: Iterable[tuple[str, str]]) -> set[str]:
    return {names.plain(part) for name in people for half in name for part in names.parts(half)}


def _black_out(act: Act, found: Iterable[Envelope], matcher: NameMatcher, order: str) -> None:
    def blacked(path: str, text: str) -> str:
        spans = matcher.find(text) if _FREE_TEXT.fullmatch(path) else []
        return redaction.blacked_out(text, {place for span in spans for place in range(*span)})

    payloads: dict[Envelope, dict[str, Any]] = {}
    for envelope in found:
        if record := envelope.record():
            before = record.event.model_dump(mode="json")
            if (after := with_texts(before, blacked)) != before:
                payloads[envelope] = after
    redaction.restate(act.stamp, payloads, order=order)
    changed = {envelope.stream for envelope in payloads}
    for booking in changed:
        row = Booking.with_sealed.filter(id=booking)
        row.update(**with_texts(row.values(*_COLUMNS).get(), blacked))
    index.refresh(act.department.id, index.holders_of((), changed))
