"""Filling an empty installation from a backup, and reopening it."""

import gzip
import os
import shutil
from collections import Counter
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from accounts.acts import Act
from accounts.events import Reopened, Restored
from accounts.models import Department, User
from hosting.local.home import KEYS, write_secret
from hosting.recovery.archive import Backup
from hosting.recovery.backup import APPS, Manifest, copy_statement
from ledger.models import Chain
from ledger.postgres import query
from ledger.refusals import Conflict, Invalid
from ledger.verification import verify
from mugshots.journal import Action, read
from orders.operations.journal import reapply

SETTINGS = {"django": "SECRET_KEY", "signing": "LEDGER_SIGNING_KEY"}
NO_JOURNAL = (
    "Sign-in stays closed until `mugbook reopen --journal DIR` applies later orders again, "
    "or `mugbook reopen --no-journal ADMINISTRATOR` attests that there is no journal."
)


def restore(backup: Backup, *, at: datetime) -> Manifest:
    """Runs as the database's owner. Sign-in is closed afterwards, until `reopen`."""
    if Chain._meta.db_table in connection.introspection.table_names() and Chain.objects.exists():
        raise Conflict("This installation is not empty. Restore into a new one.")
    backup.check()
    (manifest,) = (Manifest.model_validate_json(f.read()) for _, f in backup.under("about"))
    keys = {name: file.read().decode() for name, file in backup.under("keys")}
    for name, variable in KEYS.items():
        if os.environ.get(variable, keys[name]) != keys[name]:
            opened = f"age -d -i {backup.identity} {backup.path} | tar -xO"
            read_key = opened if backup.identity else f"tar -xOf {backup.path}"
            raise Conflict(f"Set {variable} to the backup's own key first: {read_key} keys/{name}")
        setattr(settings, SETTINGS[name], keys[name])
    _migrate_to(manifest)
    kept = settings.LEDGER_CHECKPOINTS
    with TemporaryDirectory() as folder, transaction.atomic():
        settings.LEDGER_CHECKPOINTS = _extract(backup, "checkpoints", Path(folder))
        _load_tables(backup, manifest)
        call_command("migrate", verbosity=0)
        query("SET CONSTRAINTS ALL DEFERRED")
        verify()
        for name, file in backup.under("files"):
            default_storage.save(name, ContentFile(file.read()))
        for department in Department.objects.all():
            Act(department, None, at).append(
                department.id, Restored(backup_taken_at=manifest.taken_at)
            )
        _adopt(backup, keys, Path(folder), kept)
    settings.LEDGER_CHECKPOINTS = kept
    return manifest


def reopen(*, journal: Path | None, administrator: User | None, at: datetime) -> Counter[Action]:
    """Apply a journal's orders again, or record an attestation that there is no journal."""
    closed = list(Department.objects.filter(awaiting_journal=True))
    if journal and not holds_journal(journal):
        raise Invalid(f"{journal} holds no journal of these departments. {NO_JOURNAL}")
    total = Counter[Action]()
    for department in closed:
        again = reapply(Act(department, None, at), journal) if journal else Counter[Action]()
        own = administrator if administrator and administrator.department == department else None
        reopened = Reopened(
            expunged_again=again["expunged"] if journal else None,
            attested_by=administrator.id if administrator else None,
        )
        Act(department, own, at).append(department.id, reopened)
        total += again
    return total


def applied_again(orders: Counter[Action]) -> tuple[dict[str, int], str]:
    """For a command's report, as data and in words."""
    counts = {action: orders[action] for action in get_args(Action)}
    said = ", ".join(f"{count} {action}" for action, count in counts.items())
    return {f"{a}_again": count for a, count in counts.items()}, f"Orders applied again: {said}."


def holds_journal(folder: Path) -> bool:
    """The wrong folder must not pass for a journal with nothing in it."""
    return any(read(id, folder) for id in Department.objects.values_list("id", flat=True))


def _migrate_to(manifest: Manifest) -> None:
    """To the schema that the backup was taken under. Later migrations then run on its data."""
    executor = MigrationExecutor(connection)
    if set(manifest.migrations) - set(executor.loader.graph.nodes):
        raise Conflict("This backup is from a newer Mugbook. Upgrade first.")
    latest = dict(manifest.migrations)
    for app in APPS:
        call_command("migrate", app, latest.get(app, "zero"), verbosity=0)


def _load_tables(backup: Backup, manifest: Manifest) -> None:
    with connection.cursor() as cursor:
        for table, file in backup.under("tables"):
            statement = copy_statement(table, manifest.columns[table], "FROM STDIN")
            with gzip.open(file) as rows, cursor.copy(statement) as copy:
                shutil.copyfileobj(rows, copy)
        # Migrations cannot alter a table whose foreign keys still wait to be checked, so
        # the checks stay immediate until the last migration has run.
        cursor.execute("ANALYZE; SET CONSTRAINTS ALL IMMEDIATE")
        loaded = [model for model in apps.get_models() if model._meta.db_table in manifest.columns]
        for statement in connection.ops.sequence_reset_sql(no_style(), loaded):
            cursor.execute(statement)


def _extract(backup: Backup, folder: str, into: Path) -> Path:
    """Files that are there already stay: they are newer than the backup."""
    for name, file in backup.under(folder):
        if not (into / name).exists():
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            (into / name).write_bytes(file.read())
    return into


def _adopt(backup: Backup, keys: dict[str, str], checkpoints: Path, kept: Path) -> None:
    for name, key in keys.items():
        if name not in KEYS or KEYS[name] not in os.environ:
            write_secret(settings.HOME, name, key)
    # Checkpoints of what was lost would show every restored chain as shortened.
    if any(kept.iterdir()):
        kept.rename(kept.with_name(f"checkpoints-before-restore-{timezone.now():%Y%m%dT%H%M%S}"))
    shutil.copytree(checkpoints, kept, dirs_exist_ok=True)
    _extract(backup, "journal", settings.HOME / "journal")
