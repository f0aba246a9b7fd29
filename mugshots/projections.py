from collections.abc import Sequence
from typing import Any
from uuid import uuid5

from psycopg.types.json import Jsonb

from ledger.events import PayloadsErased
from ledger.postgres import copy_rows
from ledger.registry import Record, projects, projects_many
from mugshots import events
from mugshots.core import marks
from mugshots.models import Booking, Catalogue, Coding, Feature, Offender, Photo, Rater


@projects(events.CataloguePublished)
def catalogue_published(record: Record[events.CataloguePublished]) -> None:
    features = [feature.model_dump() for feature in record.event.features]
    version = {"id": uuid5(record.stream, str(record.version))}
    Catalogue.objects.create(
        **Catalogue.origin(record) | version, number=record.version, features=features
    )
    Feature.objects.bulk_create(
        [
            Feature(
                **Feature.origin(record) | {"id": uuid5(record.stream, f"feature {slot}")},
                slot=slot,
                **feature,
            )
            for slot, feature in enumerate(features)
        ],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=list(events.CatalogueEntry.model_fields),
    )


@projects_many(events.OffenderRegistered)
def offenders_registered(records: Sequence[Record[events.OffenderRegistered]]) -> None:
    copy_rows(Offender, [Offender.origin(r) | dict(r.event.details) for r in records])


@projects(events.OffenderCorrected)
def offender_corrected(record: Record[events.OffenderCorrected]) -> None:
    Offender.objects.filter(id=record.stream).update(**dict(record.event.details))


@projects_many(events.BookingRecorded)
def bookings_recorded(records: Sequence[Record[events.BookingRecorded]]) -> None:
    rows = [
        Booking.origin(r) | {"offender_id": r.event.offender} | _booking_columns(r.event.details)
        for r in records
    ]
    copy_rows(Booking, [row | {"marks": Jsonb(row["marks"])} for row in rows])


@projects(events.BookingCorrected)
def booking_corrected(record: Record[events.BookingCorrected]) -> None:
    Booking.objects.filter(id=record.stream).update(**_booking_columns(record.event.details))


def _booking_columns(details: events.BookingDetails) -> dict[str, Any]:
    return details.model_dump() | {
        "mark_bits": marks.bits((m.kind, m.place) for m in details.marks)
    }


@projects_many(events.PhotoAdded)
def photos_added(records: Sequence[Record[events.PhotoAdded]]) -> None:
    copy_rows(
        Photo,
        [
            Photo.origin(r)
            | {"booking_id": r.event.booking, "withdrawn": False}
            | r.event.model_dump(exclude={"booking"})
            for r in records
        ],
    )


@projects(events.PhotoRedated)
def photo_redated(record: Record[events.PhotoRedated]) -> None:
    Photo.objects.filter(id=record.stream).update(taken_on=record.event.taken_on)


@projects(events.PhotoWithdrawn, events.PhotoReinstated)
def photo_withdrawn_or_reinstated(record: Record[Any]) -> None:
    withdrawn = isinstance(record.event, events.PhotoWithdrawn)
    Photo.objects.filter(id=record.stream).update(withdrawn=withdrawn)


@projects(events.RaterEnrolled)
def rater_enrolled(record: Record[events.RaterEnrolled]) -> None:
    Rater.objects.create(**Rater.origin(record), name=record.event.name, user_id=record.event.user)


@projects_many(events.CodingRecorded)
def codings_recorded(records: Sequence[Record[events.CodingRecorded]]) -> None:
    copy_rows(
        Coding,
        [
            Coding.origin(r)
            | {
                "photo_id": r.event.photo,
                "rater_id": r.event.rater,
                "catalogue_id": r.event.catalogue,
                "packed": r.event.packed,
                "withdrawn": False,
            }
            for r in records
        ],
    )


@projects(events.CodingCorrected)
def coding_corrected(record: Record[events.CodingCorrected]) -> None:
    event = record.event
    Coding.objects.filter(id=record.stream).update(catalogue=event.catalogue, packed=event.packed)


@projects(events.CodingWithdrawn)
def coding_withdrawn(record: Record[events.CodingWithdrawn]) -> None:
    Coding.objects.filter(id=record.stream).update(withdrawn=True)


@projects(PayloadsErased)
def payloads_erased(record: Record[PayloadsErased]) -> None:
    """A replay never creates these rows, so the live tables must lose them too."""
    for model in (Coding, Photo, Booking, Offender):
        model.objects.filter(department=record.chain, id__in=record.event.streams).delete()
