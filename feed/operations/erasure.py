"""Taking the expunged out of what waits in the feed, and leaving everyone else."""

import codecs
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from uuid import UUID

from accounts.acts import Act
from feed import queries
from feed.operations.photos import Placement
from feed.waiting_room import WaitingRoom
from ledger import redaction
from ledger.refusals import Invalid
from mugshots import journal
from mugshots.core.names import NameMatcher
from mugshots.core.spreadsheets import csv_line
from mugshots.events.imports import ImportInterrupted
from mugshots.importing import columns, dates, delimited, identifiers, photo_names, workbooks
from mugshots.importing.photo_claims import PhotoClaims
from mugshots.importing.rosters import Roster
from mugshots.importing.staging import EXPUNGED, REMOVED, Folder, Naming
from mugshots.models import Import
from mugshots.models.imports import ExpectedPhoto, RowTimes
from mugshots.operations.imports import expected_photos, jobs, mappings, previews
from mugshots.report_privacy import PrivacyFilter


def count(department: UUID, named: Naming) -> dict[str, int]:
    waiting = WaitingRoom(department).photos()
    return {
        "files of the feed, from which rows go": queries.unfinished(department).count(),
        "photos waiting in the feed": sum(_names(named, photo.name) for photo in waiting),
    }


def erase(act: Act, bookings: Collection[UUID], named: Naming, whole_names: NameMatcher) -> None:
    """Under the lock, once the order is in the journal."""
    RowTimes.objects.filter(booking__in=bookings).delete()
    ExpectedPhoto.objects.filter(booking__in=bookings).update(booking=None, expunged=True)
    for job in queries.unfinished(act.department.id):
        folder = Folder.of(job.department_id, job.id)
        # With no problem noted, the feed looks at it afresh.
        folder.forget("problem")
        if _names(named, folder.note("name")):
            folder.forget("name")
        try:
            _strike_out(act, job, whole_names)
        except Invalid:
            # What cannot be read cannot be searched.
            jobs.discard(act, job=job.id)
        else:
            if job.state == Import.State.RUNNING:
                act.append(job.id, ImportInterrupted())
    room = WaitingRoom(act.department.id)
    room.drop_scratch()
    waiting = list(room.photos())
    settled = Placement(act, waiting).settled()
    barred = {photo for photo, found in settled if found[0].problem == EXPUNGED}
    for photo in waiting:
        if photo in barred or _names(named, photo.name):
            room.drop(photo)


def strike_out(act: Act, job: Import) -> None:
    """Under the lock, for a file that has only now arrived."""
    folder = Folder.of(job.department_id, job.id)
    if PrivacyFilter(job.department_id, sealed_too=False).hides_file(folder.note("name")):
        folder.forget("name")
    with suppress(Invalid):
        _strike_out(act, job, NameMatcher())


def _names(named: Naming, path: str) -> bool:
    return named([path.replace("_", " "), *(p for p in photo_names.candidates(path) if len(p) > 2)])


def _strike_out(act: Act, job: Import, mentions: NameMatcher) -> None:
    folder = Folder.of(job.department_id, job.id)
    if not (table := folder.upload("table")):
        raise Invalid(previews.GONE)
    with mappings.opened(act, table, folder.options) as (roster, options):
        rows = _Rows(act, roster, roster.fields(options), mentions)
        if rows.must_go_whole():
            jobs.discard(act, job=job.id)
        elif not roster.transactions:
            # In the encoding that it was read in, so that a wrong guess can still be put right.
            own = "utf-8" if workbooks.is_workbook(table) else delimited.encoding_in(table)
            lines = map(csv_line, rows.screened())
            folder.keep("table", codecs.iterencode(lines, options.encoding or own, "replace"))
        expected_photos.remember(job, rows.struck_out)


class _Rows:
    def __init__(
        self, act: Act, roster: Roster, fields: Sequence[str], mentions: NameMatcher
    ) -> None:
        self.roster, self.fields, self.mentions, self.today = roster, fields, mentions, act.today
        self.headers = roster.table.headers
        self.barred = journal.barred(act.department.id)
        self.screen = PrivacyFilter(act.department.id, sealed_too=False)
        # The columns may be what is in doubt, so one that was passed over counts as well.
        usual = [(columns.meaning(header) or (0, ""))[1] for header in self.headers]
        self.meanings = [field or other for field, other in zip(fields, usual, strict=True)]
        # The photos that the expunged rows named.
        self.struck_out = PhotoClaims(self.headers, fields)

    def must_go_whole(self) -> bool:
        if not (found := self.roster.transactions):
            # With no header, a person's row stands in for one.
            is_header = any(map(columns.is_known, self.headers))
            return not is_header and self.screen.hides_row([], self.headers)
        pictures = (each.read() for some in found.faces.values() for each in some)
        return any(self._is_expunged(cells) for _, cells in self.roster.table.rows()) or any(
            self.barred.file(sha256(each).hexdigest()) for each in pictures
        )

    def screened(self) -> Iterator[Sequence[str]]:
        """Each row keeps its number, and one that goes is reported as rejected."""
        start = self.roster.table.typed_header[0] if self.roster.table.typed_header else 1
        yield from [[]] * (start - 1)
        yield self.headers
        last = start
        for number, cells in self.roster.table.rows():
            yield from [[]] * (number - last - 1)
            last = number
            if self._is_expunged(cells):
                if "booking_number" in self.fields:
                    self.struck_out.note([(number, cells)], number="", problem=EXPUNGED)
                yield [REMOVED]
            else:
                yield [*map(self._blacked_out, self.meanings, cells), *cells[len(self.fields) :]]

    def _is_expunged(self, cells: Sequence[str]) -> bool:
        def under(field: str) -> list[str]:
            return [c for c, each in zip(cells, self.meanings, strict=False) if c and each == field]

        numbers = [*filter(None, map(identifiers.number_in, under("booking_number")))]
        if not numbers or len(cells) > len(self.fields):
            return self.screen.hides_row(self.headers, cells)
        numbers += (cell for cell in under("") if len(cell) > 3)
        styles = [dates.DateStyle(order, ("serial", order, "ymd")) for order in ("dmy", "mdy")]
        days = (
            day for s in styles for text in under("booked_on") for day in s.days(text, self.today)
        )
        latest = max(days, default=None)
        ids = [*map(identifiers.person_id_in, under("person_id"))] or [""]
        return any(self.barred.booking(number, id, latest) for number in numbers for id in ids)

    def _blacked_out(self, field: str, cell: str) -> str:
        spans = self.mentions.find(cell) if field in ("", "charges", "marks") else []
        return redaction.blacked_out(cell, {place for span in spans for place in range(*span)})
