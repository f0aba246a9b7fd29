"""The same search in PostgreSQL, on one core, for the scan benchmark to compare with."""

import struct
import tempfile
import time
from pathlib import Path

import numpy as np
import psycopg

from benchmarks.scan_gallery import SimulatedDepartment
from hosting.local.servers import local_servers
from mugshots.core.scale import LOWEST
from retrieval.core.gallery import Gallery
from retrieval.core.records import Query
from retrieval.core.scan import SHIFT

_FACTS = ("key", "person", "taken", "born_from", "sex", "height_cm")


def sql_seconds(
    department: SimulatedDepartment, gallery: Gallery, queries: list[Query], count: int
) -> float:
    """The best time of the queries. Each must find photos that cost what the scan's do."""
    with (
        tempfile.TemporaryDirectory() as home,
        local_servers(Path(home)) as urls,
        psycopg.connect(urls.owner, autocommit=True) as connection,
    ):
        _load(connection, department)
        connection.execute("SET max_parallel_workers_per_gather = 0; SET work_mem = '1GB'")
        times = []
        for query in queries:
            statement = _statement(gallery, query, count)
            start = time.perf_counter()
            found = connection.execute(statement).fetchall()
            times.append(time.perf_counter() - start)
            ours = [
                round(sum(part.cost for part in gallery.explain(query, key)) / gallery.model.unit)
                for key in gallery.search(query, count).photos
            ]
            if ours != [cost for _, cost in found]:
                raise SystemExit("The search in SQL disagrees with the scan.")
        return min(times)


def _load(connection: psycopg.Connection, department: SimulatedDepartment) -> None:
    codes = department.model.encode(department.codings, len(department.photos.key))
    columns = {name: (getattr(department.photos, name), 4) for name in _FACTS}
    columns |= {f"f{index}": (column, 2) for index, column in enumerate(codes.T)}
    # PostgreSQL's binary COPY format: a field count, then each field's size and value.
    layout = [("fields", ">i2")]
    for name, (_, size) in columns.items():
        layout += [(f"{name}_size", ">i4"), (name, f">i{size}")]
    rows = np.empty(len(codes), dtype=layout)
    rows["fields"] = len(columns)
    for name, (values, size) in columns.items():
        rows[f"{name}_size"], rows[name] = size, values
    declared = ", ".join(f"{name} int{size} NOT NULL" for name, (_, size) in columns.items())
    connection.execute(f"CREATE UNLOGGED TABLE photo ({declared})")
    with connection.cursor().copy("COPY photo FROM STDIN (FORMAT BINARY)") as copy:
        copy.write(b"PGCOPY\n\xff\r\n\0" + struct.pack(">ii", 0, 0))
        for part in np.array_split(rows, 100):
            copy.write(part.tobytes())
        copy.write(struct.pack(">h", -1))
    connection.execute("VACUUM ANALYZE photo")


def _statement(gallery: Gallery, query: Query, count: int) -> str:
    model, costs = gallery.model, []
    assert model.learned
    terms = model.terms[2 * model.learned.poor_view.explains(query.answers)]
    for part in gallery.explain(query, photo=0):
        scale, offset, cap = terms[part.feature, part.answer - LOWEST]
        gap = f"((f{part.feature} * {scale} - ({offset})) >> {SHIFT})"
        blank = round(part.typical_cost / model.unit)
        costs.append(
            f"CASE f{part.feature} WHEN 0 THEN {blank} ELSE least({gap} * {gap}, {cap}) END"
        )
    filters = query.filters
    # The filtered facts are the same on all of a person's bookings here, which spares SQL a join.
    return f"""
        SELECT key, cost FROM (
            SELECT DISTINCT ON (person) key, {" + ".join(costs)} AS cost
            FROM photo
            WHERE sex IN (0, {filters.sex:d})
                AND born_from BETWEEN {filters.born[0]} AND {filters.born[1]}
                AND height_cm BETWEEN {filters.height_cm[0]} AND {filters.height_cm[1]}
            ORDER BY person, abs(taken - {query.incident}), taken DESC, key DESC
        ) AS shown
        ORDER BY cost LIMIT {count}
    """
