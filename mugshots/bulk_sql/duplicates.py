"""Finding whom a batch of new records may duplicate."""

from collections.abc import Iterable
from uuid import UUID

from ledger.postgres import query
from mugshots.core.photo_kinds import PhotoKind
from mugshots.models import Duplicate

# Two offenders, and why they may be one.
Pair = tuple[UUID, UUID, str]

# Each is paired with its earliest match alone, so n records of one person make n - 1 pairs.
_LIKELY = f"""
SELECT other.id, new.id, '{Duplicate.Why.NAME}' FROM unnest(%s::uuid[]) wanted,
LATERAL (SELECT * FROM mugshots_offender WHERE id = wanted OFFSET 0) new,
LATERAL (
    SELECT id FROM (
        SELECT * FROM mugshots_offender
        WHERE name_key = new.name_key AND birth_date = new.birth_date OFFSET 0
    ) namesake
    WHERE department_id = new.department_id AND id <> new.id AND merged_into IS NULL
    ORDER BY position LIMIT 1
) other
WHERE new.name_key <> '' AND new.merged_into IS NULL
UNION ALL
SELECT other.offender_id, own.offender_id, '{Duplicate.Why.PHOTO}'
FROM unnest(%s::uuid[]) wanted,
LATERAL (SELECT * FROM mugshots_photo WHERE id = wanted OFFSET 0) new,
LATERAL (SELECT offender_id FROM mugshots_booking WHERE id = new.booking_id OFFSET 0) own,
LATERAL (
    SELECT offender_id
    FROM (SELECT * FROM mugshots_photo WHERE files && new.files OFFSET 0) twin,
        LATERAL (SELECT offender_id FROM mugshots_booking WHERE id = twin.booking_id OFFSET 0) its
    WHERE twin.kind = '{PhotoKind.FACE}'
        AND department_id = new.department_id AND offender_id <> own.offender_id
    ORDER BY position LIMIT 1
) other
"""


def likely_pairs(offenders: Iterable[UUID], photos: Iterable[UUID]) -> list[Pair]:
    return query(_LIKELY, list(offenders), list(photos))
