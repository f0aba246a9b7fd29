"""A session's conditions in words, for its page and for the disclosure pack alike."""

from datetime import datetime, time, timedelta

from witnesses.models import Case, WitnessSession


def hours_since(case: Case, at: datetime) -> int:
    incident = datetime.combine(
        case.occurred_on, case.occurred_time or time(), case.department.zone
    )
    return max(0, int((at - incident).total_seconds() // 3600))


def in_words(session: WitnessSession) -> list[tuple[str, str]]:
    noted, hours = session.noted, session.hours_since_incident
    if noted is None or hours is None:
        return []
    if session.is_lineup and (signed := session.lineup.instructed_at):
        # The conditions were noted at printing, which may be days before the witness came.
        hours += max(0, (signed - session.created_at) // timedelta(hours=1))
    timed = session.case and session.case.occurred_time and hours < 72
    days = hours // 24
    rows = {
        "View of the person": noted.view,
        "Distance": "" if noted.distance_m is None else f"{noted.distance_m} m",
        "Time in view": "" if noted.duration_seconds is None else f"{noted.duration_seconds} s",
        "Since the incident": (
            f"{hours} hour{'s' * (hours != 1)}" if timed else f"{days:,} day{'s' * (days != 1)}"
        ),
        "Familiarity": str(noted.familiarity.label),
        "Present": noted.present,
        "Interpreter": noted.interpreter or "None",
        "Administrator": "Blind" if noted.blind else f"Not blind: {noted.why_not_blind}",
        "Recording": noted.recording or f"None: {noted.why_no_recording}",
    }
    return [(label, value) for label, value in rows.items() if value]
