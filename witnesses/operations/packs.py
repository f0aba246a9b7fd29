"""Exporting a case's disclosure pack. It is made on demand, and nothing is stored."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from uuid import UUID

from django.urls import reverse
from django.utils.text import slugify

from accounts.acts import Act, operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger import checkpoints
from ledger.models import Chain
from ledger.postgres import snapshot
from ledger.queries import history
from ledger.refusals import Conflict, Invalid
from witnesses.disclosure import archive
from witnesses.disclosure.case_file import CaseFile
from witnesses.disclosure.case_report import case_report
from witnesses.disclosure.redaction import Redaction, words_last_hidden
from witnesses.events.cases import PackExported
from witnesses.events.redactions import PackWordsHidden
from witnesses.limits import checked_text
from witnesses.models import Case
from witnesses.queries.access import case_streams, find, sessions_under_way
from witnesses.queries.obstacles import Obstacle, about_session, refuse
from witnesses.queries.redactions import flags_due


@dataclass(frozen=True)
class Pack:
    name: str
    report: bytes
    archive: bytes


def preview_redaction(act: Act, *, case: UUID, hide: Collection[str] | None = None) -> Redaction:
    """The typed text as a redacted pack would give it. Without `hide`, the words last hidden."""
    act.require(Right.WORK_CASES)
    return Redaction.of(_exportable(act, case), hide)


def export_pack(
    act: Act,
    *,
    case: UUID,
    redacted: bool = False,
    order: str = "",
    hide: Collection[str] | None = None,
    reviewed: str | None = None,
) -> Pack:
    """`order` is the reference of an order to disclose sealed photos.

    `hide` is as in `preview_redaction`, and `reviewed` is the digest of the preview that was read.
    """
    order = checked_text(order, "order", required=False)
    if hide and not redacted:
        raise Invalid("Words can be hidden only in a redacted pack.", field="hide")
    # Every download is logged, a repeated request's too.
    _log_export(replace(act, idempotency=None), case, redacted, order, hide, reviewed)
    with snapshot():
        row, head = _exportable(act, case), Chain.objects.get(id=act.department.id)
        envelopes = list(history(act.department.id, case_streams(row)))
        redaction = Redaction.of(row, hide) if redacted else None
        file = CaseFile(act, row, envelopes, redaction=redaction, order=order)
        report, withheld = case_report(file), redaction.withheld(envelopes) if redaction else ()
    checkpoint = checkpoints.sign(head, at=act.at)
    report["checkpoint"] = [
        ("Signed checkpoint", f"Ledger position {checkpoint.position:,}"),
        ("Its hash", checkpoint.hash),
        ("Its signature", checkpoint.signature),
    ]
    images = file.images_in(report)
    lines = (archive.event_line(e, withhold=e.position in withheld) for e in envelopes)
    files = {
        archive.REPORT: file.as_pdf("witnesses/report.typ", report),
        archive.EVENTS: "".join(lines).encode(),
        **{f"photos/{sha256}.jpg": content for sha256, content in images.items()},
    }
    facts = {
        "case": file.case.number,
        "department": act.department.name,
        "exported_at": act.at.isoformat(),
        "redacted": redacted,
        "events": len(envelopes),
        "photos": len(images),
        "checkpoint": checkpoint.model_dump(mode="json"),
    }
    return Pack(
        name=slugify(f"disclosure {file.case.number.replace('/', ' ')}{' redacted' * redacted}"),
        report=files[archive.REPORT],
        archive=archive.write(files, facts, checkpoints.signing_key(), act.at),
    )


@operation(Right.WORK_CASES)
def _log_export(
    act: Act,
    case: UUID,
    redacted: bool,
    order: str,
    hide: Collection[str] | None,
    reviewed: str | None,
) -> UUID:
    row = _exportable(act, case)
    if order:
        act.require(Right.SEAL)
    if redacted:
        redaction = Redaction.of(row, hide)
        if reviewed not in (None, redaction.digest):
            raise Conflict("The text has changed since you read it. Read it again.")
        if redaction.words != words_last_hidden(row):
            act.append(case, PackWordsHidden(words=tuple(redaction.words)))
    log_access(act, what=Access.What.EXPORTED, case=case, note="a disclosure pack")
    return act.append(case, PackExported(redacted=redacted, order=order))


def export_obstacles(act: Act, case: Case) -> Iterator[Obstacle]:
    for session in sessions_under_way(act).filter(case=case).order_by("position"):
        yield about_session(
            "A witness in this case is still looking at photos or has a lineup open. "
            "Export the pack once that session has finished or been abandoned.",
            session,
        )
    yield from redaction_obstacles(act, case)


def redaction_obstacles(act: Act, case: Case) -> Iterator[Obstacle]:
    for flag in flags_due(act.department.id, case.id):
        yield Obstacle(
            f"Text in this case may name a person expunged under order {flag.reference}. "
            "A supervisor must redact it before anything is exported.",
            {"Redact it": reverse("redact-case", args=[case.id])} if act.can(Right.SEAL) else {},
        )


def _exportable(act: Act, case: UUID) -> Case:
    row = find(act, Case, case)
    refuse(export_obstacles(act, row))
    return row
