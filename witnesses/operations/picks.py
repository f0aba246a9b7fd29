"""The witness's marks, picks and confidence are recorded here, for viewings and lineups alike."""

from collections.abc import Collection
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from witnesses.events.lineups import LineupDecided
from witnesses.events.viewings import (
    ConfidenceStated,
    MarksChanged,
    PageAnswered,
    PageReopened,
    RevisionStarted,
)
from witnesses.models import WitnessSession, hot_path
from witnesses.operations.session_guards import session_at
from witnesses.operations.viewing import next_page, show_lineup_page, viewing_outcome
from witnesses.operations.voiding import void_if_broken
from witnesses.queries import sessions as queries
from witnesses.queries.open_page import available_places
from witnesses.terms import Ending, Stage, Then, Verdict

ByPlace = dict[int, hot_path.OnView]


@operation(None)
def mark_similar(
    act: Act, *, number: int, similar: Collection[int], among: Collection[int] = ()
) -> UUID:
    """Tick these places on the open page and untick the rest, or only the rest of `among`.

    Ticks are recorded as they are made, so that they outlast the device.
    """
    session, wanted = session_at(act, Stage.VIEWING), set(similar)
    showings = _open_page(session, number)
    if wanted and session.is_lineup:
        raise Invalid(_("Pick one photo, or say that you cannot."), field="similar")
    _check_places(showings, wanted, field="similar")
    before = {place for place, each in showings.items() if each.verdict == Verdict.SIMILAR}
    ticked = tuple(sorted(wanted - before))
    _check_available(act, showings, ticked)
    # A withdrawn photo has no box, so it stays as it was.
    cleared = (before - wanted).intersection(among or before)
    unticked = tuple(sorted(_available(act, showings, cleared)))
    if ticked or unticked:
        act.append(session.id, MarksChanged(number=number, ticked=ticked, unticked=unticked))
    return session.id


@operation(None)
def answer_page(
    act: Act,
    *,
    number: int,
    verdict: Verdict,
    picked: int | None = None,
    similar: Collection[int] = (),
    then: Then = Then.CONTINUE,
) -> UUID:
    """`picked` and `similar` are places on the page, from 1."""
    session = session_at(act, Stage.VIEWING)
    showings = _open_page(session, number)
    if session.is_lineup and void_if_broken(act, session.lineup):
        return session.id
    marked = tuple(sorted(set(similar) - {picked}))
    check_answer(showings, verdict, picked, marked, then)
    # A mark that was saved before its photo was withdrawn stands.
    fresh = [place for place in marked if not showings[place].verdict]
    _check_available(act, showings, [*fresh, *filter(None, [picked])])
    if session.is_lineup and (marked or then != Then.CONTINUE):
        raise Invalid(_("Pick one photo, or say that you cannot."), field="verdict")
    if then == Then.REVISE and not picked and not session.photos_left:
        raise Conflict(_("You have seen all the photos that we can show."))
    act.append(
        session.id,
        PageAnswered(number=number, verdict=verdict, picked=picked, similar=marked),
    )
    if session.is_lineup:
        _go_on_with_lineup(act, session, picked)
    elif picked:
        act.append(session.id, viewing_outcome(session, Ending.PICK, showings[picked].offender))
    elif then == Then.STOP:
        act.append(session.id, viewing_outcome(session, Ending.STOPPED))
    elif then == Then.REVISE:
        act.append(session.id, RevisionStarted())
    else:
        assert session.search.result
        act.append(session.id, next_page(act, session, session.search.result, number + 1))
    return session.id


@operation(None)
def resume_viewing(act: Act) -> UUID:
    """Go back to the page that the witness stopped on, before they have stated their confidence."""
    session = session_at(act, Stage.CONFIDENCE)
    if (left := queries.page_left_unanswered(session)) is None:
        raise Conflict(_("That step is already done, and what you said the first time is kept."))
    return act.append(session.id, PageReopened(number=left.number))


@operation(None)
def state_confidence(act: Act, *, percent: int, words: str) -> UUID:
    session = session_at(act, Stage.CONFIDENCE)
    check_fields(WitnessSession, {"confidence": percent, "confidence_words": words})
    return act.append(session.id, ConfidenceStated(percent=percent, words=words.strip()))


def check_answer(
    places: Collection[int],
    verdict: Verdict,
    picked: int | None,
    similar: tuple[int, ...],
    then: Then,
) -> None:
    if (verdict == Verdict.PICKED) != (picked is not None):
        raise Invalid(_("A pick needs the number of one photo."), field="picked")
    if verdict == Verdict.SIMILAR and not similar:
        raise Invalid(_("Say which photo looks similar."), field="similar")
    if verdict == Verdict.UNANSWERED and then == Then.CONTINUE:
        raise Invalid(_("Answer this page before you go on to the next."), field="verdict")
    _check_places(places, [*similar, *([] if picked is None else [picked])])


def _open_page(session: WitnessSession, number: int) -> ByPlace:
    showings = {each.place: each for each in hot_path.on_view(session.id) if each.page == number}
    if not showings:
        raise Conflict(_("That page is no longer open, and your first answer to it is kept."))
    return showings


def _check_places(
    places: Collection[int], chosen: Collection[int], field: str | None = None
) -> None:
    if not set(chosen).issubset(places):
        raise Invalid(_("There is no photo with that number on this page."), field=field)


def _available(act: Act, showings: ByPlace, places: Collection[int]) -> set[int]:
    assert act.witness_session
    chosen = [showings[place] for place in places]
    return available_places(act.department, act.witness_session, chosen)


def _check_available(act: Act, showings: ByPlace, chosen: Collection[int]) -> None:
    if _available(act, showings, chosen) != set(chosen):
        raise Conflict(_("That photo is no longer available. Please tell the officer."))


def _go_on_with_lineup(act: Act, session: WitnessSession, picked: int | None) -> None:
    if picked or not show_lineup_page(act, session):
        taken = act.at - session.pages.earliest("number").created_at
        seconds = max(0, round(taken.total_seconds(), 1))
        choice = session.lineup.choice_made()
        act.append(session.id, LineupDecided(choice=choice, seconds=seconds))
