"""What the ledger needs of PostgreSQL that the ORM does not offer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

M = TypeVar("M", bound=models.Model)


def query(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


def prepared(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    """As `query`, but planned once for each connection, which is most of a short statement's cost.

    Only for fixed text that reaches a few rows by an index. A plan is kept until its tables are
    next analysed, and one made for a small table would be ruinous in the middle of a large import.
    """
    database = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    database.validate_no_broken_transaction()
    database.ensure_connection()
    with database.wrap_database_errors, psycopg.Cursor(database.connection) as cursor:
        cursor.execute(statement, parameters, prepare=True, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []


def forget_plans() -> None:
    """For when tables have changed in a way that PostgreSQL does not notice."""
    query("DISCARD PLANS")


def load(model: type[M], where: str, *parameters: Any, **extra: str) -> M | None:
    """One row, for paths where building a queryset would cost more than running it.

    The table is `it` in `where`. Each of `extra` is SQL for one more attribute.
    """
    names, columns = _layout(model)
    selected = ", ".join([columns, *extra.values()])
    statement = f"SELECT {selected} FROM {model._meta.db_table} it WHERE {where}"
    for row in prepared(statement, *parameters):
        found = model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
        vars(found).update(zip(extra, row[len(names) :], strict=True))
        return found
    return None


def update(model: type[models.Model], id: UUID, /, **values: Any) -> None:
    """Likewise, for plain values in one row."""
    database = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [model._meta.get_field(name) for name in values]
    stored = (field.get_db_prep_save(values[field.name], database) for field in fields)
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    prepared(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", *stored, id)


@cache
def _layout(model: Any) -> tuple[list[str], str]:
    fields = model._meta.concrete_fields
    return [field.attname for field in fields], ", ".join(f'it."{f.column}"' for f in fields)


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
            query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


@contextmanager
def advisory_lock(name: str, *, wait: bool) -> Iterator[bool]:
    """A lock across processes that dies with its holder. Yields whether it was taken."""
    function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
    ((answer,),) = query(f"SELECT {function}(hashtextextended(%s, 0))", name)
    taken = answer is not False
    try:
        yield taken
    finally:
        if taken:
            query("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", name)
