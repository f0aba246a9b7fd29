"""What one session's two-page report says, and its key.

A witness and a blind officer sign the report, so it names no one shown, and does not say which
photo is the suspect's. Nor does it quote what other officers typed, which might.
"""

from typing import Any

from witnesses.disclosure import session_report
from witnesses.disclosure.case_file import CaseFile, language_name
from witnesses.events.lineup_changes import changes_in_words
from witnesses.models import Lineup, Showing, WitnessSession
from witnesses.queries import session_wording
from witnesses.terms import Cause, Stage, Verdict

_CONDITIONS = ("Present", "Interpreter", "Recording", "Administrator")


def report(file: CaseFile, session: WitnessSession) -> dict[str, Any]:
    lineup, showings = session_report.lineup_of(session), file.showings_of(session)
    conditions = dict(session_wording.conditions_in_words(session))
    facts = {
        **session_report.times(file, session),
        "Procedure": session_report.presentation(lineup) if lineup else "",
        "Language": language_name(session.language),
        **{name: conditions.get(name, "") for name in _CONDITIONS},
    }
    result = {
        "Answers": session_wording.answers_by_page(session),
        "Confidence": session_report.confidence(file, session),
        "Time to decide": session_report.time_to_decide(lineup),
    }
    photos = [_photo(file, session, each) for each in showings]
    return _heading(file, session) | {
        "facts": file.facts(facts),
        "instructions": session_report.instructions_given(file, session),
        "outcome": _outcome(session, lineup, showings),
        "result": file.facts(result),
        "words": session.confidence_words,
        "photos_note": _photos_note(file, session, lineup),
        "photos": photos,
        "withheld": [
            (why, ", ".join(each["place"] for each in photos if each["note"] == why))
            for why in sorted({each["note"] for each in photos} - {""})
        ],
        "signed": [
            f"Signed in Mugbook by {each['username']}, {file.when(each['at'])}."
            for each in session.dated_signatures
        ],
        "interpreter": bool(session.noted and session.noted.interpreter),
    }


def key(file: CaseFile, session: WitnessSession) -> dict[str, Any]:
    """A viewing's names only its leads: the others are no part of the case."""
    lineup = session_report.lineup_of(session)
    showings = [each for each in file.showings_of(session) if lineup or each.verdict]
    bookings = file.booking_numbers(showings)
    rows = [
        _photo(file, session, showing)
        | {
            "role": session_report.role_of(showing, lineup) if lineup else "A lead",
            "name": file.face_in(showing).name,
            "booking": bookings.get(showing.photo, ""),
        }
        for showing in showings
    ]
    assert session.witness
    facts = [("Outcome", session_wording.outcome(session))]
    for when, said in file.exposures(session.witness, before=session.created_at):
        facts.append(("Seen in another case", f"{when}. {said}"))
    return _heading(file, session) | {
        "facts": facts + (session_report.lineup_facts(file, lineup) if lineup else []),
        "photos": rows,
    }


def _heading(file: CaseFile, session: WitnessSession) -> dict[str, Any]:
    assert session.witness and session.perpetrator
    lineup = session_report.lineup_of(session)
    several = file.case.perpetrators.count() > 1
    return {
        "title": str(lineup) if lineup else f"Mug-book viewing {session.id.hex[:8].upper()}",
        "is_lineup": lineup is not None,
        "department": file.act.department.name,
        "demonstration": file.act.department.demo,
        "case": f"{file.case}{f', {str(session.perpetrator).lower()}' * several}",
        "witness": session.witness.name,
        "printed": f"Printed {file.when(file.act.at)} ({file.act.department.time_zone})",
    }


def _outcome(session: WitnessSession, lineup: Lineup | None, showings: list[Showing]) -> str:
    parts = [_choice(session, lineup, showings)]
    if session.stage == Stage.ABANDONED and not (lineup and lineup.is_void):
        parts.append("The session was abandoned.")
    if lineup and lineup.is_void:
        doubled = any(loss.cause == Cause.SAME_PERSON for loss in lineup.lost)
        why = "two of its photos are of one person" if doubled else "it lost a photo while open"
        parts.insert(0, f"Void, because {why}. It counts as no result.")
    return " ".join(parts)


def _choice(session: WitnessSession, lineup: Lineup | None, showings: list[Showing]) -> str:
    """What the witness pressed or wrote (rule 9)."""
    marked = {
        verdict: ", ".join(_label(session, each) for each in showings if each.verdict == verdict)
        for verdict in (Verdict.PICKED, Verdict.SIMILAR)
    }
    picked, similar = marked.values()
    if lineup is None:
        said = f"The witness picked photo {picked}: a lead, not an identification."
        said = said if picked else f"{session_wording.outcome(session)}."
        return said + f" Marked as looking similar: {similar}." * bool(similar)
    if picked:
        return f"The witness picked photo {picked}."
    decided = session.confidence is not None or (lineup.outcome and not lineup.is_void)
    return f"{lineup.choice_made().label}." if decided else "The witness reached no decision."


def _photos_note(file: CaseFile, session: WitnessSession, lineup: Lineup | None) -> str:
    pages = list(session.pages.order_by("number"))
    if len(pages) == 1:
        shown = session_wording.page_note(pages[0], file.when)
    elif pages:
        numbering = " Photo 2.5 is the fifth on the second page." * _by_page(session)
        shown = f"In this order, from {file.when(pages[0].created_at)}.{numbering}"
    else:
        return "No photo was shown."
    # A crop is of the suspect's photo alone, so only the key and the pack mention it.
    changes = changes_in_words(lineup.grey, len(lineup.covers)) if lineup else []
    return " ".join([shown, *changes])


def _photo(file: CaseFile, session: WitnessSession, showing: Showing) -> dict[str, Any]:
    withheld = file.face_in(showing).withheld
    return session_report.photo(file, showing) | {
        "place": _label(session, showing),
        "note": withheld,
    }


def _label(session: WitnessSession, showing: Showing) -> str:
    if _by_page(session):
        return f"{showing.page.number}.{showing.place}"
    return str(showing.page.number + showing.place - 1)


def _by_page(session: WitnessSession) -> bool:
    """Otherwise the photos are on one page, or each on its own."""
    return not session.is_lineup and session.page_size > 1
