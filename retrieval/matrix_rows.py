"""Writing and reading MatrixRow. PostgreSQL packs the bytes that NumPy then reads in place.

This is SQL so that a million rows load without a Python object for each, and an import refreshes
thousands in one statement. See `benchmarks.speed` (matrix load) and `benchmarks.importing`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np

from accounts.models import Department
from ledger.postgres import query
from ledger.registry import Record
from mugshots.bulk_sql.juveniles import BORN_BY, juvenile_sql
from mugshots.core import packing
from mugshots.core.looks import LOOKS, NUMBERS
from mugshots.core.marks import KINDS, PLACES
from mugshots.core.photo_kinds import PhotoKind
from retrieval.core.records import (
    MARKS_RECORDED,
    UNKNOWN_DATE,
    UNKNOWN_HEIGHT,
    UNKNOWN_RATER,
    Codings,
    Photos,
    SexCode,
)
from retrieval.models import MatrixRow

CHUNK = 25_000


def showable_sql(department: Department) -> str:
    return f"NOT ({' OR '.join(MatrixRow.barring_flags(department))})"


def _day(date: str) -> str:
    return f"int4send(coalesce(({date})::date - DATE '1970-01-01', {UNKNOWN_DATE}))"


_BOOKED = "coalesce(booking.booked_on, photo.taken_on)"
_BORN_LATEST = f"{_BOOKED} - make_interval(years => booking.age)"
_BORN_FROM = "coalesce(offender.birth_date, make_date(offender.birth_year, 1, 1))"

# Name, NumPy type and SQL of each packed fact. Recorded race is not among them.
_FACTS = (
    ("key", ">i8", "int8send(photo.position)"),
    ("person", ">i8", "int8send(offender.position)"),
    ("taken", ">i4", _day("coalesce(photo.taken_on, booking.booked_on)")),
    ("booked", ">i4", _day("booking.booked_on")),
    (
        "born_from",
        ">i4",
        _day(f"coalesce({_BORN_FROM}, {_BORN_LATEST} - interval '1 year')"),
    ),
    ("born_to", ">i4", _day(f"coalesce({BORN_BY}, {_BORN_LATEST})")),
    (
        "sex",
        ">i2",
        f"int2send(CASE offender.sex WHEN 'M' THEN {SexCode.MALE:d}"
        f" WHEN 'F' THEN {SexCode.FEMALE:d} ELSE {SexCode.UNKNOWN:d} END::int2)",
    ),
    ("height_cm", ">i2", f"int2send(coalesce(booking.height_cm, {UNKNOWN_HEIGHT})::int2)"),
    (
        "marks",
        ">i8",
        f"int8send(booking.mark_bits + booking.marks_checked::int * {MARKS_RECORDED}::int8)",
    ),
    ("codings", ">i4", "int4send(coded.count::int)"),
)
_LAYOUT = np.dtype([(name, kind) for name, kind, _ in _FACTS])


def _place_in(words: Sequence[str], value: str) -> str:
    return f"array_position(ARRAY{list(words)}::text[], {value}::text)"


def _number_of(field: str) -> str:
    spelling = _place_in(list(NUMBERS[field]), f"lower(booking.{field})")
    return f"(ARRAY{list(NUMBERS[field].values())})[{spelling}]"


_PLACED_MARKS = f"""(
    SELECT bit_or(1 << (
        ({_place_in(KINDS, "(mark ->> 'kind')")} - 1) * {len(PLACES)}
        + {_place_in(PLACES, "(mark ->> 'place')")} - 1
    )) FROM jsonb_array_elements(booking.marks) mark
)"""
_LOOKS = " || ".join(
    [
        f"int4send(coalesce({_PLACED_MARKS}, 0))",
        "int2send(coalesce(booking.weight_kg, 0)::int2)",
        *(f"int2send(coalesce({_number_of(field)}, 0)::int2)" for field in LOOKS),
    ]
)
_LOOKS_LAYOUT = np.dtype([("placed", ">i4"), ("weight", ">i2"), ("words", ">i2", len(LOOKS))])

Kind = Literal["offender", "booking", "photo", "coding"]
_PHOTOS_OF: dict[Kind, str] = {
    "offender": "mugshots_booking b JOIN mugshots_photo p ON p.booking_id = b.id"
    " WHERE b.offender_id = (SELECT coalesce(merged_into, id) FROM mugshots_offender"
    " WHERE id = stream) AND stream IN (b.offender_id, b.filed_under)",
    "booking": "mugshots_photo p WHERE p.booking_id = stream",
    "photo": "mugshots_photo p WHERE p.id = stream",
    "coding": "(SELECT photo_id AS id FROM mugshots_coding WHERE id = stream) p",
}

# OFFSET 0 keeps each lateral an index probe, however stale the statistics are during an import.
_REFRESH = f"""
INSERT INTO retrieval_matrixrow (
    photo_id, department_id, changed, key, offender, shown_sha256,
    withheld, juvenile, facts, looks, raters, codings
)
SELECT
    photo.id, photo.department_id, touched.position, photo.position,
    booking.offender_id, photo.shown_sha256,
    photo.withdrawn OR photo.sealed OR photo.kind <> '{PhotoKind.FACE}',
    {juvenile_sql("photo.taken_on")},
    {" || ".join(sql for _, _, sql in _FACTS)},
    {_LOOKS},
    coalesce(coded.raters, ''), coalesce(coded.packed, '{{{{}}}}')
