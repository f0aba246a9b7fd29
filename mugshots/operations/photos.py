from datetime import date
from uuid import UUID

from accounts.acts import Act, operation, slow_operation
from accounts.roles import Right
from ledger.refusals import Conflict
from mugshots import events, images, journal, storage
from mugshots.images import Image
from mugshots.models import Booking, Photo
from mugshots.operations.merges import find_duplicates
from mugshots.operations.offenders import check_past


@operation(Right.EDIT_OFFENDERS)
def add_photo(act: Act, *, booking: UUID, image: Image, taken_on: date | None = None) -> UUID:
    """`image` comes from `images.read_image`, which is too slow to run under the lock."""
    if act.find(Booking, booking).photos.filter(original_sha256=image.original_sha256).exists():
        raise Conflict("This booking already has that photo.", field="file")
    check_past(act, taken_on, "taken_on")
    barred = journal.barred(act.department.id)
    if barred.holds("file", image.original_sha256) or barred.holds("file", image.shown_sha256):
        raise Conflict("This photo was expunged, and cannot be added again.", field="file")
    storage.keep(act.department.id, image)
    photo = act.create(
        events.PhotoAdded(
            booking=booking,
            taken_on=taken_on,
            original_sha256=image.original_sha256,
            shown_sha256=image.shown_sha256,
        )
    )
    find_duplicates(act, photos=[photo])
    return photo


@operation(Right.EDIT_OFFENDERS)
def move_photo(act: Act, *, photo: UUID, booking: UUID) -> UUID:
    """Its codings go with it. Past pages keep the person under whom it was shown."""
    row = act.find(Photo, photo)
    there = act.find(Booking, booking).photos
    if row.booking_id == booking or there.filter(files__overlap=row.files[:1]).exists():
        raise Conflict("That booking already has this photo.", field="booking")
    return act.append(photo, events.PhotoMoved(booking=booking))


def original_of(act: Act, photo: UUID) -> bytes:
    act.require(Right.EDIT_OFFENDERS)
    if not (sha256 := act.find(Photo, photo).original_sha256):
        raise Conflict("This photo has no image.")
    return storage.read(act.department.id, sha256)


@slow_operation(Right.EDIT_OFFENDERS)
def reframe_photo(act: Act, *, photo: UUID, framing: events.Framing) -> UUID:
    """Cut afresh from the original, so that no quality is lost and any crop can be undone."""
    original = original_of(act, photo)
    return _reframe(act, photo, framing, Image(original, images.framed(original, framing)))


@operation(Right.EDIT_OFFENDERS)
def _reframe(act: Act, photo: UUID, framing: events.Framing, image: Image) -> UUID:
    if act.find(Photo, photo).shown_sha256 != image.shown_sha256:
        storage.keep(act.department.id, image)
        act.append(photo, events.PhotoReframed(framing=framing, shown_sha256=image.shown_sha256))
    return photo


@operation(Right.EDIT_OFFENDERS)
def redate_photo(
    act: Act, *, photo: UUID, taken_on: date | None, expected_version: int | None = None
) -> UUID:
    check_past(act, taken_on, "taken_on")
    if act.find(Photo, photo).taken_on != taken_on:
        act.append(photo, events.PhotoRedated(taken_on=taken_on), expected_version)
    return photo


@operation(Right.EDIT_OFFENDERS)
def withdraw_photo(act: Act, *, photo: UUID, reason: str) -> UUID:
    if act.find(Photo, photo).withdrawn:
        raise Conflict("This photo is already withdrawn.")
    return act.append(photo, events.PhotoWithdrawn(reason=reason))


@operation(Right.EDIT_OFFENDERS)
def reinstate_photo(act: Act, *, photo: UUID, reason: str) -> UUID:
    if not act.find(Photo, photo).withdrawn:
        raise Conflict("This photo is not withdrawn.")
    return act.append(photo, events.PhotoReinstated(reason=reason))
