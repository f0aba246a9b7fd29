from datetime import date
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict
from mugshots import events, storage
from mugshots.images import Image
from mugshots.models import Booking, Photo
from mugshots.operations.offenders import check_past


@operation(Right.EDIT_OFFENDERS)
def add_photo(act: Act, *, booking: UUID, image: Image, taken_on: date | None = None) -> UUID:
    """`image` comes from `images.read_image`, which is too slow to run under the lock."""
    if act.find(Booking, booking).photos.filter(original_sha256=image.original_sha256).exists():
        raise Conflict("This booking already has that photo.", field="file")
    check_past(act, taken_on, "taken_on")
    storage.keep(act.department.id, image)
    return act.create(
        events.PhotoAdded(
            booking=booking,
            taken_on=taken_on,
            original_sha256=image.original_sha256,
            shown_sha256=image.shown_sha256,
        )
    )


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
