"""What a pack's report says about one witness session."""

from datetime import datetime
from functools import partial
from typing import Any

from accounts import customs
from mugshots.events.catalogue import CatalogueEntry
from retrieval import explanations
from retrieval.filters import SearchFilters
from witnesses.disclosure.case_file import CaseFile, Facts, found_later, language_name
from witnesses.events.adjudications import Adjudicated
from witnesses.events.opening import DescriptionConfirmed
from witnesses.events.sessions import AnswersGiven, InstructionsAcknowledged
from witnesses.events.viewings import ConfidenceStated, SessionAbandoned
from witnesses.instructions import worded
from witnesses.models import Lineup, Page, Search, Showing, WitnessSession
from witnesses.queries import session_wording
from witnesses.queries.case_witnesses import found_elsewhere
from witnesses.queries.proposal_wording import opening_facts, proposal_rows
from witnesses.terms import Stage, Verdict, Why


def session_report(file: CaseFile, session: WitnessSession) -> dict[str, Any]:
    assert session.witness and session.perpetrator
    lineup = session.lineup if session.is_lineup else None
    copied = lineup if lineup and lineup.on_paper and session.stage == Stage.FINISHED else None
    paper = session.paper and (
        f"By {session.paper['taken_by']}, "
        f"{file.when(datetime.fromisoformat(session.paper['taken_at']))}, "
        f"{'after' if session.paper['after_photos'] else 'before'} the witness had seen photos"
    )
    facts = {
        "About": session.perpetrator.title,
        "Started": file.when(session.created_at),
        "Result entered" if copied else "Ended": file.when(session.closed_at),
        "Language": language_name(session.language),
        "Taken on paper": paper or "",
        **dict(session_wording.conditions_in_words(session)),
        "Overrides": "; ".join(each.get_kind_display() for each in session.overrides.all()),
    }
    outcome = _outcome(file, session)
    return {
        "kind": session.get_kind_display(),
        "witness": session.witness.name,
        "started": file.when(session.created_at),
        "outcome": outcome,
        "facts": file.facts(facts) + (_lineup(file, lineup) if lineup else []),
        "statements": [[file.when(each["at"]), each["text"]] for each in session.dated_statements],
        "instructions": [
            {
                "note": f"Version {r.event.version}, in {language_name(r.event.language)}. "
                + (
                    f"Signed on paper {file.when(copied.instructed_at) or session_wording.UNTIMED}."
                    if copied
                    else f"Acknowledgement recorded {file.when(r.at)}."
                ),
                "lines": r.event.text,
            }
            for r in file.own(session, InstructionsAcknowledged)
        ],
        "searches": [_search(file, session, each) for each in session.searches.order_by("number")],
        "pages": [_page(file, page, lineup) for page in session.pages.order_by("number")],
        "result": [("Outcome", outcome), *_result(file, session, copied)],
    }


def _outcome(file: CaseFile, session: WitnessSession) -> str:
    outcome = session_wording.outcome(session) or "Still open"
    for record in file.own(session, SessionAbandoned):
        return f"{outcome}. Abandoned: “{record.event.reason}”"
    return outcome


def _result(file: CaseFile, session: WitnessSession, copied: Lineup | None) -> Facts:
    """`copied` is the lineup, if its result was copied from paper."""
    facts = session_wording.seen_and_answered(session, file.when)
    for stated in file.own(session, ConfidenceStated):
        when = file.when(copied.answered_at if copied else stated.at) or session_wording.UNTIMED
        facts.append(
            ("Confidence", f"{stated.event.percent} of 100, {when}: “{stated.event.words}”")
        )
    for found in file.own(session, Adjudicated):
        said = file.narrator.sentence(found, brief=True)
        facts.append(("Found later", f"{file.when(found.at)}. {said}"))
    # A lineup's suspect has this beside their name.
    if not session.is_lineup and (other := found_elsewhere(session, unseal=bool(file.order))):
        facts.append(("Found after another session", f"{other[0].upper()}{other[1:]}."))
    return facts


def _lineup(file: CaseFile, lineup: Lineup) -> Facts:
    face, fair = file.suspects[lineup.suspect], lineup.fairness
    medium = "on paper" if lineup.on_paper else "self-administered on a screen"
    estimate = fair and (
        f"Simulated mock witnesses pick the suspect {fair['suspect_share']:.0%} of the time, "
        f"against {1 / len(lineup.order):.0%} by chance. Effective size: "
        f"{fair['effective_size']:.1f} of {len(lineup.order)}."
    )
    return [
        ("Suspect", (face.name or face.withheld) + found_later(lineup.suspect)),
        *file.facts(
            {
                "Reference": lineup.reference,
                "Grounds": lineup.grounds,
                "Presentation": f"{lineup.get_mode_display()}, {medium}, in random order",
                "Fairness (estimate)": estimate or "None: the suspect’s photo was not rated",
                "Fillers matched on": ", ".join(fair["matched_on"]) if fair else "",
                "Some fillers differ in": ", ".join(fair["unlike_on"]) if fair else "",
                "Stands out on": ", ".join(fair["stands_out"]) if fair else "",
                "Time to decide": "" if lineup.seconds is None else f"{lineup.seconds:.0f} s",
            }
        ),
    ]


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
        "photos": [_photo(file, s, lineup) for s in file.showings if s.page_id == page.id],
    }


def _photo(file: CaseFile, showing: Showing, lineup: Lineup | None) -> dict[str, Any]:
    """Only a suspect or a lead is named: the others are no part of the case."""
    face, image = file.face_in(showing), file.image_of(showing)
    if lineup:
        is_suspect = showing.photo == lineup.members[0].photo
        role, name = ("Suspect", face.name) if is_suspect else ("Filler", "")
    else:
        role, name = f"Rank {showing.rank}", face.name if showing.verdict else ""
    return {
        "place": showing.place,
        "image": image,
        "mark": Verdict(showing.verdict).label if showing.verdict else "",
        "picked": showing.verdict == Verdict.PICKED,
        "role": role,
        "name": face.withheld or name,
        "hash": image[:10],
    }
