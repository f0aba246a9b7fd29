"""Copying a running installation as it stood at one instant."""

import gzip
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from hosting.local.home import read_secret
from hosting.recovery import archive
from ledger import checkpoints
from ledger.models import Chain
from ledger.postgres import snapshot
from ledger.registry import Value
from mugshots import journal
from mugshots.file_checks import Damage, check_all

APPS = ("ledger", "accounts", "mugshots", "feed", "retrieval", "witnesses", "analytics")
LEFT_OUT = {
    # Access that was revoked after the backup must not come back with it.
    *("accounts_apitoken", "accounts_guesses", "witnesses_credential"),
    # Embeddings never leave the server. The photo worker makes them again.
    *("mugshots_embedding", "mugshots_photowork"),
    *("retrieval_photomeasures", "retrieval_probevectors"),
}


class Manifest(Value):
    taken_at: datetime
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    events: int


def back_up(
    path: Path, *, at: datetime, recipients: Sequence[str] = ()
) -> tuple[Manifest, list[Damage]]:
    """A damaged photo file is left out and returned, since the rest must still be backed up."""
    # Checkpoints before the snapshot and files after it: none is then ahead of it or missing.
    checkpoints.sign_all(at=at)
    signed = list(_in_folder(settings.LEDGER_CHECKPOINTS))
    with archive.writing(path, recipients) as add:
        with snapshot():
            manifest = _manifest(at)
            add("about/manifest.json", manifest.model_dump_json().encode())
            add("keys/django", settings.SECRET_KEY.encode())
            add("keys/signing", settings.LEDGER_SIGNING_KEY.encode())
            if demo := read_secret(settings.HOME, "demo"):
                add("keys/demo", demo.encode())
            for folder, files in (
                ("checkpoints", signed),
                ("journal", _in_folder(journal.home())),
            ):
                for name, content in files:
                    add(f"{folder}/{name}", content)
            for table, columns in manifest.columns.items():
                _add_table(add, table, columns)
        damaged = check_all(lambda name, content: add(f"files/{name}", content))
    return manifest, damaged


def copy_statement(table: str, columns: list[str], direction: str) -> str:
    quote = connection.ops.quote_name
    return f"COPY {quote(table)} ({', '.join(map(quote, columns))}) {direction}"


def _manifest(at: datetime) -> Manifest:
    models = [
        m for app in APPS for m in apps.get_app_config(app).get_models(include_auto_created=True)
    ]
    return Manifest(
        taken_at=at,
        migrations=sorted(MigrationRecorder(connection).applied_migrations()),
        columns={
            model._meta.db_table: [
                str(f.column) for f in model._meta.concrete_fields if not f.generated
            ]
            for model in models
            if model._meta.db_table not in LEFT_OUT
        },
        events=sum(Chain.objects.values_list("position", flat=True)),
    )


def _add_table(add: archive.Add, table: str, columns: list[str]) -> None:
    with TemporaryFile() as spool:
        with (
            gzip.open(spool, "wb", compresslevel=1) as packed,
            connection.cursor() as cursor,
            cursor.copy(copy_statement(table, columns, "TO STDOUT")) as rows,
        ):
            packed.writelines(map(bytes, rows))
        add(f"tables/{table}", spool)


def _in_folder(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        with suppress(IsADirectoryError, FileNotFoundError):
            yield str(path.relative_to(folder)), path.read_bytes()
