"""What an upload would do, judged on its first rows. Nothing is changed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from uuid import UUID

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.core import keys
from mugshots.history.corrections import corrected_keys
from mugshots.importing.bookings import ParsedBooking
from mugshots.importing.folders import files_in
from mugshots.importing.rosters import Options, open_roster
from mugshots.importing.staging import REMOVED, Folder
from mugshots.importing.tables import Row
from mugshots.models import Import
from mugshots.operations.imports import codings, mappings
from mugshots.operations.imports.plans import ImportPlan, Replacement
from mugshots.report_privacy import PrivacyFilter

ROWS = 2000
# How far a roster is searched for rows that replace a correction, while a page waits.
SEARCHED_ROWS = 200_000
GONE = "The uploaded files are no longer here. Upload them again."


@dataclass
class ImportPreview:
    options: Options
    # For each column of a roster: its header, its field, and a few of its values.
    headers: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    examples: list[list[str]] = field(default_factory=list)
    rows: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    readings: list[tuple[str, ParsedBooking]] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)
    # The roster is longer than was searched for them.
    more_may_be_replaced: bool = False
    photos: int | None = None
    # For a table of codings.
    features: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    # What must be settled before it can start.
    problem: Invalid | None = None

    @property
    def partial(self) -> bool:
        return self.rows >= ROWS


def preview(act: Act, *, job: UUID, options: Options) -> ImportPreview:
    act.require(Right.EDIT_OFFENDERS)
    kind = act.find(Import, job).kind
    log_access(act, what=Access.What.SEARCHED, note="An import's preview")
    folder = Folder.of(act.department.id, job)
    found = look_over(act, kind, folder, options)
    if found.counts and found.partial and (table := folder.upload("table")):
        try:
            _later_replacements(act, table, found)
        except Invalid as refusal:
            found.problem = refusal
    return found


def why_stopped(job: Import) -> str:
    """It may quote the file's first row, and someone in that may have been sealed since."""
    if job.state != Import.State.STOPPED:
        return ""
    problem = Folder.of(job.department_id, job.id).note("problem")
    quoted = re.split("[,:] ", problem)
    return REMOVED if PrivacyFilter(job.department_id).hides_row([], quoted) else problem


def look_over(act: Act, kind: str, folder: Folder, options: Options) -> ImportPreview:
    found = ImportPreview(options)
    try:
        if photos := folder.upload("photos"):
            with files_in(photos) as files:
                found.photos = len(files)
        if (table := folder.upload("table")) and kind == Import.Kind.CODINGS:
            sheet = codings.open_sheet(act, table, options.encoding)
            found.features, found.ignored = list(sheet.features), sheet.ignored
            found.rows = sum(1 for _ in islice(sheet.table.rows(), ROWS))
        elif table:
            _roster(act, table, found)
        elif not photos:
            raise Invalid(folder.note("refusal") or GONE)
    except Invalid as refusal:
        found.problem = refusal
    return found


def _roster(act: Act, table: Path, found: ImportPreview) -> None:
    screen = PrivacyFilter(act.department.id)

    def shown(rows: Iterable[Row]) -> bool:
        return not any(screen.hides_row(found.headers, cells) for _, cells in rows)

    with mappings.opened(act, table, found.options, ROWS) as (roster, found.options):
        found.headers, found.fields = roster.table.headers, [""] * len(roster.table.headers)
        first = [row[1] for row in islice(roster.table.rows(), 20) if shown([row])]
        columns = (dict.fromkeys(filter(None, cells)) for cells in zip(*first, strict=False))
        found.examples = [list(values)[:3] for values in columns] or [[] for _ in found.headers]
        found.fields = roster.fields(found.options)
        readings = list(roster.bookings(found.options, act.today, ROWS))
        found.rows = roster.total_rows
    plan = ImportPlan(act.department.id, readings)
    outcomes, found.replacements = plan.outcomes, plan.replacements
    found.readings = [
        (outcome, reading)
        for outcome, reading in zip(outcomes, readings, strict=True)
        if reading.problem or shown(reading.rows)
    ]
    flagged = sum(bool(reading.flags and not reading.problem) for reading in readings)
    found.counts = Counter(outcomes) + Counter(flagged=flagged)


def _later_replacements(act: Act, table: Path, found: ImportPreview) -> None:
    """The rest of a long roster is read only if the department has corrections to lose."""
    numbers, ids = corrected_keys(act.department.id)
    if not (numbers or ids):
        return
    with open_roster(table, found.options.encoding, SEARCHED_ROWS) as roster:
        touching = [
            reading
            for reading in roster.bookings(found.options, act.today, SEARCHED_ROWS)
            if keys.identifier(reading.booking.booking_number) in numbers
            or keys.identifier(reading.person.person_id) in ids
        ]
        found.more_may_be_replaced = roster.total_rows >= SEARCHED_ROWS
    found.replacements = ImportPlan(act.department.id, touching).replacements
