"""Carrying a corrected case or witness into the sessions that have shown no photo yet."""

from collections.abc import Collection

from accounts.acts import Act
from ledger.queries import history
from witnesses.conditions import hours_since
from witnesses.events.corrections import IncidentCorrected, LanguageCorrected
from witnesses.events.sessions import ConditionsRecorded
from witnesses.models import Case, Witness
from witnesses.terms import CLOSED


def follow_correction(act: Act, record: Case | Witness, changed: Collection[str]) -> None:
    """Call it inside the operation, after the correction's own event."""
    record.refresh_from_db()
    waiting = record.sessions.filter(photos_seen=0).exclude(stage__in=CLOSED)
    for session in waiting.order_by("position"):
        assert session.case and session.witness
        if {"occurred_on", "occurred_time"}.intersection(changed):
            own = history(act.department.id, [session.id])
            noted = own.filter(type=ConditionsRecorded.event_type).last()
            corrected = IncidentCorrected(
                incident=session.case.occurred_on,
                hours_since_incident=hours_since(session.case, noted.occurred_at)
                if noted
                else None,
            )
            act.append(session.id, corrected)
        if "language" in changed and session.language != session.witness.language:
            act.append(session.id, LanguageCorrected(language=session.witness.language))
