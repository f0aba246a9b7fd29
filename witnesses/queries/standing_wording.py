"""An administrator's standing in words. None of it names the suspect."""

from accounts.models import Department
from witnesses.events.presenting import Administrator, Standing, StandingFound
from witnesses.models import WitnessSession
from witnesses.queries.standing import found_for

DECLARED = "That was a declaration, and was not checked against the log."


def label(session: WitnessSession) -> str:
    """For a list of ended sessions. It makes no query."""
    if session.administration:
        return Standing(session.administration["standing"]).label
    ticked = (session.conditions or {}).get("blind") if session.is_closed else None
    return "" if ticked is None else f"Declared {'blind' if ticked else 'not blind'}"


def in_words(session: WitnessSession) -> str:
    return explained(session, found_for(session))


def explained(session: WitnessSession, found: StandingFound | None) -> str:
    noted = session.noted
    if noted is None:
        return ""
    why = noted.why_not_blind and f"Reason given: “{noted.why_not_blind}”"
    if found is None:
        return label(session) and " ".join(filter(None, [f"{label(session)}.", DECLARED, why]))
    heading = f"{found.standing.label}{'' if session.is_closed else ' so far'}."
    names = " and ".join(each.username for each in found.administrators)
    if found.standing == Standing.BLIND:
        until = " before the session ended" * session.is_closed
        return (
            f"{heading} The log shows that {names} had not opened the case, its suspect or its "
            f"lineup{until}."
        )
    if not names:
        return f"{heading} The log names no administrator."
    known = [f"{e.username} {sign(e, session.department)}." for e in found.administrators if e.knew]
    declared = "The administrator declared that they know the suspect." * noted.knows_suspect
    unexplained = "No reason was given for having no blind administrator." * session.is_lineup
    parts = [heading, *(known or [declared]), _sight(session), why or unexplained]
    return " ".join(filter(None, parts))


def sign(officer: Administrator, department: Department) -> str:
    """Why the officer is not blind, or "" if they are."""
    if officer.knew is None or officer.since is None:
        return officer.knew.label if officer.knew else ""
    since = department.customs.moment(officer.since.astimezone(department.zone))
    return f"{officer.knew.label} ({since})"


def _sight(session: WitnessSession) -> str:
    assert session.noted
    if session.is_lineup and session.lineup.on_paper:
        return "The photos were on paper, where the administrator could see them."
    if session.noted.sees_screen:
        return "The administrator declared that they could see the witness’s screen."
    return "The photos were for the witness’s own screen, and were hidden from staff pages."
