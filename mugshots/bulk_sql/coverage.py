"""Writing Coverage and its tallies, in one statement for a batch of photos."""

from collections.abc import Collection
from uuid import UUID

from ledger.postgres import query
from mugshots.core.packing import NOT_ASSESSED
from mugshots.core.photo_kinds import PhotoKind
from mugshots.models import DepthTally

_PHOTOS_OF = {
    "booking": "SELECT id FROM mugshots_photo WHERE booking_id = stream",
    "photo": "SELECT stream AS id",
    "coding": "SELECT photo_id AS id FROM mugshots_coding WHERE id = stream",
}
_REFRESH = f"""
touched AS (SELECT DISTINCT id FROM unnest(%s::uuid[]) stream, LATERAL ({{photos}} OFFSET 0) p),
written AS (
    INSERT INTO mugshots_coverage (photo_id, department_id, codable, day, key, lot, depth)
    SELECT
        photo.id, photo.department_id,
        kind = '{PhotoKind.FACE}' AND shown_sha256 <> '' AND NOT (withdrawn OR sealed),
        coalesce(booked_on, taken_on, DATE '0001-01-01'), photo.position,
        ('x' || right(photo.id::text, 7))::bit(28)::int,
        coalesce(rtrim(CASE WHEN cardinality(packed) = 1 THEN packed[1] ELSE (
            SELECT string_agg(
                (SELECT least(count(*), 2)::text FROM unnest(packed) one
                 WHERE substr(one, slot, 1) = '1'), '' ORDER BY slot
            ) FROM generate_series(1, width) slot
        ) END, '0'), '')
    FROM touched,
    LATERAL (SELECT * FROM mugshots_photo WHERE id = touched.id OFFSET 0) photo,
    LATERAL (SELECT booked_on FROM mugshots_booking WHERE id = photo.booking_id OFFSET 0) booking,
    LATERAL (
        SELECT array_agg(translate(packed, '012345{NOT_ASSESSED}', '1111110')) AS packed,
            max(length(packed)) AS width
        FROM mugshots_coding coding WHERE photo_id = photo.id AND NOT coding.withdrawn
    ) coded
    ON CONFLICT (photo_id) DO UPDATE
    SET (codable, day, depth) = (excluded.codable, excluded.day, excluded.depth)
    RETURNING *
),
moved AS (
    SELECT 1 AS sign, * FROM written
    UNION ALL
    -- A statement does not see its own writes, so these are the rows as they were.
    SELECT -1, earlier.* FROM written,
    LATERAL (SELECT * FROM mugshots_coverage WHERE photo_id = written.photo_id OFFSET 0) earlier
)
"""
_FORGET = """
moved AS (DELETE FROM mugshots_coverage WHERE photo_id = ANY(%s::uuid[]) RETURNING -1 AS sign, *)
"""
_EVERY_ROW = "moved AS (SELECT 1 AS sign, * FROM mugshots_coverage WHERE department_id = %s)"
# Follows any of the three. `moved` holds rows of Coverage: 1 for one that came, -1 if it went.
_TALLY = """
INSERT INTO mugshots_depthtally AS tally (id, department_id, depth, photos, drawn)
SELECT
    encode(substr(sha256((department_id || depth)::bytea), 1, 16), 'hex')::uuid,
    department_id, depth, sum(sign),
    coalesce(sum(sign) FILTER (WHERE mod(lot, nullif(second_coding_every, 0)) = 0), 0)
FROM moved JOIN accounts_department department ON department.id = department_id
WHERE codable GROUP BY department_id, depth
ON CONFLICT (id) DO UPDATE
SET (photos, drawn) = (tally.photos + excluded.photos, tally.drawn + excluded.drawn)
RETURNING id, photos
"""


def _move(rows: str, parameter: object) -> None:
    counts = query(f"WITH {rows} {_TALLY}", parameter)
    # A replay that skips erased events would never have made these.
    if empty := [id for id, photos in counts if not photos]:
        DepthTally.objects.filter(id__in=empty).delete()


def forget(photos: Collection[UUID]) -> None:
    _move(_FORGET, list(photos))


def recount(department: UUID) -> None:
    DepthTally.objects.filter(department=department).delete()
    _move(_EVERY_ROW, department)


def refresh(kind: str, records: Collection[UUID]) -> None:
    _move(_REFRESH.format(photos=_PHOTOS_OF[kind]), list(records))
