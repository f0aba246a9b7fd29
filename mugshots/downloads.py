"""Exports and import reports as responses, for the admin and the API alike."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from ledger.refusals import Conflict
from mugshots import exports
from mugshots.core.spreadsheets import csv_lines
from mugshots.importing.staging import Folder
from mugshots.models import Booking, Import


def export(act: Act, name: str) -> StreamingHttpResponse:
    kind, chunks = exports.start(act, name)
    return _attachment(chunks, kind.file_name, kind.content_type)


def rejections(act: Act, job: Import, name: str) -> StreamingHttpResponse:
    folder = Folder.of(job.department_id, job.id)
    if name not in folder.reports:
        raise Conflict("This import has no such report. Reports are kept for 30 days.")
    log_access(act, what=Access.What.EXPORTED, note="An import's rejected rows")
    sealed = Booking.with_sealed.filter(department=act.department, sealed=True)
    numbers = set(sealed.values_list("booking_number", flat=True))
    lines = csv_lines(row for row in folder.rejected(name) if numbers.isdisjoint(row[:-2]))
    return _attachment(lines, f"rejected-{name}.csv", "text/csv; charset=utf-8")


def _attachment(chunks: Iterable[bytes | str], name: str, kind: str) -> StreamingHttpResponse:
    disposition = f'attachment; filename="{name}"'
    return StreamingHttpResponse(
        chunks, content_type=kind, headers={"Content-Disposition": disposition}
    )
