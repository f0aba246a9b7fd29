"""Fetching a batch of rows by one index probe each.

During an import the statistics lag far behind the tables, and the planner would answer a plain
`IN (…)` by reading the whole table for every batch.
"""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import models

from ledger.postgres import query


def fetch_rows(model: Any, column: str, wanted: Collection[Any], department: UUID) -> list[Any]:
    """Sealed rows included."""
    sql = _sql(model, column, "found.*", "department_id = %s")
    return list(model._base_manager.raw(sql, [list(wanted), department])) if wanted else []


def probe_rows(
    model: type[models.Model], column: str, wanted: Collection[Any], department: UUID, kind: Any
) -> list[Any]:
    """As `probe`, but as named tuples of a few columns, which cost far less than instances."""
    sql = _sql(model, column, ", ".join(f"found.{f}" for f in kind._fields), "department_id = %s")
    return list(map(kind._make, query(sql, list(wanted), department))) if wanted else []


def fetch_values(
    model: type[models.Model],
    column: str,
    wanted: Collection[Any],
    values: str,
    where: str = "true",
) -> list[tuple[Any, ...]]:
    return query(_sql(model, column, values, where), list(wanted)) if wanted else []


def _sql(model: type[models.Model], column: str, values: str, where: str) -> str:
    kind = "text" if column.endswith("key") else "uuid"
    return (
        f"SELECT {values} FROM unnest(%s::{kind}[]) wanted, LATERAL (SELECT * FROM"
        f" {model._meta.db_table} WHERE {column} = wanted OFFSET 0) found WHERE {where}"
    )
