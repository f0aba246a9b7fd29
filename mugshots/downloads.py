"""Exports and import reports as responses, for the admin and the API alike."""

from collections.abc import Iterable, Iterator

from django.http import StreamingHttpResponse

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from ledger.refusals import Conflict
from mugshots import exports
from mugshots.core import keys
from mugshots.core.spreadsheets import csv_lines
from mugshots.importing import photo_names
from mugshots.importing.bookings import number_in
from mugshots.importing.staging import ADDED, Folder
from mugshots.models import Booking, Import


def export(act: Act, name: str) -> StreamingHttpResponse:
    kind, chunks = exports.start(act, name)
    return _attachment(chunks, kind.file_name, kind.content_type)


def rejections(act: Act, job: Import, name: str) -> StreamingHttpResponse:
    folder = Folder.of(job.department_id, job.id)
    if name not in folder.reports:
        raise Conflict("This import has no such report. Reports are kept for 30 days.")
    log_access(act, what=Access.What.EXPORTED, note="An import's rejected rows")
    lines = csv_lines(_unsealed(act, name, folder.rejected(name)))
    return _attachment(lines, f"rejected-{name}.csv", "text/csv; charset=utf-8")


def _unsealed(act: Act, report: str, rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """Without rows that hold the number of a sealed booking, however it is written."""
    sealed = Booking.with_sealed.filter(department=act.department, sealed=True)
    numbers = set(sealed.values_list("number_key", flat=True))
    yield (headers := next(rows))
    for row in rows:
        own = row[: len(headers) - len(ADDED)]
        texts = photo_names.candidates(own[0]) if report == "photos" else map(number_in, own)
        if numbers.isdisjoint(map(keys.identifier, texts)):
            yield row


def _attachment(chunks: Iterable[bytes | str], name: str, kind: str) -> StreamingHttpResponse:
    disposition = f'attachment; filename="{name}"'
    return StreamingHttpResponse(
        chunks, content_type=kind, headers={"Content-Disposition": disposition}
    )
