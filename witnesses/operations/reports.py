"""One session's two-page report, its signing, and the separate key. Nothing is stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils.text import slugify

from accounts.acts import Act, operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.postgres import snapshot
from ledger.queries import history
from ledger.refusals import Conflict, Forbidden
from witnesses.disclosure import short_report
from witnesses.disclosure.case_file import CaseFile
from witnesses.events.presenting import Administrator, ReportSigned
from witnesses.models import WitnessSession
from witnesses.operations.packs import redaction_obstacles
from witnesses.queries import standing
from witnesses.queries.access import PresenterAct, staff_session
from witnesses.queries.obstacles import Obstacle, refuse
from witnesses.terms import Kind


@dataclass(frozen=True)
class Document:
    name: str
    pdf: bytes


@dataclass(frozen=True)
class Paperwork:
    """What one user can do with an ended session's report."""

    may_sign: bool
    has_key: bool


def paperwork(act: Act, session: WitnessSession) -> Paperwork | None:
    if any(_if_no_report(session)):
        return None
    own = _as_administrator(act, session)
    return Paperwork(
        may_sign=own is not None and not _has_signed(own, session),
        has_key=not _is_kept_blind(act, session),
    )


def export_report(act: Act, *, session: UUID) -> Document:
    return _export(act, session, "report", short_report.report, standing.REPORT)


def export_key(act: Act, *, session: UUID) -> Document:
    if _is_kept_blind(act, staff_session(act, session)):
        raise Forbidden("The key is not for the officer who presented the lineup blind.")
    return _export(act, session, "key", short_report.key, "the key to a session's photos")


def _export(
    act: Act,
    session: UUID,
    kind: str,
    write: Callable[[CaseFile, WitnessSession], dict[str, Any]],
    note: str,
) -> Document:
    with snapshot():
        row = staff_session(act, session)
        refuse(_if_no_report(row))
        assert row.case
        refuse(redaction_obstacles(act, row.case))
        envelopes = list(history(act.department.id, [session]))
        file = CaseFile(act, row.case, envelopes, redaction=None, order="")
        content = write(file, row)
    pdf = file.as_pdf(f"witnesses/session_{kind}.typ", content)
    log_access(act, what=Access.What.EXPORTED, subject=session, case=row.case_id, note=note)
    return Document(slugify(f"{content['title']} {kind}"), pdf)


@operation(Right.WORK_CASES)
def sign_report(act: Act, *, session: UUID) -> UUID:
    row = staff_session(act, session)
    refuse(_if_no_report(row))
    if (own := _as_administrator(act, row)) is None:
        raise Conflict("Only an officer who administered the session can sign its report.")
    if _has_signed(own, row):
        return session
    if not Access.objects.filter(subject=session, user=own.user, note=standing.REPORT).exists():
        raise Conflict("Download the report and read it before you sign it.")
    return act.append(session, ReportSigned(username=own.username))


def _if_no_report(session: WitnessSession) -> Iterator[Obstacle]:
    if session.kind not in (Kind.LINEUP, Kind.VIEWING):
        yield Obstacle("Only a lineup or a viewing in a case has a report.")
    elif not session.is_closed:
        yield Obstacle("There is no report until the session has ended.")


def _as_administrator(act: Act, session: WitnessSession) -> Administrator | None:
    found = standing.found_for(session)
    officers = found.administrators if found else ()
    return next((each for each in officers if act.user and each.user == act.user.id), None)


def _has_signed(officer: Administrator, session: WitnessSession) -> bool:
    return any(each["username"] == officer.username for each in session.signatures)


def _is_kept_blind(act: Act, session: WitnessSession) -> bool:
    own = _as_administrator(act, session)
    return isinstance(act, PresenterAct) or (own is not None and own.knew is None)
