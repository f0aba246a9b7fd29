"""Rebuilding the projections from the events alone."""

from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import transaction

from ledger import queries
from ledger.models import Chain, Projection, restated
from ledger.postgres import forget_plans, query, snapshot
from ledger.registry import TYPES, Event, Record, project

_COLUMNS = "stream, version, type, schema, actor, occurred_at, text"


def projections() -> list[type[Projection]]:
    return [m for m in apps.get_models() if issubclass(m, Projection) and not m._meta.proxy]


def differences() -> dict[str, int]:
    """Rows that differ from a replay, by table. Changes nothing and holds up no writer."""
    with snapshot():
        found = _replay_aside()
        transaction.set_rollback(True)
    return found


@transaction.atomic
def rebuild() -> dict[str, int]:
    """Replace every table that differs from a replay. Writers wait meanwhile."""
    query("LOCK TABLE ledger_chain IN EXCLUSIVE MODE")
    found = _replay_aside()
    for model in projections():
        table = model._meta.db_table
        if table in found:
            live = _live(table)
            for column in model.unprojected:
                query(
                    f"UPDATE pg_temp.{table} replayed SET {column} = live.{column}"
                    f" FROM {live} live WHERE live.id = replayed.id"
                )
            query(f"DELETE FROM {live}")
            query(f"INSERT INTO {live} SELECT * FROM pg_temp.{table}")
        query(f"DROP TABLE pg_temp.{table}")
    return found


def _replay_aside() -> dict[str, int]:
    """Temporary tables hide the live ones of the same name, so the handlers run unchanged."""
    tables = [model._meta.db_table for model in projections()]
    # They bypass the shared cache, and their own is 8 MB by default.
    query("SET LOCAL temp_buffers = '512MB'")
    for table in tables:
        query(f"CREATE TEMPORARY TABLE {table} (LIKE {_live(table)} INCLUDING ALL) ON COMMIT DROP")
    replayed = 0
    for chain in Chain.objects.order_by("id").values_list("id", flat=True):
        stand_ins = restated(chain)
        for batch in queries.rows_in_batches(chain, _COLUMNS):
            # An earlier plan may be for the live table, or for a far smaller one.
            forget_plans()
            for row in batch:
                row["text"] = row["text"] or stand_ins.get(row["position"])
            project(_record(chain, row) for row in batch if row["text"] is not None)
            replayed += 1
            # Autovacuum never sees temporary tables, and handlers need sound query plans.
            if replayed.bit_count() == 1:
                query(f"ANALYZE {', '.join(tables)}")
    counts = {model._meta.db_table: _differing_rows(model) for model in projections()}
    return {table: count for table, count in counts.items() if count}


def _record(chain: UUID, row: dict[str, Any]) -> Record[Event]:
    event = TYPES[row["type"], row["schema"]].model_validate_json(row["text"])
    place = row["position"], row["stream"], row["version"]
    return Record(chain, *place, row["actor"], row["occurred_at"], event)


def _differing_rows(model: type[Projection]) -> int:
    table, key = model._meta.db_table, model._meta.pk.column
    columns = [f.column for f in model._meta.concrete_fields if f.column not in model.unprojected]
    live, replayed = (", ".join(f'{side}."{c}"' for c in columns) for side in ("live", "replayed"))
    ((count,),) = query(
        f"SELECT count(*) FROM {_live(table)} live FULL JOIN pg_temp.{table} replayed"
        f" ON live.{key} = replayed.{key} WHERE ROW({live}) IS DISTINCT FROM ROW({replayed})"
    )
    return int(count)


def _live(table: str) -> str:
    ((schema,),) = query("SELECT quote_ident(current_schema())")
    return f"{schema}.{table}"
