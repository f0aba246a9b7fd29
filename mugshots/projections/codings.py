from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import F

from ledger.postgres import copy_rows
from ledger.registry import Record, projects, projects_many
from mugshots.bulk_sql.lookups import fetch_values
from mugshots.events.codings import CodingCorrected, CodingRecorded, CodingWithdrawn, RaterEnrolled
from mugshots.models import Coding, Rater
from mugshots.projections.raters import retallied


@projects(RaterEnrolled)
def rater_enrolled(record: Record[RaterEnrolled]) -> None:
    Rater.objects.create(**Rater.origin(record), name=record.event.name, user_id=record.event.user)


@projects_many(CodingRecorded)
def codings_recorded(records: Sequence[Record[CodingRecorded]]) -> None:
    rows = [
        Coding.origin(r)
        | {
            "photo_id": r.event.photo,
            "rater_id": r.event.rater,
            "catalogue_id": r.event.catalogue,
            "packed": r.event.packed,
            "withdrawn": False,
            "seconds": r.event.seconds,
            "timed_features": r.event.assessed if r.event.seconds else 0,
        }
        for r in records
    ]
    with retallied([r.event.photo for r in records]):
        copy_rows(Coding, rows)


@projects_many(CodingCorrected)
def codings_corrected(records: Sequence[Record[CodingCorrected]]) -> None:
    with retallied(_photos_of(records)):
        for record in records:
            event = record.event
            Coding.objects.filter(id=record.stream).update(
                catalogue=event.catalogue,
                packed=event.packed,
                seconds=F("seconds") + event.seconds,
                timed_features=F("timed_features") + (len(event.changed) if event.seconds else 0),
            )


@projects(CodingWithdrawn)
def coding_withdrawn(record: Record[CodingWithdrawn]) -> None:
    with retallied(_photos_of([record])):
        Coding.objects.filter(id=record.stream).update(withdrawn=True)


def _photos_of(records: Sequence[Record[Any]]) -> list[UUID]:
    codings = {record.stream for record in records}
    return [row.photo_id for row in fetch_values(Coding, "id", codings, ["photo_id"])]
