"""The gallery in forms that import again. Sealed records are in none of them."""

import json
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import RawIOBase
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef, QuerySet

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger import queries as ledger
from ledger.refusals import NotFound
from mugshots import images, queries, storage
from mugshots.core import keys, packing
from mugshots.core.marks import mark_line
from mugshots.core.spreadsheets import csv_lines
from mugshots.events.codings import CODING_CHANGES, RaterEnrolled
from mugshots.events.photos import PHOTO_CHANGES, PhotoArrived, PhotoLeft, PhotoReframed
from mugshots.events.records import RECORD_CHANGES
from mugshots.importing.photo_claims import PHOTO_COLUMNS
from mugshots.models import Booking, Coding, Photo
from mugshots.queries import without_sealed

PAGE = 2000
LEFT_OUT = "LEFT-OUT.txt"
EVENTS_FORMAT = "mugbook gallery events 1"
# Orders, imports and the review list are about one department's own affairs, and stay there.
GALLERY_EVENTS = (
    *RECORD_CHANGES,
    *(*PHOTO_CHANGES, PhotoReframed, RaterEnrolled, *CODING_CHANGES),
    *(PhotoLeft, PhotoArrived),
)
_PERSON = ("surname", "given_names", "birth_date", "birth_year", "sex", "race")
_BOOKING = ("booked_on", "age", "height_cm", "weight_kg", "hair", "eyes", "charges")
_LOOKS = ("build", "complexion", "facial_hair", "glasses")


@dataclass(frozen=True)
class Export:
    label: str
    file_name: str
    content_type: str
    chunks: Callable[[Act], Iterator[bytes]]


def start(act: Act, name: str) -> tuple[Export, Iterator[bytes]]:
    """Checked and logged at once. The content is then made as it is read."""
    act.require(Right.EDIT_OFFENDERS)
    if name not in EXPORTS:
        raise NotFound(f"The exports are: {', '.join(EXPORTS)}.")
    log_access(act, what=Access.What.EXPORTED, note=f"All {name}")
    return EXPORTS[name], EXPORTS[name].chunks(act)


def _pages(rows: QuerySet) -> Iterator[Any]:
    """Fetched afresh for each page, so that a record sealed meanwhile is left out."""
    after = 0
    while page := list(rows.filter(position__gt=after).order_by("position")[:PAGE]):
        yield from page
        after = page[-1].position


def _bookings(act: Act) -> Iterator[list[object]]:
    yield [
        *("booking_number", "person_id", *_PERSON, *_BOOKING, "marks", "marks_checked"),
        *PHOTO_COLUMNS.values(),
        *_LOOKS,
        "aliases",
    ]
    photos = Photo.objects.filter(booking=OuterRef("pk"), withdrawn=False).exclude(
        original_sha256=""
    )
    hashes = photos.order_by("position").values("original_sha256")
    files = {column: ArraySubquery(hashes.filter(kind=k)) for k, column in PHOTO_COLUMNS.items()}
    plain = (*(f"offender__{name}" for name in _PERSON), *_BOOKING)
    others = ("booking_number", "offender", "offender__person_id", "marks", "marks_checked")
    bookings = Booking.objects.filter(department=act.department).annotate(**files)
    columns = (*plain, *others, *files, *_LOOKS, "aliases", "position")
    for booking in _pages(bookings.values_list(*columns, named=True)):
        yield [
            booking.booking_number,
            booking.offender__person_id or keys.stand_in(booking.offender),
            *booking[: len(plain)],
            "\n".join(mark_line(**mark) for mark in booking.marks),
            "yes" if booking.marks_checked else "",
            *("; ".join(getattr(booking, column)) for column in files),
            *(getattr(booking, name) for name in _LOOKS),
            "; ".join(booking.aliases),
        ]


def _codings(act: Act) -> Iterator[list[object]]:
    features = queries.current_catalogue(act.department.id).keys
    yield ["booking_number", "photo_sha256", "rater", *features]
    codings = Coding.objects.filter(department=act.department, withdrawn=False, photo__sealed=False)
    columns = ("photo__booking__booking_number", "photo__original_sha256", "rater__name", "packed")
    for number, sha256, rater, packed, _ in _pages(
        codings.values_list(*columns, "position", named=True)
    ):
        cells = packed.ljust(len(features), packing.NOT_ASSESSED)[: len(features)]
        yield [number, sha256, rater or "", *(int(c) if c.isdigit() else c for c in cells)]


def _photos(act: Act) -> Iterator[bytes]:
    """Originals, named by their hashes as the bookings' photo columns name them."""
    pipe, written, damaged = _Pipe(), set(), []
    photos = Photo.objects.filter(department=act.department).exclude(original_sha256="")
    with zipfile.ZipFile(pipe, "w") as archive:
        for photo in _pages(photos):
            sha256 = photo.original_sha256
            # A page of photos takes minutes to send, and one may be sealed meanwhile.
            if sha256 not in written and photos.filter(id=photo.id).exists():
                written.add(sha256)
                try:
                    content = storage.read(act.department.id, sha256)
                except storage.DamagedPhoto:
                    damaged.append(f"{sha256} ({photo})")
                    continue
                archive.writestr(f"{sha256}.{images.extension(content)}", content)
                yield pipe.drain()
        if damaged:
            heading = "These photos are left out, because their files are missing or altered:"
            archive.writestr(LEFT_OUT, "\n".join([heading, *damaged, ""]))
    yield pipe.drain()


class _Pipe(RawIOBase):
    """It cannot seek, so zipfile writes straight through."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: Any, /) -> int:
        self.parts.append(data)
        return len(data)

    def drain(self) -> bytes:
        parts, self.parts = self.parts, []
        return b"".join(parts)


def _events(act: Act) -> Iterator[bytes]:
    features = queries.current_catalogue(act.department.id).features
    yield _json_line(format=EVENTS_FORMAT, department=act.department.id, features=features)
    types = [kind.event_type for kind in GALLERY_EVENTS]
    held = ledger.events(act.department.id).filter(type__in=types)
    for event in _pages(without_sealed(held)):
        envelope = ("position", "stream", "version", "type", "schema", "actor", "occurred_at")
        # An event that had a name blacked out of it goes as it was restated.
        if record := event.record():
            yield _json_line(
                **{name: getattr(event, name) for name in envelope},
                hash=event.hash.hex(),
                payload=record.event.model_dump(mode="json"),
            )


def _json_line(**values: Any) -> bytes:
    return f"{json.dumps(values, default=str)}\n".encode()


def _csv(rows: Callable[[Act], Iterator[list[object]]]) -> Callable[[Act], Iterator[bytes]]:
    return lambda act: (line.encode() for line in csv_lines(rows(act)))


_CSV = "text/csv; charset=utf-8"
EXPORTS = {
    "bookings": Export("Bookings, as a roster (CSV)", "bookings.csv", _CSV, _csv(_bookings)),
    "photos": Export("Original photos (ZIP)", "photos.zip", "application/zip", _photos),
    "codings": Export("Codings (CSV)", "codings.csv", _CSV, _csv(_codings)),
    "events": Export(
        "The gallery's events (JSON Lines)", "events.jsonl", "application/jsonl", _events
    ),
}
