"""Exports and import reports as responses, for the admin and the API alike."""

from collections.abc import Iterable, Sequence

from django.http import StreamingHttpResponse

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from ledger.refusals import Conflict
from mugshots import exports
from mugshots.core.spreadsheets import csv_lines
from mugshots.importing.staging import Folder, screened
from mugshots.models import Import
from mugshots.report_privacy import PrivacyFilter


def export(act: Act, name: str) -> StreamingHttpResponse:
    kind, chunks = exports.start(act, name)
    return _attachment(chunks, kind.file_name, kind.content_type)


def rejections(act: Act, job: Import, name: str) -> StreamingHttpResponse:
    folder = Folder.of(job.department_id, job.id)
    if name not in folder.reports:
        raise Conflict("This import has no such report. Reports are kept for 30 days.")
    log_access(act, what=Access.What.EXPORTED, note="An import's rejected rows")
    # Someone may have been sealed since the report was written.
    screen, headers = PrivacyFilter(job.department_id), next(folder.rejected(name))

    def named(cells: Sequence[str]) -> bool:
        return screen.hides_file(cells[0]) if name == "photos" else screen.hides_row(headers, cells)

    lines = csv_lines(screened(folder.rejected(name), named))
    return _attachment(lines, f"rejected-{name}.csv", "text/csv; charset=utf-8")


def _attachment(chunks: Iterable[bytes | str], name: str, kind: str) -> StreamingHttpResponse:
    disposition = f'attachment; filename="{name}"'
    return StreamingHttpResponse(
        chunks, content_type=kind, headers={"Content-Disposition": disposition}
    )
