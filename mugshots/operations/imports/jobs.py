"""An import's life: uploaded, previewed, confirmed, carried out by a worker, and cleared away."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from uuid import UUID, uuid4

from django.core.files import File
from django.db import transaction

from accounts.actors import FeedAct
from accounts.acts import Act, operation, slow_operation
from accounts.models import Department
from accounts.roles import Right
from ledger import store
from ledger.postgres import advisory_lock
from ledger.refusals import Conflict, Invalid, Refusal
from messaging import broker
from mugshots.events.imports import (
    ImportConfirmed,
    ImportDiscarded,
    ImportFinished,
    ImportStopped,
    ImportUploaded,
)
from mugshots.importing.rosters import Options
from mugshots.importing.staging import Folder
from mugshots.models import Import
from mugshots.operations.imports import codings, expected_photos, mappings, previews, rosters
from mugshots.operations.imports.runs import Run

KEPT_FOR = timedelta(days=30)
log = logging.getLogger(__name__)


@slow_operation(Right.EDIT_OFFENDERS)
def upload(act: Act, *, kind: str, file: File | None, photos: File | None) -> UUID:
    """Files' own names are dropped, since they may name a person."""
    if not file and (kind == Import.Kind.CODINGS or not photos):
        raise Invalid("Choose a file to import.", field="file")
    if photos and kind == Import.Kind.CODINGS:
        raise Invalid("Import the photos with their roster, and the codings after.", field="photos")
    id = uuid4()
    folder = Folder.of(act.department.id, id)
    try:
        for name, given in (("table", file), ("photos", photos)):
            if given:
                folder.keep(name, given.chunks())
        # What an option can settle is left for the preview.
        found = previews.look_over(act, kind, folder, Options())
        if found.problem and not (found.headers and found.problem.field):
            raise found.problem
        return act.create(ImportUploaded(kind=kind), id)
    except BaseException:
        folder.drop()
        raise


@slow_operation(Right.EDIT_OFFENDERS)
def confirm(act: Act, *, job: UUID, options: Options, save: bool = False) -> UUID:
    """Also takes up again an import that stopped. `save` remembers the options."""
    row = act.find(Import, job)
    if row.is_waiting:
        found = previews.look_over(act, row.kind, Folder.of(act.department.id, job), options)
        if found.problem:
            raise found.problem
        if save and found.headers:
            unkeyed = replace(act, idempotency=None)
            mappings.save_mapping(unkeyed, headers=found.headers, options=found.options)
    return _confirm(act, job, options)


@operation(Right.EDIT_OFFENDERS)
def _confirm(act: Act, job: UUID, options: Options) -> UUID:
    folder = Folder.of(act.department.id, job)
    if not act.find(Import, job).is_waiting:
        raise Conflict("This import has already been started, or was discarded.")
    folder.keep("options", [options.model_dump_json().encode()])
    transaction.on_commit(partial(_send, job), robust=True)
    return act.append(job, ImportConfirmed())


@operation(Right.EDIT_OFFENDERS)
def discard(act: Act, *, job: UUID) -> UUID:
    """Stops it, and deletes its files. What it has imported stays."""
    if act.find(Import, job).is_over:
        raise Conflict("This import is already over.")
    act.append(job, ImportDiscarded())
    Folder.of(act.department.id, job).drop()
    return job


def carry_out(job: UUID) -> None:
    """In a worker. The lock dies with it, so `tend` can tell a lost import from a slow one."""
    with advisory_lock(f"import {job}", wait=False) as taken:
        running = Import.objects.filter(id=job, state=Import.State.RUNNING)
        if not (taken and (row := running.first())):
            return

        def progress(stage: str, done: int, total: int) -> None:
            if not running.update(stage=stage, done=done, total=total):
                raise Invalid("The import was discarded.")

        folder = Folder.of(row.department_id, job)
        kind = FeedAct if row.from_feed and not row.by else Act
        act = replace(kind.by_system(row.department), user=row.by, request_id=job)
        run, problem = Run(act, folder, progress, row if row.from_feed else None), ""
        try:
            folder.drop_reports()
            if not folder.uploads.exists():
                raise Invalid(previews.GONE)
            _work(run, row.kind, folder.upload("table"), folder.upload("photos"), folder.options)
        except Refusal as refusal:
            problem = str(refusal)
        except Exception as error:
            # Its type alone: a database error's text may quote a row.
            log.error("Import %s stopped: %s", job, type(error).__name__)
            problem = f"An unexpected error stopped it ({type(error).__name__})."
        with transaction.atomic():
            store.lock(row.department_id)
            if not running.exists():
                # One that was only interrupted keeps its files.
                if Import.objects.get(id=job).state == Import.State.DISCARDED:
                    folder.drop()
            elif problem:
                folder.keep("problem", [problem.encode()])
                run.act.append(job, ImportStopped())
            else:
                run.act.append(job, ImportFinished(kind=row.kind, counts=run.counts))
                transaction.on_commit(folder.drop_uploads)


def import_now(
    act: Act, *, kind: str, table: Path | None, photos: Path | None = None, options: Options
) -> Run:
    """From files on the server. A run that changes nothing leaves no event."""
    job = uuid4()
    run = Run(replace(act, request_id=job), Folder.of(act.department.id, job))
    _work(run, kind, table, photos, options)
    if run.changed_anything:
        run.act.create(ImportFinished(kind=kind, counts=run.counts), job)
    return run


def _work(run: Run, kind: str, table: Path | None, photos: Path | None, options: Options) -> None:
    if table and kind == Import.Kind.CODINGS:
        codings.import_codings(run, table, options.encoding)
    else:
        rosters.import_roster(run, table, photos, options)


def tend(*, at: datetime) -> None:
    """Restart imports whose worker was lost, and clear away old uploads and reports."""
    for job in Import.objects.filter(state=Import.State.RUNNING).values_list("id", flat=True):
        with advisory_lock(f"import {job}", wait=False) as lost:
            pass
        if lost:
            _send(job)
    waiting = Import.objects.filter(state__in=Import.WAITING, created_at__lt=at - KEPT_FOR)
    for row in waiting:
        discard(Act(row.department, None, at), job=row.id)
    over = Import.objects.filter(state__in=Import.OVER)
    for department in Department.objects.values_list("id", flat=True):
        for folder in Folder.every(department):
            if datetime.fromtimestamp(folder.path.stat().st_mtime, UTC) < at - KEPT_FOR:
                folder.drop()
            elif folder.uploads.exists() and over.filter(id=folder.path.name).exists():
                # Its worker was killed between the last event and the clearing away.
                folder.drop_uploads()
    expected_photos.forget(before=at - KEPT_FOR)


def _send(job: UUID) -> None:
    # If the broker is down, `tend` sends it later.
    with suppress(broker.BrokerDown):
        broker.send("mugshots.run_import", str(job))
