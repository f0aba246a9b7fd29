"""Fetching a batch of rows by one index probe each. Sealed rows are included."""

from collections import namedtuple
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import F, Lookup, Q, Value
from django.db.models.sql import Query

from ledger.postgres import query


def uuid_array(ids: Iterable[UUID]) -> str:
    """For `%s::uuid[]`. psycopg takes several times as long over a list."""
    return "{" + ",".join([id.hex for id in ids]) + "}"


class Among(Lookup):
    """As one array, since Django takes longer over a long `IN (…)` than PostgreSQL does."""

    def __init__(self, field: str, ids: Iterable[UUID]) -> None:
        super().__init__(F(field), Value(uuid_array(ids)))

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, _ = compiler.compile(self.lhs)
        array, parameters = compiler.compile(self.rhs)
        return f"{column} = ANY({array}::uuid[])", parameters


def fetch_rows(model: Any, column: str, wanted: Collection[Any], department: UUID) -> list[Any]:
    sql, terms = _statement(model, column, ("*",), Q(department_id=department))
    return list(model._base_manager.raw(sql, [list(wanted), *terms])) if wanted else []


def fetch_values(
    model: Any, column: str, wanted: Collection[Any], names: Iterable[str], where: Q | None = None
) -> list[Any]:
    """Named tuples of these columns, which cost far less than instances."""
    if not wanted:
        return []
    row = _row_type(tuple(names))
    sql, terms = _statement(model, column, row._fields, where)
    array = uuid_array(wanted) if isinstance(next(iter(wanted)), UUID) else list(wanted)
    return list(map(row._make, query(sql, array, *terms)))


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names)


@lru_cache(256)
def _statement(model: Any, column: str, names: tuple[str, ...], where: Q | None) -> tuple[str, Any]:
    """`where` stays outside the lateral, so that it cannot draw the planner to another index."""
    rows = Query(model, alias_cols=False)
    compiler = rows.get_compiler(connection=connection)
    condition, terms = compiler.compile(rows.build_where(where)) if where else ("true", ())
    kind = model._meta.get_field(column).cast_db_type(connection)
    return (
        f"SELECT {', '.join(f'found.{name}' for name in names)} FROM unnest(%s::{kind}[]) wanted,"
        f" LATERAL (SELECT * FROM {model._meta.db_table} WHERE {column} = wanted OFFSET 0) found"
        f" WHERE {condition}"
    ), terms
