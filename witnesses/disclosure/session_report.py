"""What a pack's report says about one witness session."""

from datetime import datetime
from functools import partial
from typing import Any

from django.utils.text import capfirst

from accounts import customs
from mugshots.events.catalogue import CatalogueEntry
from retrieval import explanations
from retrieval.filters import SearchFilters
from witnesses import instruction_versions
from witnesses.disclosure.case_file import CaseFile, Facts, found_later, language_name
from witnesses.events.adjudications import Adjudicated
from witnesses.events.fairness import fairness_lines
from witnesses.events.opening import DescriptionConfirmed
from witnesses.events.sessions import AnswersGiven, InstructionsAcknowledged
from witnesses.events.viewings import ConfidenceStated, SessionAbandoned
from witnesses.instructions import worded
from witnesses.models import Lineup, Page, Search, Showing, WitnessSession
from witnesses.queries import session_wording
from witnesses.queries.case_witnesses import found_elsewhere
from witnesses.queries.proposal_wording import opening_facts, proposal_rows
from witnesses.queries.session_wording import UNTIMED
from witnesses.terms import Stage, Verdict, Why


def session_report(file: CaseFile, session: WitnessSession) -> dict[str, Any]:
    assert session.witness and session.perpetrator
    lineup = lineup_of(session)
    paper = session.paper and (
        f"By {session.paper['taken_by']}, "
        f"{file.when(datetime.fromisoformat(session.paper['taken_at']))}, "
        f"{'after' if session.paper['after_photos'] else 'before'} the witness had seen photos"
    )
    facts = {
        "About": session.perpetrator.title,
        **times(file, session),
        "Language": language_name(session.language),
        "Taken on paper": paper or "",
        **dict(session_wording.conditions_in_words(session)),
        "Overrides": "; ".join(each.get_kind_display() for each in session.overrides.all()),
        "Report signed": "; ".join(
            f"By {each['username']}, {file.when(each['at'])}" for each in session.dated_signatures
        ),
    }
    outcome = _outcome(file, session)
    return {
        "kind": session.get_kind_display(),
        "witness": session.witness.name,
        "started": file.when(session.created_at),
        "outcome": outcome,
        "facts": file.facts(facts) + (lineup_facts(file, lineup) if lineup else []),
        "statements": [[file.when(each["at"]), each["text"]] for each in session.dated_statements],
        "instructions": instructions_given(file, session),
        "searches": [_search(file, session, each) for each in session.searches.order_by("number")],
        "pages": [_page(file, page, lineup) for page in session.pages.order_by("number")],
        "result": [("Outcome", outcome), *_result(file, session)],
        "changes": lineup.changes_in_words if lineup else [],
        "originals": _originals(file, session, lineup) if lineup else [],
    }


def lineup_of(session: WitnessSession) -> Lineup | None:
    return session.lineup if session.is_lineup else None


def _copied(session: WitnessSession) -> Lineup | None:
    """The lineup, if its result was copied from paper."""
    lineup = lineup_of(session)
    return lineup if lineup and lineup.on_paper and session.stage == Stage.FINISHED else None


def times(file: CaseFile, session: WitnessSession) -> dict[str, str]:
    return {
        "Started": file.when(session.created_at),
        "Result entered" if _copied(session) else "Ended": file.when(session.closed_at),
    }


def instructions_given(file: CaseFile, session: WitnessSession) -> list[dict[str, Any]]:
    copied = _copied(session)
    signed = copied and f"Signed on paper {file.when(copied.instructed_at) or UNTIMED}."
    return [
        {
            "note": f"{capfirst(instruction_versions.in_words(r.event.version))}, "
            f"in {language_name(r.event.language)}. "
            + (signed or f"Acknowledgement recorded {file.when(r.at)}."),
            "lines": r.event.text,
        }
        for r in file.own(session, InstructionsAcknowledged)
    ]


def confidence(file: CaseFile, session: WitnessSession) -> str:
    """The number, and when it was given."""
    copied = _copied(session)
    for stated in file.own(session, ConfidenceStated):
        when = file.when(copied.answered_at if copied else stated.at) or UNTIMED
        return f"{stated.event.percent} of 100, {when}"
    return "None: the session ended before the witness stated it" * bool(session.photos_seen)


def presentation(lineup: Lineup) -> str:
    medium = "on paper" if lineup.on_paper else "self-administered on a screen"
    return f"{lineup.get_mode_display()}, {medium}, in random order"


def time_to_decide(lineup: Lineup | None) -> str:
    return "" if lineup is None or lineup.seconds is None else f"{lineup.seconds:.0f} s"


def _outcome(file: CaseFile, session: WitnessSession) -> str:
    outcome = session_wording.outcome(session) or "Still open"
    for record in file.own(session, SessionAbandoned):
        return f"{outcome}. Abandoned: “{record.event.reason}”"
    return outcome


def _result(file: CaseFile, session: WitnessSession) -> Facts:
    facts = session_wording.seen_and_answered(session, file.when)
    for stated in file.own(session, ConfidenceStated):
        facts.append(("Confidence", f"{confidence(file, session)}: “{stated.event.words}”"))
    for found in file.own(session, Adjudicated):
        said = file.narrator.sentence(found, brief=True)
        facts.append(("Found later", f"{file.when(found.at)}. {said}"))
    # A lineup's suspect has this beside their name.
    if not session.is_lineup and (other := found_elsewhere(session, unseal=bool(file.order))):
        facts.append(("Found after another session", f"{other[0].upper()}{other[1:]}."))
    return facts


