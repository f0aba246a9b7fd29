from collections.abc import Mapping
from uuid import UUID, uuid5

from django.db.models import QuerySet

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.core.scale import HIGHEST, LEVELS, LOWEST
from mugshots.models import Booking, Catalogue, Coding, Offender, Photo


def catalogue_stream(department: UUID) -> UUID:
    return uuid5(department, "catalogue")


def current_catalogue(department: UUID) -> Catalogue:
    return Catalogue.objects.filter(department=department).latest("number")


def check_values(catalogue: Catalogue, values: Mapping[str, object]) -> None:
    """For codings and answers alike. None is "not visible" or "don't know"."""
    in_use = set(catalogue.in_use)
    for key, value in values.items():
        if key not in in_use:
            raise Invalid(f"There is no feature {key[:80]!r} in use in the catalogue.")
        if value is not None and (type(value) is not int or value not in LEVELS):
            raise Invalid(
                f"{catalogue.entries[key].label}: the value must be a whole number "
                f"from {LOWEST} to {HIGHEST}, or empty."
            )


def codings_open_to(act: Act, codings: QuerySet[Coding]) -> QuerySet[Coding]:
    """A coder sees only their own, so that a second coding is independent of the first."""
    return codings if act.can(Right.REVIEW_CODINGS) else codings.filter(rater__user=act.user)


def streams_under(record: Offender | Booking | Photo) -> list[UUID]:
    """The record's own stream, then those of everything filed under it."""
    below: list[Booking] | list[Photo]
    if isinstance(record, Photo):
        return [record.id, *record.codings.values_list("id", flat=True)]
    below = (
        list(record.bookings.all()) if isinstance(record, Offender) else list(record.photos.all())
    )
    return [record.id, *(stream for child in below for stream in streams_under(child))]
