from datetime import date
from uuid import UUID

from django.core.files import File

from accounts.acts import Act, operation, slow_operation
from accounts.roles import Right
from ledger.refusals import Conflict
from ledger.store import Entry
from mugshots import images, journal, storage
from mugshots.core.photo_kinds import PhotoKind
from mugshots.events import photos as events
from mugshots.images import Image
from mugshots.importing.photo_labels import kind_of
from mugshots.models import Booking, Photo
from mugshots.operations.merges import find_duplicates
from mugshots.operations.offenders import check_past


def refuse_expunged(act: Act, image: Image) -> None:
    """For every upload. Call it under the department's lock."""
    if journal.barred(act.department.id).file(image.original_sha256, image.shown_sha256):
        raise Conflict("This photo was expunged, and cannot be added again.", field="file")


def upload_photo(
    act: Act, *, booking: UUID, file: File, taken_on: date | None, kind: PhotoKind | None
) -> UUID:
    """Without a `kind`, the file's name decides, as in an import."""
    row, image = act.find(Booking, booking), images.read_image(file)
    kind = kind or kind_of(file.name or "", number=row.booking_number, person=row.offender.name)
    return add_photo(act, booking=booking, image=image, taken_on=taken_on, kind=kind)


@operation(Right.EDIT_OFFENDERS)
def add_photo(
    act: Act,
    *,
    booking: UUID,
    image: Image,
    taken_on: date | None = None,
    kind: PhotoKind = PhotoKind.FACE,
) -> UUID:
    """`image` comes from `images.read_image`, which is too slow to run under the lock."""
    if act.find(Booking, booking).photos.filter(original_sha256=image.original_sha256).exists():
        raise Conflict("This booking already has that photo.", field="file")
    check_past(act, taken_on, "taken_on")
    refuse_expunged(act, image)
    with storage.keeping(act.department.id, image):
        photo = act.create(
            events.LabelledPhotoAdded(
                booking=booking,
                taken_on=taken_on,
                kind=kind,
                original_sha256=image.original_sha256,
                shown_sha256=image.shown_sha256,
            )
        )
        find_duplicates(act, photos=[photo] if kind == PhotoKind.FACE else [])
    return photo


@operation(Right.EDIT_OFFENDERS)
def move_photo(act: Act, *, photo: UUID, booking: UUID) -> UUID:
    """Its codings go with it. Past pages keep the person under whom it was shown."""
    row, there = act.find(Photo, photo), act.find(Booking, booking)
    if row.booking_id == booking or there.photos.filter(files__overlap=row.files[:1]).exists():
        raise Conflict("That booking already has this photo.", field="booking")
    same_person = row.booking.offender_id == there.offender_id
    act.append_all(
        [
            Entry(photo, events.PhotoMoved(booking=booking)),
            Entry(row.booking_id, events.PhotoLeft(photo=photo, same_person=same_person)),
            Entry(booking, events.PhotoArrived(photo=photo, same_person=same_person)),
        ]
    )
    return photo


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
        reframed = events.PhotoReframed(framing=framing, shown_sha256=image.shown_sha256)
        with storage.keeping(act.department.id, image):
            act.append(photo, reframed)
    return photo


@operation(Right.EDIT_OFFENDERS)
def correct_photo(
    act: Act,
    *,
    photo: UUID,
    taken_on: date | None,
    kind: PhotoKind,
    expected_version: int | None = None,
) -> UUID:
    """Its date and what it shows, as one form gives them."""
    row = act.find(Photo, photo)
    if (row.taken_on, row.kind) != (taken_on, kind):
        act.expect(photo, expected_version)
    redate_photo(act, photo=photo, taken_on=taken_on)
    return relabel_photo(act, photo=photo, kind=kind)


@operation(Right.EDIT_OFFENDERS)
def relabel_photo(act: Act, *, photo: UUID, kind: PhotoKind) -> UUID:
    """Its codings stay, and count only while it is a face."""
    if (was := PhotoKind(act.find(Photo, photo).kind)) != kind:
        act.append(photo, events.PhotoRelabelled(kind=kind, was=was))
        find_duplicates(act, photos=[photo] if kind == PhotoKind.FACE else [])
    return photo


@operation(Right.EDIT_OFFENDERS)
def redate_photo(act: Act, *, photo: UUID, taken_on: date | None) -> UUID:
    check_past(act, taken_on, "taken_on")
    if act.find(Photo, photo).taken_on != taken_on:
        act.append(photo, events.PhotoRedated(taken_on=taken_on))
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
