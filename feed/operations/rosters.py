"""Importing the rosters that have arrived, oldest first. One that is in doubt holds up no other."""

import logging
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from django.db import transaction
from django.db.models import Max

from accounts.acts import Act
from feed import queries
from feed.operations import erasure
from ledger import store
from ledger.queries import history
from ledger.refusals import Invalid
from mugshots import journal
from mugshots.core.keys import folded
from mugshots.events.imports import ImportConfirmed, ImportStopped
from mugshots.importing import columns, dates, photo_names
from mugshots.importing.rosters import Options, Roster
from mugshots.importing.staging import ADDED, Folder
from mugshots.models import Import, SavedMapping
from mugshots.operations.imports import jobs, mappings, previews

# What stopped it may have passed, such as a full disk.
RETRY_AFTER = timedelta(hours=1)
_WHO = ("booking_number", "person_id", "surname", "given_names", "name", "birth_date")
log = logging.getLogger(__name__)


def import_waiting(act: Act) -> None:
    for job in queries.unfinished(act.department.id).order_by("written_at", "position"):
        folder = Folder.of(job.department_id, job.id)
        if job.is_waiting and _is_due(act, folder):
            _start_or_hold(act, job, folder, _problem(act, folder))
        jobs.carry_out(job.id)


def _is_due(act: Act, folder: Folder) -> bool:
    """An administrator's answer for one file may settle others with the same headers."""
    if not (note := folder.upload("problem")):
        return True
    checked = datetime.fromtimestamp(note.stat().st_mtime, UTC)
    saved = SavedMapping.objects.filter(department=act.department).values_list("id", flat=True)
    answered = history(act.department.id, list(saved)).aggregate(at=Max("recorded_at"))["at"]
    return act.at - checked > RETRY_AFTER or bool(answered and answered >= checked)


@transaction.atomic
def _start_or_hold(act: Act, job: Import, folder: Folder, problem: str) -> None:
    store.lock(job.department_id)
    job.refresh_from_db()
    if not job.is_waiting:
        return
    if not problem:
        folder.forget("problem")
        act.append(job.id, ImportConfirmed())
        return
    # It will be here for a while, and may bring people who were expunged before it came.
    if job.state == Import.State.UPLOADED and journal.barred(job.department_id).expunged_on:
        erasure.strike_out(act, job)
        job.refresh_from_db()
        problem = _problem(act, folder)
    if problem and job.is_waiting:
        folder.keep("problem", [problem.encode(errors="replace")])
        if job.state == Import.State.UPLOADED:
            act.append(job.id, ImportStopped())


def _problem(act: Act, folder: Folder) -> str:
    """Why it needs an administrator, if it does."""
    if not (table := folder.upload("table")):
        return folder.note("refusal") or previews.GONE
    try:
        doubt = next(_doubts(act, table, folder.options), folder.note("doubt"))
    except Invalid as refusal:
        return str(refusal)
    except Exception as error:
        log.error("A file of the feed could not be checked: %s", type(error).__name__)
        return f"An unexpected error stopped it ({type(error).__name__})."
    confirmed = folder.upload("options")
    return "" if confirmed else doubt


def _doubts(act: Act, table: Path, given: Options) -> Iterator[str]:
    """Beyond what any import refuses: what someone would have seen in an upload's preview."""
    with mappings.opened(act, table, given) as (roster, options):
        next(roster.bookings(options, act.today), None)
        for order, count in roster.date_orders.items():
            is_many = count > dates.STRAY_SHARE * roster.date_orders.total()
            if is_many and options.date_order not in (None, order):
                yield "Some of its dates do not fit the remembered order of day and month."
        if not roster.transactions:
            yield from _doubts_of_columns(act, roster, options)


def _doubts_of_columns(act: Act, roster: Roster, options: Options) -> Iterator[str]:
    headers, fields = roster.table.headers, roster.fields(options)
    settled = set(map(folded, [*options.columns, *ADDED]))
    unread = [at for at, name in enumerate(headers) if not (fields[at] or folded(name) in settled)]
    rows = [cells for _, cells in islice(roster.table.rows(), previews.ROWS)]
    for at in unread:
        _, field = columns.meaning(headers[at]) or (0, "")
        if field in _WHO and field in fields:
            yield (
                f"Both “{headers[fields.index(field)]}” and “{headers[at]}” could be the column "
                f"for: {columns.LABELS[field].lower()}. Say which it is."
            )
        if any(photo_names.has_image_extension(cells[at]) for cells in rows):
            yield f"The column “{headers[at]}” seems to name photos. Say what they show."
    unknown = [headers[at] for at in unread if not columns.is_known(headers[at])]
    if unknown and (missing := _missing(act, fields)):
        yield (
            f"No column was recognised as: {columns.LABELS[missing].lower()}. "
            f"Say whether it is one of: {', '.join(unknown[:40])}."
        )


def _missing(act: Act, fields: Sequence[str]) -> str:
    """A field that rosters usually have, which a renamed column would silently take away."""
    if not {"surname", "name"}.intersection(fields):
        return "surname"
    tables = SavedMapping.objects.filter(department=act.department, headers=[])
    usual = tables.order_by("position").values_list("fields", flat=True).last() or ()
    return next((f for f in usual if f and f not in (*fields, *_WHO[2:5])), "")
