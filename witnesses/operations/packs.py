"""Exporting a case's disclosure pack. It is made on demand, and nothing is stored."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.utils.text import slugify

from accounts.acts import Act, operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger import checkpoints
from ledger.models import Chain
from ledger.postgres import snapshot
from ledger.queries import history
from ledger.refusals import Conflict
from mugshots import storage
from witnesses import events
from witnesses.disclosure import archive, pdf
from witnesses.disclosure.case_file import CaseFile
from witnesses.disclosure.case_report import case_report
from witnesses.models import Case
from witnesses.operations.typed import checked_text
from witnesses.queries.access import case_streams, find, seated
from witnesses.queries.redactions import flags_due


@dataclass(frozen=True)
class Pack:
    name: str
    report: bytes
    archive: bytes


def export_pack(act: Act, *, case: UUID, redacted: bool = False, order: str = "") -> Pack:
    """`order` is the reference of an order to disclose sealed photos."""
    order = checked_text(order, "order", required=False)
    # Every download is logged, a repeated request's too.
    _log_export(replace(act, idempotency=None), case, redacted, order)
    with snapshot():
        row, head = _exportable(act, case), Chain.objects.get(id=act.department.id)
        envelopes = list(history(act.department.id, case_streams(row)))
        file = CaseFile(act, row, envelopes, redacted=redacted, order=order)
        report = case_report(file)
    checkpoint = checkpoints.sign(head, at=act.at)
    report["checkpoint"] = [
        ("Signed checkpoint", f"Ledger position {checkpoint.position:,}"),
        ("Its hash", checkpoint.hash),
        ("Its signature", checkpoint.signature),
    ]
    images = {sha256: storage.read(act.department.id, sha256) for sha256 in sorted(file.images)}
    lines = (
        archive.event_line(e, withhold=hasattr(e, "payload") and file.typed.finds(e.payload.text))
        for e in envelopes
    )
    files = {
        archive.REPORT: pdf.render(report, images, act.at),
        archive.EVENTS: "".join(lines).encode(),
        **{f"photos/{sha256}.jpg": content for sha256, content in images.items()},
    }
    facts = {
        "case": row.number,
        "department": act.department.name,
        "exported_at": act.at.isoformat(),
        "redacted": redacted,
        "events": len(envelopes),
        "photos": len(images),
        "checkpoint": checkpoint.model_dump(mode="json"),
    }
    return Pack(
        name=slugify(f"disclosure {row.number.replace('/', ' ')}{' redacted' * redacted}"),
        report=files[archive.REPORT],
        archive=archive.write(files, facts, checkpoints.signing_key(), act.at),
    )


@operation(Right.WORK_CASES)
def _log_export(act: Act, case: UUID, redacted: bool, order: str) -> UUID:
    _exportable(act, case)
    if order:
        act.require(Right.SEAL)
    log_access(act, what=Access.What.EXPORTED, case=case, note="a disclosure pack")
    return act.append(case, events.PackExported(redacted=redacted, order=order))


def _exportable(act: Act, case: UUID) -> Case:
    row = find(act, Case, case)
    if seated(act).filter(case=case).exists():
        raise Conflict(
            "A witness in this case is still looking at photos or has a lineup open. "
            "Export the pack once that session has finished or been abandoned."
        )
    if due := flags_due(act.department.id, case):
        raise Conflict(
            f"Text in this case may name a person expunged under order {due[0].reference}. "
            "A supervisor must redact it before the pack is exported."
        )
    return row