FROM (
    SELECT found.id, max(position) AS position
    FROM unnest(%s::uuid[], %s::int8[]) event(stream, position),
        LATERAL (SELECT p.id FROM {{photos}} OFFSET 0) found
    GROUP BY found.id
) touched,
LATERAL (SELECT * FROM mugshots_photo WHERE id = touched.id OFFSET 0) photo,
LATERAL (SELECT * FROM mugshots_booking WHERE id = photo.booking_id OFFSET 0) booking,
LATERAL (
    -- After a merge, what only the booking's first record knew still holds.
    SELECT holder.position,
        coalesce(holder.birth_date, own.birth_date) AS birth_date,
        coalesce(holder.birth_year, own.birth_year) AS birth_year,
        coalesce(nullif(holder.sex, ''), own.sex) AS sex
    FROM mugshots_offender holder, mugshots_offender own
    WHERE holder.id = booking.offender_id AND own.id = booking.filed_under OFFSET 0
) offender,
LATERAL (
    SELECT count(*),
        string_agg(
            int8send(coalesce(
                (SELECT position FROM mugshots_rater WHERE id = coding.rater_id), {UNKNOWN_RATER}
            )), '' ORDER BY coding.position
        ) AS raters,
        array_agg(coding.packed ORDER BY coding.position) AS packed
    FROM mugshots_coding coding WHERE coding.photo_id = photo.id AND NOT coding.withdrawn
) coded
ON CONFLICT (photo_id) DO UPDATE SET
    (changed, offender, shown_sha256, withheld, juvenile, facts, looks, raters, codings) = (
        excluded.changed, excluded.offender, excluded.shown_sha256, excluded.withheld,
        excluded.juvenile, excluded.facts, excluded.looks, excluded.raters, excluded.codings
    )
"""

_READ = f"""
SELECT
    max(ARRAY[changed, key]),
    string_agg(facts, ''),
    string_agg(looks, ''),
    string_agg(boolsend({{showable}}), ''),
    string_agg(raters, ''),
    string_agg(
        (SELECT string_agg(rpad(packed, %s, '{packing.NOT_ASSESSED}'), '')
         FROM unnest(codings) packed),
        ''
    )
FROM (
    SELECT * FROM retrieval_matrixrow
    WHERE department_id = %s AND (changed, key) > (%s, %s)
    ORDER BY changed, key LIMIT {CHUNK}
) chunk
"""


def refresh(kind: Kind, records: Sequence[Record[Any]]) -> None:
    """Rewrite the rows of every photo that these events' streams bear on."""
    streams, positions = [each.stream for each in records], [each.position for each in records]
    query(_REFRESH.format(photos=_PHOTOS_OF[kind]), streams, positions)


def changed_since(
    department: Department, position: int, *, width: int
) -> Iterator[tuple[Photos, Codings]]:
    """In chunks, with codings padded or cut to `width` features. Call it inside one snapshot."""
    statement, after = _READ.format(showable=showable_sql(department)), [position + 1, -1]
    while True:
        ((after, *packed),) = query(statement, width, department.id, *after)
        if after is None:
            return
        photos, codings = _unpack(*packed, width=width)
        yield photos, codings
        if len(photos.key) < CHUNK:
            return


def unpacked(rows: Sequence[MatrixRow], *, width: int) -> tuple[Photos, Codings]:
    """The same arrays for a few rows that may all be shown, in the order given."""
    codings = (each for row in rows for each in row.codings)
    return _unpack(
        b"".join(row.facts for row in rows),
        b"".join(row.looks for row in rows),
        b"\1" * len(rows),
        b"".join(row.raters for row in rows),
        "".join(each[:width].ljust(width, packing.NOT_ASSESSED) for each in codings),
        width=width,
    )


def _unpack(
    packed_facts: bytes,
    packed_looks: bytes,
    searchable: bytes,
    raters: bytes,
    digits: str | None,
    *,
    width: int,
) -> tuple[Photos, Codings]:
    facts, looks = np.frombuffer(packed_facts, _LAYOUT), np.frombuffer(packed_looks, _LOOKS_LAYOUT)
    photos = Photos(
        key=facts["key"].astype(np.int64),
        person=facts["person"].astype(np.int64),
        searchable=np.frombuffer(searchable, np.bool_).copy(),
        taken=facts["taken"].astype(np.int32),
        booked=facts["booked"].astype(np.int32),
        born_from=facts["born_from"].astype(np.int32),
        born_to=facts["born_to"].astype(np.int32),
        sex=facts["sex"].astype(np.uint8),
        height_cm=facts["height_cm"].astype(np.uint8),
        marks=facts["marks"].astype(np.uint32),
        placed_marks=looks["placed"].astype(np.uint32),
        weight_kg=looks["weight"].astype(np.uint16),
        looks=looks["words"].astype(np.uint8),
    )
    characters = np.frombuffer((digits or "").encode(), np.uint8)
    codings = Codings(
        photo=np.repeat(np.arange(len(facts)), facts["codings"]),
        rater=np.frombuffer(raters, ">i8").astype(np.int64),
        values=packing.to_levels(characters).reshape(-1, width),
    )
    return photos, codings
