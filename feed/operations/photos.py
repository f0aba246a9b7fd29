"""Giving waiting photos to their bookings, through the same import as an upload's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from uuid import UUID, uuid4

from django.db import transaction

from accounts.acts import Act
from feed import pairing, queries
from feed.pairing import Candidate, Claim
from feed.waiting_room import WaitingPhoto, WaitingRoom
from ledger.refusals import Invalid
from mugshots import journal
from mugshots.bulk_sql.lookups import fetch_rows, fetch_values
from mugshots.core import keys
from mugshots.core.photo_kinds import PhotoKind
from mugshots.events.imports import ImportArrived, ImportFinished
from mugshots.importing import photo_names
from mugshots.importing.folders import File
from mugshots.importing.photo_claims import REJECTED, PhotoAssignment, PhotoClaims
from mugshots.importing.rosters import open_roster
from mugshots.importing.staging import EXPUNGED, Folder
from mugshots.models import Booking, Import, Photo
from mugshots.models.imports import DivertedNumber, ExpectedPhoto
from mugshots.operations.imports import expected_photos, photos
from mugshots.operations.imports.jobs import KEPT_FOR
from mugshots.operations.imports.known_records import bookings_numbered
from mugshots.operations.imports.runs import Run, batches

UNCLAIMED = f"No row claimed it in {KEPT_FOR.days} days, so it was deleted, with its name."
_DIGIT = re.compile(r"\d")


def place(act: Act, *, arrived_before: datetime) -> None:
    """Later ones go on waiting, whatever they match."""
    room = WaitingRoom(act.department.id)
    waiting = sorted(room.photos(), key=lambda photo: (photo.arrived_at, photo.name))
    settled = {
        photo: assignments
        for photo, assignments in Placement(act, waiting).settled()
        if photo.arrived_at <= arrived_before
    }
    if assignments := [each for some in settled.values() for each in some]:
        job = uuid4()
        run = Run(replace(act, request_id=job), Folder.of(act.department.id, job))
        photos.import_photos(run, None, PhotoClaims(enclosed=assignments))
        with transaction.atomic():
            run.act.create(ImportArrived(written_at=act.at, digest=""), job)
            run.act.append(job, ImportFinished(kind=Import.Kind.ROSTER, counts=run.counts))
    for photo in settled:
        room.drop(photo)


class Placement:
    """It changes nothing, and reads only the records that the photos' names lead to."""

    def __init__(self, act: Act, waiting: Sequence[WaitingPhoto]) -> None:
        self.act, self.department = act, act.department.id
        self.room, self.barred = WaitingRoom(self.department), journal.barred(self.department)
        self.bookings: dict[UUID | None, Booking] = {}
        self.by_stem: dict[str, list[Candidate]] = defaultdict(list)
        holders = self._holders(waiting)
        for photo in waiting:
            traits = expected_photos.traits(self.department, photo.name)
            self.by_stem[traits["stem"]].append(Candidate(photo, traits, holders[photo.sha256]))

    def settled(self) -> Iterator[tuple[WaitingPhoto, list[PhotoAssignment]]]:
        """Those that need wait no longer, each with what to import or report of it."""
        for stems in batches(self.by_stem):
            claims = self._claims(stems)
            by_number = self._by_number([each for stem in stems for each in self.by_stem[stem]])
            for stem in stems:
                for each in self.by_stem[stem]:
                    if found := self._assignments(each, claims[stem], by_number.get(each.photo)):
                        yield each.photo, found

    def _assignments(
        self, each: Candidate, claims: Sequence[Claim], by_number: photos.PhotoImport | None
    ) -> list[PhotoAssignment]:
        photo, met = each.photo, pairing.claims_on(each, self.by_stem[each.traits["stem"]], claims)
        file = File(photo.name, partial(self.room.content, photo))
        if self.barred.file(photo.sha256) or any(claim.row.expunged for claim in met):
            return [PhotoAssignment(file, "", EXPUNGED)]
        if booked := [claim.row for claim in met if claim.offender]:
            return [
                PhotoAssignment(
                    replace(file, kind=PhotoKind(row.kind) if row.kind else None),
                    self.bookings[row.booking].booking_number,
                )
                for row in booked
            ]
        # A photo that a row names is matched in no other way.
        booking = None if any(map(each.fit, claims)) else by_number and by_number.booking
        if booking and not self._a_row_may_object(each, booking):
            return [PhotoAssignment(file, booking.booking_number)]
        if by_number and by_number.problem == REJECTED:
            return [PhotoAssignment(file, "", REJECTED)]
        parts = [part for part in photo_names.candidates(photo.name) if len(part) > 2]
        if any(self.barred.holds("booking", n) for n in (photo_names.stem(photo.name), *parts)):
            return [PhotoAssignment(file, "", EXPUNGED)]
        if self.act.at - photo.arrived_at >= KEPT_FOR:
            return [PhotoAssignment(replace(file, name=""), "", UNCLAIMED)]
        return []

    def _a_row_may_object(self, each: Candidate, booking: Booking) -> bool:
        """A row that is yet to be imported may give this number, or this name, to someone else."""
        photo = each.photo
        if booking.offender_id in each.holders:
            return False
        names = {booking.number_key, keys.identifier(photo_names.stem(photo.name))}
        is_old = booking.created_at < photo.arrived_at - pairing.SAME_NIGHT
        is_tonights = self.act.at < photo.arrived_at + pairing.SAME_NIGHT
        return bool(names & self._in_held_files) or (
            is_old and is_tonights and Photo.with_sealed.filter(booking=booking).exists()
        )

    @cached_property
    def _in_held_files(self) -> set[str]:
        """Every cell that has a digit, as a number or a file's stem."""
        found = set[str]()
        for job in queries.held(self.act.department):
            if table := Folder.of(self.department, job.id).upload("table"):
                with suppress(Invalid), open_roster(table) as roster:
                    cells = (cell for _, row in roster.table.rows() for cell in row)
                    parts = (part for cell in cells for part in re.split("[;|\n]", cell))
                    found |= {
                        keys.identifier(photo_names.stem(p)) for p in parts if _DIGIT.search(p)
                    }
        return found

    def _claims(self, stems: Sequence[str]) -> dict[str, list[Claim]]:
        rows = list(ExpectedPhoto.objects.filter(stem__in=stems))
        ids = {row.booking for row in rows if row.booking}
        self.bookings = {b.id: b for b in fetch_rows(Booking, "id", ids, self.department)}
        held = Counter(p.booking_id for p in fetch_values(Photo, "booking_id", ids, ["booking_id"]))
        claims = defaultdict(list)
        for row in rows:
            booking = self.bookings.get(row.booking)
            wanting = not booking or held[booking.id] < row.in_row
            claims[row.stem].append(Claim(row, booking.offender_id if booking else None, wanting))
        return claims

    def _by_number(self, batch: Sequence[Candidate]) -> dict[WaitingPhoto, photos.PhotoImport]:
        """But not for names of a form that rows use for something other than their numbers."""
        unnumbered = ExpectedPhoto.objects.filter(numbered=False)
        patterns = {each.traits["pattern"] for each in batch}
        misleading = {each for each in patterns if unnumbered.filter(pattern=each).exists()}
        tasks = {
            each.photo: photos.PhotoImport(File(each.photo.name, bytes), None)
            for each in batch
            if each.traits["pattern"] not in misleading
        }
        claims = PhotoClaims(diverted=self._diverted([photo.name for photo in tasks]))
        photos.match(self.department, list(tasks.values()), claims)
        return tasks

    def _diverted(self, names: Sequence[str]) -> dict[str, tuple[str, str]]:
        texts = {text for name in names for text in photo_names.candidates(name)}
        typed = {expected_photos.number_key(self.department, text): text for text in texts}
        rows = list(DivertedNumber.objects.filter(id__in=typed))
        holders = bookings_numbered(self.department, (typed[row.id] for row in rows))
        meant = fetch_rows(Booking, "id", {row.booking for row in rows} - {None}, self.department)
        numbers, found = {each.id: each.booking_number for each in meant}, {}
        for row in rows:
            holder = holders.get(key := keys.identifier(typed[row.id]))
            # A rejected row may yet be corrected, or has been if its number was booked since.
            if row.booking in numbers or (holder and holder.created_at < row.arrived_at):
                found[key] = typed[row.id], numbers.get(row.booking, "")
        return found

    def _holders(self, waiting: Sequence[WaitingPhoto]) -> dict[str, set[UUID]]:
        holders = defaultdict[str, set[UUID]](set)
        for sha256 in {photo.sha256 for photo in waiting}:
            # One at a time, which PostgreSQL always looks up in the index.
            held = Photo.with_sealed.filter(files__contains=[sha256], department=self.department)
            holders[sha256].update(held.values_list("booking__offender", flat=True))
        return holders
