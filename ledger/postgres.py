"""What the ledger needs of PostgreSQL that the ORM does not offer."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection, models, transaction

M = TypeVar("M", bound=models.Model)


def query(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


def load(model: type[M], where: str, *parameters: Any, **extra: str) -> M | None:
    """One row, for paths where building a queryset would cost more than running it.

    The table is `it` in `where`. Each of `extra` is SQL for one more attribute.
    """
    names, columns, as_json = _layout(model)
    selected = ", ".join([columns, *extra.values()])
    for row in query(
        f"SELECT {selected} FROM {model._meta.db_table} it WHERE {where}", *parameters
    ):
        values = list(row[: len(names)])
        for index in as_json:
            values[index] = values[index] and json.loads(values[index])
        found = model.from_db(connection.alias, names, values)
        vars(found).update(zip(extra, row[len(names) :], strict=True))
        return found
    return None


def update(model: type[models.Model], id: UUID, /, **values: Any) -> None:
    """Likewise, for plain values in one row."""
    fields: list[Any] = [model._meta.get_field(name) for name in values]
    prepared = (f.get_db_prep_save(values[f.name], connection) for f in fields)
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    query(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", *prepared, id)


@cache
def _layout(model: Any) -> tuple[list[str], str, list[int]]:
    fields = model._meta.concrete_fields
    return (
        [field.attname for field in fields],
        ", ".join(f'it."{field.column}"' for field in fields),
        [index for index, field in enumerate(fields) if isinstance(field, models.JSONField)],
    )


def copy_rows(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert with COPY. Every row has the same keys, which are column names, in the same order."""
    if not rows:
        return
    columns = ", ".join(map(connection.ops.quote_name, rows[0]))
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {model._meta.db_table} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(tuple(row.values()))


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see the database at one instant, whatever is appended meanwhile."""
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost:
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


@contextmanager
def sole_holder(name: str, *, wait: bool) -> Iterator[bool]:
    """A lock across processes that dies with its holder. Yields whether it was taken."""
    function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        taken = cursor.fetchone()[0] is not False
    try:
        yield taken
    finally:
        if taken:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [name])