def lineup_facts(file: CaseFile, lineup: Lineup) -> Facts:
    face, fairness = (
        file.suspects[lineup.suspect],
        fairness_lines(lineup.fairness, len(lineup.order)),
    )
    estimate = "An estimate, from simulated mock witnesses who know only the description"
    facts = {
        "Suspect": (face.name or face.withheld) + found_later(lineup.suspect),
        "Reference": lineup.reference,
        "Grounds": lineup.grounds,
        "Presentation": presentation(lineup),
        "Changes to the photos": " ".join(lineup.changes_in_words),
        "Time to decide": time_to_decide(lineup),
        "Fairness": estimate if fairness else "Not estimated: the suspect’s photo was not rated",
    }
    return file.facts(facts) + fairness


def _search(file: CaseFile, session: WitnessSession, search: Search) -> dict[str, Any]:
    facts = {**dict(opening_facts(search)), "Catalogue": f"Version {session.catalogue.number}"}
    if result := search.result:
        covered = result.coverage
        seen = f" {covered.seen:,} had already been seen by this witness." * bool(covered.seen)
        # Only an earlier release left anyone out for this.
        uncoded = f" {covered.uncoded:,} had no coding and could not be covered."
        uncoded *= bool(covered.uncoded)
        facts |= {
            "Ranker": "None: by filters alone, newest first"
            if session.by_filters
            else result.model,
            "Evidence": "None" if session.by_filters else explanations.sources(result),
            "Photo predictions": f"Used, from {result.predictions}"
            if result.predictions
            else "Not used",
            "Feature set": str(session.feature_set or "The catalogue’s order"),
            "Incident date used": customs.current().day(session.incident),
            "Filters": SearchFilters(**search.filters or {}).in_words().capitalize(),
            "People searched": f"{covered.remaining:,} of {covered.people:,}.{uncoded}{seen}",
            "Gallery as at": f"Ledger position {result.position:,}",
        }
    entries, languages = session.catalogue.entries, _languages_of_answers(file, session)
    return {
        "title": "Answers" if search.number == 1 else "Answers revised after seeing photos",
        "facts": list(facts.items()),
        "proposals": proposal_rows(session, search, partial(file.quote, session)),
        "answers": [
            _answer(entries[q["feature"]], languages.get(q["feature"], session.language), q)
            for q in search.questions
            if q["answered"]
        ],
    }


def _answer(entry: CatalogueEntry, language: str, question: dict[str, Any]) -> list[str]:
    put, value = worded(entry, language), question["value"]
    notes = {
        f", {put.points[(value or 1) - 1]}": value and entry.points,
        " (certain)": question["certain"],
        " (from their words)": question["why"] == Why.STATEMENT,
        " (from the number that they gave)": question["why"] == Why.DERIVED,
    }
    answer = str(value or "Don’t know") + "".join(note for note, due in notes.items() if due)
    return [put.text, put.low, put.high, answer]


def _languages_of_answers(file: CaseFile, session: WitnessSession) -> dict[str, str]:
    """By feature, since a witness's language may have been corrected between two answers."""
    language = session.language
    found: dict[str, str] = {}
    for record in file.records:
        event = record.event if record.stream == session.id else None
        if isinstance(event, InstructionsAcknowledged):
            language = event.language
        elif isinstance(event, AnswersGiven | DescriptionConfirmed):
            found |= dict.fromkeys(event.answers, language)
    return found


def _page(file: CaseFile, page: Page, lineup: Lineup | None) -> dict[str, Any]:
    return {
        "number": page.number,
        "note": session_wording.page_note(page, file.when),
        "photos": [_named_photo(file, s, lineup) for s in file.showings if s.page_id == page.id],
    }


def _originals(file: CaseFile, session: WitnessSession, lineup: Lineup) -> list[dict[str, Any]]:
    """Rule 26. Each is in the place of the changed copy that the witness saw."""
    originals = []
    for showing in file.showings_of(session) if lineup.changes_in_words else ():
        shown, image = _named_photo(file, showing, lineup), file.original_of(showing, lineup)
        lost = "" if image else file.face_in(showing).withheld or "File since lost or altered"
        place = showing.page.number + showing.place - 1
        originals.append(
            shown
            | {"image": image, "hash": image[:10], "place": place, "mark": ""}
            | {"name": lost or shown["name"]}
        )
    return originals


def photo(file: CaseFile, showing: Showing) -> dict[str, Any]:
    """As the witness saw and marked it."""
    return {
        "place": showing.place,
        "image": file.image_of(showing),
        "mark": Verdict(showing.verdict).label if showing.verdict else "",
        "picked": showing.verdict == Verdict.PICKED,
    }


def role_of(showing: Showing, lineup: Lineup | None) -> str:
    if lineup is None:
        return f"Rank {showing.rank}"
    return "Suspect" if showing.photo == lineup.members[0].photo else "Filler"


def _named_photo(file: CaseFile, showing: Showing, lineup: Lineup | None) -> dict[str, Any]:
    """Only a suspect or a lead is named: the others are no part of the case."""
    face, role = file.face_in(showing), role_of(showing, lineup)
    is_named = role == "Suspect" if lineup else bool(showing.verdict)
    name = face.withheld or face.name * is_named
    return photo(file, showing) | {"role": role, "name": name, "hash": file.image_of(showing)[:10]}
