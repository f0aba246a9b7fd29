"""Importing photos. They are decoded on every core, outside the department's lock."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from io import BytesIO
from itertools import takewhile
from operator import eq
from uuid import UUID, uuid5

from django.db import transaction

from ledger import store
from ledger.refusals import Invalid
from ledger.store import Entry
from mugshots import events, journal, storage
from mugshots.core import keys
from mugshots.images import read_image
from mugshots.importing import photo_names
from mugshots.importing.folders import File
from mugshots.importing.staging import EXPUNGED
from mugshots.models import Booking, Photo
from mugshots.operations import merges
from mugshots.operations.imports.runs import Run, batches
from mugshots.probes import probe

BATCH = 64


@dataclass
class Task:
    file: File
    # The booking's number if a row gave it, empty if that row was rejected, else None.
    number: str | None
    problem: str = ""
    booking: Booking | None = None
    original: str = ""
    # Set once the image is in storage.
    shown: str = ""

    @property
    def stream(self) -> UUID:
        """The same file for the same booking is the same photo, even if it was moved since."""
        assert self.booking
        return uuid5(self.booking.id, self.original)


def import_photos(
    run: Run,
    files: Sequence[File],
    named: Mapping[str, Sequence[str]],
    faces: Sequence[tuple[File, str]],
) -> None:
    department = run.act.department.id
    tasks = [*(Task(*face) for face in faces), *_tasks(files, named)]
    run.counts.update(photos_added=0, photos_unchanged=0, photos_rejected=0)
    done = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for batch in batches(tasks, BATCH):
            barred = journal.barred(department)
            _match(department, batch)
            list(pool.map(partial(_identify, barred), batch))
            list(pool.map(partial(_render, department), _new(department, batch)))
            _record(run, batch, done, len(tasks))
            done += len(batch)


def _tasks(files: Sequence[File], named: Mapping[str, Sequence[str]]) -> Iterator[Task]:
    by_stem = defaultdict(list)
    for file in files if named else ():
        by_stem[photo_names.stem(file.name).casefold()].append(file)
    claimed = set()
    for name, numbers in named.items():
        alike = by_stem[photo_names.stem(name).casefold()]
        scores = [_shared_ending(name, file.name) for file in alike]
        best = [file for file, score in zip(alike, scores, strict=True) if score == max(scores)]
        claimed |= {file.name for file in best}
        if len(best) == 1:
            yield from (Task(best[0], number) for number in numbers)
        elif any(numbers):
            problem = "Several files have this name." if best else "There is no such file."
            yield Task(File(name, bytes), numbers[0], f"The roster names it. {problem}")
    yield from (Task(file, None) for file in files if file.name not in claimed)


def _shared_ending(typed: str, name: str) -> int:
    """In folders and names, since a roster may give the path on the jail's own server."""
    parts = (path.replace("\\", "/").casefold().split("/")[::-1] for path in (typed, name))
    return sum(1 for _ in takewhile(bool, map(eq, *parts)))


def _match(department: UUID, batch: Sequence[Task]) -> None:
    texts = (text for task in batch for text in _numbers(task))
    found = probe(Booking, "number_key", set(map(keys.identifier, texts)), department)
    bookings = {booking.number_key: booking for booking in found}
    numbers = {key: booking.booking_number for key, booking in bookings.items()}
    for task in batch:
        try:
            if task.number is None:
                task.booking = bookings[photo_names.booking_in(task.file.name, numbers)]
            elif not (booking := bookings.get(keys.identifier(task.number))):
                raise Invalid("Its row in the roster was rejected.")
            else:
                task.booking = booking
        except Invalid as refusal:
            task.problem = task.problem or str(refusal)


def _numbers(task: Task) -> list[str]:
    return photo_names.candidates(task.file.name) if task.number is None else [task.number]


def _identify(barred: journal.Barred, task: Task) -> None:
    try:
        task.original = sha256(task.file.read()).hexdigest()
    except Invalid as refusal:
        task.problem = task.problem or str(refusal)
    _bar(barred, task)


def _bar(barred: journal.Barred, task: Task) -> None:
    names = () if task.booking else photo_names.candidates(task.file.name)
    by_name = any(barred.holds(kind, name) for name in names for kind in ("booking", "person"))
    if by_name or barred.holds("file", task.original) or barred.holds("file", task.shown):
        task.problem = EXPUNGED


def _new(department: UUID, batch: Sequence[Task]) -> list[Task]:
    """A sealed booking takes no photo."""
    wanted = {t.stream: t for t in batch if t.booking and not t.booking.sealed and not t.problem}
    known = store.versions_of(department, wanted)
    photos = Photo.with_sealed.filter(booking__in=[task.booking for task in wanted.values()])
    held = {uuid5(*pair) for pair in photos.values_list("booking", "original_sha256")}
    return [task for id, task in wanted.items() if id not in known and id not in held]


def _render(department: UUID, task: Task) -> None:
    try:
        image = read_image(BytesIO(task.file.read()))
    except Invalid as refusal:
        task.problem = str(refusal)
    else:
        storage.keep(department, image)
        task.original, task.shown = image.original_sha256, image.shown_sha256


@transaction.atomic
def _record(run: Run, batch: Sequence[Task], done: int, total: int) -> None:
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
    try:
        run.progress("photos", done + len(batch), total)
        act.append_all([Entry(task.stream, _added(task)) for task in fresh])
        merges.find_duplicates(act, photos=[task.stream for task in fresh])
    except Invalid:
        fresh = []
        raise
    finally:
        _drop_unused(department, [task for task in stored if task not in fresh])
    for number, task in enumerate(batch, start=done + 1):
        if task.problem:
            name = "" if task.problem == EXPUNGED else task.file.name
            run.folder.reject("photos", ["File"], [name], number, task.problem)
    rejected = sum(bool(task.problem) for task in batch)
    run.counts.update(
        photos_added=len(fresh),
        photos_rejected=rejected,
        photos_unchanged=len(batch) - len(fresh) - rejected,
    )


def _added(task: Task) -> events.PhotoAdded:
    assert task.booking
    return events.PhotoAdded(
        booking=task.booking.id,
        taken_on=task.file.taken_on,
        original_sha256=task.original,
        shown_sha256=task.shown,
    )


def _drop_unused(department: UUID, tasks: Sequence[Task]) -> None:
    if files := {file for task in tasks for file in (task.original, task.shown)}:
        used = Photo.with_sealed.filter(department=department, files__overlap=list(files))
        storage.destroy(department, files - {file for photo in used for file in photo.files})
