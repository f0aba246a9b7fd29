"""Importing photos. They are decoded on every core, outside the department's lock."""

import os
import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from io import BytesIO
from uuid import UUID, uuid5

from django.db import transaction

from ledger import queries as ledger
from ledger import store
from ledger.refusals import Invalid
from ledger.store import Entry
from mugshots import journal, storage
from mugshots.bulk_sql.lookups import fetch_rows
from mugshots.core import keys
from mugshots.core.photo_kinds import PhotoKind
from mugshots.events.photos import LabelledPhotoAdded, PhotoAdded, PhotoLeft, PhotoRelabelled
from mugshots.images import read_image
from mugshots.importing import photo_labels, photo_names
from mugshots.importing.folders import File
from mugshots.importing.photo_claims import REJECTED, PhotoClaims
from mugshots.importing.staging import EXPUNGED
from mugshots.models import Booking, Offender, Photo
from mugshots.operations import merges
from mugshots.operations.imports.known_records import bookings_numbered
from mugshots.operations.imports.runs import Run, batches

BATCH = 64
# PostgreSQL refuses a null character, and the bytes of a file name that is not Unicode.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass
class PhotoImport:
    file: File
    # The booking's number as a row gave it, or None if the file's name is to tell.
    number: str | None
    problem: str = ""
    booking: Booking | None = None
    kind: PhotoKind = PhotoKind.FACE
    original: str = ""
    # Set once the image is in storage.
    shown: str = ""

    @property
    def stream(self) -> UUID:
        """The same file for the same booking is the same photo, even if it was moved since."""
        assert self.booking
        return uuid5(self.booking.id, self.original)


def import_photos(run: Run, files: Sequence[File] | None, claims: PhotoClaims) -> None:
    department = run.act.department.id
    tasks = [PhotoImport(claim.file, claim.number, claim.problem) for claim in claims.on(files)]
    indexes = photo_labels.alphabet(task.file.name for task in tasks)
    run.counts.update(photos_added=0, photos_unchanged=0, photos_rejected=0)
    done = 0
    for batch in batches(tasks, BATCH):
        barred = journal.barred(department)
        match(department, batch, claims)
        _label(department, batch, indexes)
        # The pool ends first, so that no thread still stores a file when strays are removed.
        with storage.writing(department) as keep, ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(partial(_identify, barred), batch))
            list(pool.map(partial(_render, keep), _new(department, batch)))
            _record(run, batch, done, len(tasks))
        done += len(batch)
    if storage.interrupted(department):
        storage.sweep(department)


def match(department: UUID, batch: Sequence[PhotoImport], claims: PhotoClaims) -> None:
    """Gives each its booking, or else a problem."""
    wanted = {keys.identifier(text) for task in batch for text in _numbers(task)}
    wanted |= {keys.identifier(claims.diverted[key][1]) for key in wanted if key in claims.diverted}
    bookings = bookings_numbered(department, wanted)
    numbers = {key: booking.booking_number for key, booking in bookings.items()}
    for task in batch:
        try:
            if task.number is None:
                key = claims.booking_for(task.file, numbers)
            else:
                key = keys.identifier(task.number)
            if key not in bookings:
                raise Invalid(REJECTED)
            task.booking = bookings[key]
        except Invalid as refusal:
            task.problem = task.problem or str(refusal)


def _numbers(task: PhotoImport) -> list[str]:
    return _storable(
        photo_names.candidates(task.file.name) if task.number is None else [task.number]
    )


def _storable(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if not _UNSTORABLE.search(text)]


def _label(department: UUID, batch: Sequence[PhotoImport], indexes: Collection[str]) -> None:
    people = {task.booking.filed_under for task in batch if task.booking}
    rows = fetch_rows(Offender, "id", people, department)
    names = {row.id: f"{row.surname} {row.given_names}" for row in rows}
    for task in batch:
        if task.booking:
            task.kind = task.file.kind or photo_labels.kind_of(
                task.file.name,
                number=task.booking.booking_number,
                person=names.get(task.booking.filed_under, ""),
                indexes=indexes,
            )


def _identify(barred: journal.Barred, task: PhotoImport) -> None:
    try:
        task.original = sha256(_content(task)).hexdigest()
    except Invalid as refusal:
        task.problem = task.problem or str(refusal)
    _bar(barred, task)


def _content(task: PhotoImport) -> bytes:
    try:
        return task.file.read()
    except Invalid:
        raise
    except Exception as error:
        # Whichever reader failed, one bad file costs only itself.
        raise Invalid("It cannot be read.") from error


