"""A session's conditions and outcome in words, for its page and the disclosure pack alike."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, time, timedelta

from witnesses.models import Case, Lineup, Page, WitnessSession
from witnesses.queries import standing_wording
from witnesses.queries.adjudications import finding_in_words
from witnesses.queries.picks import Picks
from witnesses.terms import Verdict

When = Callable[[datetime], str]
UNTIMED = "at a time not recorded"


def outcome(session: WitnessSession) -> str:
    """Empty while staff may not know it."""
    if session.is_lineup and session.lineup.is_void:
        return f"Void, because {session.lineup.void_reason}"
    if not session.is_closed:
        return ""
    if not session.photos_seen:
        return "No photo was shown"
    if session.is_drill and session.outcome:
        return session.drill_verdict
    decided = (session.lineup if session.is_lineup else session).get_outcome_display()
    return decided or "None: the witness reached no decision"


def finding(session: WitnessSession, picks: Picks | None = None) -> str:
    """What later proved true, and of whom. Empty until it is adjudicated."""
    face = None
    if about := session.finding_about:
        face = (picks or Picks(session.department_id, [session])).face_in(session, about)
    return session.finding and finding_in_words(session.finding, face, str(session.perpetrator))


def seen_and_answered(session: WitnessSession, when: When) -> list[tuple[str, str]]:
    """For a session that has ended."""
    rows = {"Photos shown": str(session.photos_seen or ""), "Answers": answers_by_page(session)}
    if session.confidence is None and session.pages.filter(verdict=Verdict.PICKED).exists():
        rows["Confidence"] = "None: the session ended before the witness stated it"
    if session.is_lineup:
        lineup = session.lineup
        rows["Photos shown"] = _seen_of(lineup, session)
        if lineup.voided_at:
            after = ", after the session had ended" * lineup.voided_afterwards
            rows["Void since"] = f"{when(lineup.voided_at)}{after}"
    return [(label, value) for label, value in rows.items() if value]


def page_note(page: Page, when: When) -> str:
    if page.on_paper:
        return _paper_note(page, when)
    shown = f"Shown {when(page.created_at)}."
    if page.reopened_at:
        shown += f" Left unanswered, and shown again {when(page.reopened_at)}."
    if page.answered_at is None:
        lineup = page.session.lineup if page.session.is_lineup else None
        if lineup and lineup.voided_at and not lineup.voided_afterwards:
            return f"{shown} Taken away {when(lineup.voided_at)} as void, before any answer."
        return f"{shown} Not answered."
    if page.verdict == Verdict.UNANSWERED:
        return f"{shown} Left unanswered {when(page.answered_at)}."
    return f"{shown} Answered {when(page.answered_at)}: “{page.get_verdict_display()}”."


def _paper_note(page: Page, when: When) -> str:
    if not page.verdict:
        return f"Printed {when(page.created_at)}. No result was entered."
    signed, answered = (
        when(moment) if moment else UNTIMED for moment in (page.shown_at, page.answer_time)
    )
    return (
        f"Shown on paper, after the instructions were signed {signed}. "
        f"Answered {answered}: “{page.get_verdict_display()}”."
    )


def answers_by_page(session: WitnessSession) -> str:
    """Only where pages differ, since the outcome cannot then say it all."""
    pages = session.pages.exclude(verdict="").order_by("number")
    counts = Counter(page.get_verdict_display() for page in pages)
    parts = (f"“{answer}” on {count} page{'s' * (count != 1)}" for answer, count in counts.items())
    return "; ".join(parts) if len(counts) > 1 else ""


def _seen_of(lineup: Lineup, session: WitnessSession) -> str:
    size = len(lineup.order)
    if lineup.on_paper and not session.pages.exclude(verdict="").exists():
        return f"Not known: {size} were printed, and count as seen, but no result was entered"
    if session.showings.filter(photo=lineup.members[0].photo).exists():
        return f"{session.photos_seen} of {size}, the suspect’s among them"
    return f"{session.photos_seen} of {size}. The suspect was never shown"


def hours_since(case: Case, at: datetime) -> int:
    incident = datetime.combine(
        case.occurred_on, case.occurred_time or time(), case.department.zone
    )
    return max(0, int((at - incident).total_seconds() // 3600))


def conditions_in_words(session: WitnessSession) -> list[tuple[str, str]]:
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
        "Administrator": standing_wording.in_words(session),
        "Recording": noted.recording or f"None: {noted.why_no_recording}",
    }
    return [(label, value) for label, value in rows.items() if value]
