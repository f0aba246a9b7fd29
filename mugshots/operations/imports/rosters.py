"""Importing a roster, and the photos that come with it."""

from contextlib import ExitStack
from pathlib import Path

from django.db import transaction

from accounts.acts import Act
from accounts.roles import Right
from ledger import store
from mugshots.importing.bookings import ParsedBooking
from mugshots.importing.folders import files_in
from mugshots.importing.photo_claims import PhotoAssignment, PhotoClaims
from mugshots.importing.rosters import Options, Roster
from mugshots.models import Import
from mugshots.operations.imports import expected_photos, late_rows, mappings, photos
from mugshots.operations.imports.plans import ImportPlan
from mugshots.operations.imports.runs import Run, batches


def import_roster(run: Run, table: Path | None, images: Path | None, options: Options) -> None:
    """With no table, the photos go to bookings that are here already."""
    act = run.act
    act.require(Right.EDIT_OFFENDERS)
    with ExitStack() as stack:
        # Opened first, so that a bad archive is refused before anything is imported.
        files = stack.enter_context(files_in(images)) if images else None
        claims = PhotoClaims()
        if table:
            roster, options = stack.enter_context(mappings.opened(act, table, options))
            claims = PhotoClaims(roster.table.headers, roster.fields(options))
            _import_bookings(run, roster, options, claims, with_files=files is not None)
        if files is not None or claims.enclosed:
            photos.import_photos(run, files, claims)


def _import_bookings(
    run: Run, roster: Roster, options: Options, claims: PhotoClaims, *, with_files: bool
) -> None:
    done = 0
    for batch in batches(roster.bookings(options, run.act.today)):
        done += sum(len(reading.rows) for reading in batch)
        # Taken now, since the plan blanks the rows of the expunged.
        typed = [reading.rows for reading in batch]
        with transaction.atomic():
            act = run.act
            store.lock(act.department.id)
            run.progress("bookings", done, roster.total_rows)
            if run.arrival:
                plan = _carry_out_arrival(act, run.arrival, batch, claims)
            else:
                plan = ImportPlan(act.department.id, batch)
                plan.carry_out(act)
            # Under the lock, so that an expungement cannot miss a row on its way to the report.
            for reading in batch:
                if reading.problem:
                    run.reject_rows(roster.table.headers, reading.rows, reading.problem)
        for outcome, reading, rows in zip(plan.outcomes, batch, typed, strict=True):
            number = reading.booking.booking_number
            if with_files:
                claims.note(rows, number=number, problem=reading.problem)
            if reading.problem:
                continue
            run.counts[outcome] += 1
            if reading.flags:
                run.counts["flagged"] += 1
            if found := roster.transactions:
                claims.enclosed += [
                    PhotoAssignment(f, number) for row, _ in rows for f in found.faces[row]
                ]


def _carry_out_arrival(
    act: Act, job: Import, batch: list[ParsedBooking], columns: PhotoClaims
) -> ImportPlan:
    """A file of the feed may be older than one before it, and its photos come apart from it."""
    assert job.written_at
    typed, claims = [each.rows for each in batch], PhotoClaims(columns.headers, columns.fields)
    plan = late_rows.plan(act.department.id, batch, job.written_at)
    plan.carry_out(act)
    late_rows.remember(act.department.id, batch, job.written_at)
    for reading, rows in zip(batch, typed, strict=True):
        claims.note(rows, number=reading.booking.booking_number, problem=reading.problem)
    expected_photos.remember(job, claims)
    return plan
