"""What a pack's report says about the case. report.typ sets it."""

from typing import Any

from accounts import customs
from accounts.queries import history_entries
from witnesses.disclosure.case_file import CaseFile, Facts, found_later, language_name
from witnesses.disclosure.redaction import MARK, Redaction
from witnesses.disclosure.session_report import session_report
from witnesses.events.redactions import TextRedacted
from witnesses.models import Override, Perpetrator
from witnesses.queries.timeline import DETAIL
from witnesses.terms import Decision


def case_report(file: CaseFile) -> dict[str, Any]:
    case, roles = file.case, file.every(Perpetrator)
    clock = f", {case.occurred_time:%H:%M}" if case.occurred_time else ""
    about = {
        "Offence": case.offence,
        "Incident": f"{customs.current().day(case.occurred_on)}{clock}",
        "Place": case.place,
        "Summary": case.summary,
        "Status": case.get_status_display(),
        "Perpetrators": "; ".join(role.title for role in roles),
    }
    export = {
        "Exported": f"{file.when(file.act.at)} by {file.act.user or 'Mugbook'}",
        "Times": f"All times are in the zone {file.act.department.time_zone}.",
        "Redaction": _hidden(file.redaction) if file.redaction else "",
        "Sealed photos": file.order and f"Disclosed under the order “{file.order}”.",
    }
    return {
        "title": str(case),
        "department": file.act.department.name,
        "demonstration": file.act.department.demo,
        "facts": file.facts(about | export) + _redactions(file),
        "witnesses": [[w.name, w.contact, language_name(w.language)] for w in file.witnesses],
        "exposures": [
            {"witness": each.name, "rows": rows}
            for each in file.witnesses
            if (rows := file.exposures(each))
        ],
        "suspects": [
            [
                (face.name or face.withheld) + " (since cleared)" * suspect.cleared,
                f"{suspect.perpetrator}{found_later(suspect)}",
                file.when(suspect.created_at),
                suspect.grounds,
            ]
            for suspect, face in file.suspects.items()
        ],
        "overrides": [_override(file, each) for each in file.every(Override)],
        "sessions": [session_report(file, session) for session in file.sessions],
        "timeline": _timeline(file),
    }


def _hidden(redaction: Redaction) -> str:
    more = " So are further words that the exporting officer chose." * bool(redaction.words)
    return f"Witnesses’ names and contact details are hidden.{more}"


def _redactions(file: CaseFile) -> Facts:
    return [
        ("Expunged name", f"{file.when(r.at)}. {r.event.sentence()}")
        for r in file.records
        if isinstance(r.event, TextRedacted)
    ]


def _timeline(file: CaseFile) -> list[list[str]]:
    numbers = {session.id: str(n) for n, session in enumerate(file.sessions, start=1)}
    said = {
        r.position: file.narrator.sentence(r, brief=r.event.event_type in DETAIL)
        for r in file.records
    }
    for record in file.records if file.redaction else ():
        if name := file.narrator.witnesses.get(record.stream):
            said[record.position] = said[record.position].replace(MARK, name, 1)
    return [
        [
            str(e.position),
            file.when(told.at),
            numbers.get(e.stream, ""),
            file.narrator.who(e, told.who),
            said.get(e.position, told.sentence),
        ]
        for e, told in zip(
            file.envelopes, history_entries(file.act.department, file.envelopes), strict=True
        )
    ]


def _override(file: CaseFile, override: Override) -> Facts:
    lapsed = override.get_decision_display() if override.decision == Decision.LAPSED else ""
    verdict = "Granted" if lapsed else override.get_decision_display()
    decided = override.decided_at and (
        f"{verdict} by {override.decided_by or 'Mugbook'}, "
        f"{file.when(override.decided_at)}: “{override.decision_reason}”"
    )
    used = override.session and f"In session {file.sessions.index(override.session) + 1}"
    asked = f"By {override.requested_by or 'Mugbook'}, {file.when(override.created_at)}"
    return file.facts(
        {
            "To allow": override.get_kind_display(),
            "Witness": override.witness.name,
            "For": file.narrator.override_for(override),
            "Requested": f"{asked}: “{override.reason}”",
            "Decision": f"{decided}. {lapsed}"
            if decided and lapsed
            else decided or lapsed or "None",
            "Used": used or "No",
        }
    )
