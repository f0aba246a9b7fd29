"""What a pack's report says about the case. report.typ sets it."""

from typing import Any

from accounts.queries import history_entries
from witnesses.disclosure.case_file import CaseFile, Facts, language_name
from witnesses.disclosure.session_report import session_report
from witnesses.events.redactions import TextRedacted
from witnesses.models import Override, Perpetrator, Suspect
from witnesses.queries.adjudications import standing_of
from witnesses.queries.timeline import DETAIL, Narrator


def case_report(file: CaseFile) -> dict[str, Any]:
    case, roles = file.case, file.every(Perpetrator)
    witnesses = {witness.id: witness.name for witness in file.witnesses}
    narrator = Narrator(case, witnesses, roles, file.suspects, unseal=bool(file.order))
    clock = f", {case.occurred_time:%H:%M}" if case.occurred_time else ""
    about = {
        "Offence": case.offence,
        "Incident": f"{case.occurred_on.day} {case.occurred_on:%b %Y}{clock}",
        "Place": case.place,
        "Summary": case.summary,
        "Status": case.get_status_display(),
        "Perpetrators": "; ".join(role.title for role in roles),
    }
    export = {
        "Exported": f"{file.when(file.act.at)} by {file.act.user or 'Mugbook'}",
        "Times": f"All times are in the zone {file.act.department.time_zone}.",
        "Redaction": "Witnesses’ names and contact details are hidden." * file.redacted,
        "Sealed photos": file.order and f"Disclosed under the order “{file.order}”.",
    }
    return {
        "title": str(case),
        "department": file.act.department.name,
        "demonstration": file.act.department.demo,
        "facts": file.facts(about | export) + _redactions(file),
        "witnesses": [[w.name, w.contact, language_name(w.language)] for w in file.witnesses],
        "suspects": [
            [
                (face.name or face.withheld) + " (since cleared)" * suspect.cleared,
                _role(suspect),
                file.when(suspect.created_at),
                suspect.grounds,
            ]
            for suspect, face in file.suspects.items()
        ],
        "overrides": [_override(file, narrator, each) for each in file.every(Override)],
        "sessions": [session_report(file, session) for session in file.sessions],
        "timeline": _timeline(file, narrator),
    }


def _role(suspect: Suspect) -> str:
    found = str(standing_of(suspect.perpetrator, [suspect.person]))
    return f"{suspect.perpetrator}{f' (found later: {found.lower()})' * bool(found)}"


def _redactions(file: CaseFile) -> Facts:
    return [
        ("Expunged name", f"{file.when(r.at)}. {r.event.sentence()}")
        for r in file.records
        if isinstance(r.event, TextRedacted)
    ]


def _timeline(file: CaseFile, narrator: Narrator) -> list[list[str]]:
    numbers = {session.id: str(n) for n, session in enumerate(file.sessions, start=1)}
    said = {
        r.position: narrator.sentence(r, brief=r.event.event_type in DETAIL) for r in file.records
    }
    return [
        [
            str(e.position),
            file.when(told.at),
            numbers.get(e.stream, ""),
            narrator.who(e, told.who),
            said.get(e.position, told.sentence),
        ]
        for e, told in zip(
            file.envelopes, history_entries(file.act.department, file.envelopes), strict=True
        )
    ]


def _override(file: CaseFile, narrator: Narrator, override: Override) -> Facts:
    decided = override.decided_at and (
        f"{override.get_decision_display()} by {override.decided_by or 'Mugbook'}, "
        f"{file.when(override.decided_at)}: “{override.decision_reason}”"
    )
    used = override.session and f"In session {file.sessions.index(override.session) + 1}"
    asked = f"By {override.requested_by or 'Mugbook'}, {file.when(override.created_at)}"
    return file.facts(
        {
            "To allow": override.get_kind_display(),
            "Witness": override.witness.name,
            "For": narrator.override_for(override),
            "Requested": f"{asked}: “{override.reason}”",
            "Decision": decided or "None",
            "Used": used or "No",
        }
    )