def _bar(barred: journal.Barred, task: PhotoImport) -> None:
    names = () if task.booking else _storable(photo_names.candidates(task.file.name))
    by_name = any(barred.holds(kind, name) for name in names for kind in ("booking", "person"))
    if by_name or barred.file(task.original, task.shown):
        task.problem = EXPUNGED


def _wanted(batch: Sequence[PhotoImport]) -> dict[UUID, PhotoImport]:
    """A sealed booking takes no photo. A file that comes both as a face and not is a face."""
    faces_last = sorted(batch, key=lambda task: task.kind == PhotoKind.FACE)
    return {t.stream: t for t in faces_last if t.booking and not t.booking.sealed and not t.problem}


def _new(department: UUID, batch: Sequence[PhotoImport]) -> list[PhotoImport]:
    wanted = _wanted(batch)
    known = store.versions_of(department, wanted)
    held = _ever_held(department, {task.booking.id for task in wanted.values() if task.booking})
    return [task for id, task in wanted.items() if id not in known and id not in held]


def _ever_held(department: UUID, bookings: Collection[UUID]) -> set[UUID]:
    """These bookings' photos and those that were moved away, as `PhotoImport.stream` has them."""
    pairs = list(
        Photo.with_sealed.filter(booking__in=bookings).values_list("booking", "original_sha256")
    )
    for envelope in ledger.history(department, bookings).filter(type=PhotoLeft.event_type):
        if (record := envelope.record()) and isinstance(record.event, PhotoLeft):
            moved = Photo.with_sealed.filter(id=record.event.photo)
            pairs += [(record.stream, photo.original_sha256) for photo in moved]
    return {uuid5(*pair) for pair in pairs}


def _render(keep: storage.Keep, task: PhotoImport) -> None:
    try:
        image = read_image(BytesIO(_content(task)))
    except Invalid as refusal:
        task.problem = str(refusal)
    else:
        keep(image)
        task.original, task.shown = image.original_sha256, image.shown_sha256


@transaction.atomic
def _record(run: Run, batch: Sequence[PhotoImport], done: int, total: int) -> None:
    act = run.act
    department = act.department.id
    store.lock(department)
    # A booking may have been sealed or expunged while its photo was being decoded.
    stored = [task for task in batch if task.shown]
    present = Booking.with_sealed.in_bulk([task.booking.id for task in stored if task.booking])
    barred = journal.barred(department)
    for task in stored:
        task.booking = task.booking and present.get(task.booking.id)
        task.problem = "" if task.booking else EXPUNGED
        _bar(barred, task)
    fresh = _new(department, stored)
    run.progress("photos", done + len(batch), total)
    relabelled = _mislabelled(department, batch)
    act.append_all([*(Entry(task.stream, _added(task)) for task in fresh), *relabelled])
    faces = [task.stream for task in fresh if task.kind == PhotoKind.FACE]
    merges.find_duplicates(act, photos=faces)
    for number, task in enumerate(batch, start=done + 1):
        if task.problem:
            unnamed = task.problem == EXPUNGED or (task.booking and task.booking.sealed)
            run.reject_file("" if unnamed else task.file.name, number, task.problem)
    rejected = sum(bool(task.problem) for task in batch)
    others = len(fresh) - len(faces) + len(relabelled)
    run.counts.update(
        photos_added=len(faces),
        photos_rejected=rejected,
        photos_unchanged=len(batch) - len(faces) - others - rejected,
    )
    if others:
        run.counts["photos_other"] += others


def _mislabelled(department: UUID, batch: Sequence[PhotoImport]) -> list[Entry]:
    """Those that count as faces only because they came before photos had labels."""
    others = {id: task.kind for id, task in _wanted(batch).items() if task.kind != PhotoKind.FACE}
    history = ledger.history(department, others)
    labelled = history.filter(type=PhotoRelabelled.event_type).values("stream")
    unlabelled = history.filter(type=PhotoAdded.event_type, schema=PhotoAdded.event_schema).exclude(
        stream__in=labelled
    )
    return [
        Entry(photo.id, PhotoRelabelled(kind=others[photo.id], was=PhotoKind.FACE))
        for photo in Photo.objects.filter(id__in=unlabelled.values("stream"))
    ]


def _added(task: PhotoImport) -> LabelledPhotoAdded:
    assert task.booking
    return LabelledPhotoAdded(
        booking=task.booking.id,
        taken_on=task.file.taken_on,
        kind=task.kind,
        original_sha256=task.original,
        shown_sha256=task.shown,
    )
