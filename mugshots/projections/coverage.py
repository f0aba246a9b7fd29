"""Keeping Coverage in step. Its handlers run after those of the tables that it reads."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import connection

from ledger.registry import Record, projects, projects_many
from mugshots import events
from mugshots.core.packing import NOT_ASSESSED

_PHOTOS_OF = {
    "booking": "SELECT id FROM mugshots_photo WHERE booking_id = stream",
    "photo": "SELECT stream AS id",
    "coding": "SELECT photo_id AS id FROM mugshots_coding WHERE id = stream",
}
# OFFSET 0 keeps each lateral an index probe, however stale the statistics are during an import.
_REFRESH = f"""
INSERT INTO mugshots_coverage (photo_id, department_id, codable, day, key, lot, depth)
SELECT
    photo.id, photo.department_id, shown_sha256 <> '' AND NOT (withdrawn OR sealed),
    coalesce(booked_on, taken_on, DATE '0001-01-01'), photo.position,
    ('x' || right(photo.id::text, 7))::bit(28)::int,
    coalesce(rtrim(CASE WHEN cardinality(packed) = 1 THEN packed[1] ELSE (
        SELECT string_agg(
            (SELECT least(count(*), 2)::text FROM unnest(packed) one
             WHERE substr(one, slot, 1) = '1'), '' ORDER BY slot
        ) FROM generate_series(1, width) slot
    ) END, '0'), '')
FROM (SELECT DISTINCT id FROM unnest(%s::uuid[]) stream, LATERAL ({{photos}} OFFSET 0) p) touched,
LATERAL (SELECT * FROM mugshots_photo WHERE id = touched.id OFFSET 0) photo,
LATERAL (SELECT booked_on FROM mugshots_booking WHERE id = photo.booking_id OFFSET 0) booking,
LATERAL (
    SELECT array_agg(translate(packed, '012345{NOT_ASSESSED}', '1111110')) AS packed,
        max(length(packed)) AS width
    FROM mugshots_coding coding WHERE photo_id = photo.id AND NOT coding.withdrawn
) coded
ON CONFLICT (photo_id) DO UPDATE
SET (codable, day, depth) = (excluded.codable, excluded.day, excluded.depth)
"""


def _refresh(kind: str, streams: Sequence[Any]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_REFRESH.format(photos=_PHOTOS_OF[kind]), [list(streams)])


def _touched(kind: str, records: Sequence[Record[Any]]) -> None:
    _refresh(kind, [record.stream for record in records])


projects_many(events.BookingCorrected)(partial(_touched, "booking"))
projects_many(*events.PHOTO_CHANGES)(partial(_touched, "photo"))
projects_many(*events.CODING_CHANGES)(partial(_touched, "coding"))


@projects(events.RecordsSealed, events.RecordsUnsealed)
def records_sealed_or_unsealed(record: Record[Any]) -> None:
    _refresh("booking", record.event.bookings)
