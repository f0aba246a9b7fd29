"""The witness looks at photos. Picks, and the confidence in them, are recorded here."""

import secrets
from collections.abc import Collection
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation, slow_operation
from ledger.refusals import Conflict, Invalid
from ledger.registry import Event
from ledger.store import Entry
from ledger.validation import check_fields
from retrieval import searches
from retrieval.queries import candidates
from retrieval.results import Result
from witnesses.events.lineups import LineupDecided
from witnesses.events.sessions import DescriptionCompleted
from witnesses.events.viewings import (
    ConfidenceStated,
    OutcomeRecorded,
    PageAnswered,
    PageReopened,
    PageShown,
    RevisionStarted,
    SearchRun,
    Shown,
)
from witnesses.models import Showing, WitnessSession
from witnesses.operations.session_guards import session_at
from witnesses.operations.sessions import viewing_allowed
from witnesses.operations.voiding import void_if_broken
from witnesses.queries import sessions as queries
from witnesses.queries.faces import displayable
from witnesses.terms import Ending, Kind, Outcome, Stage, Then, Verdict


@slow_operation(None)
def start_viewing(act: Act) -> UUID:
    """Lock the answers, rank the gallery and record the first page. Or end a description alone."""
    session = session_at(act, Stage.QUESTIONS)
    if session.kind == Kind.DESCRIPTION:
        return _complete_description(act)
    return _start_viewing(act, session, rank_answers(session))


@operation(None)
def _complete_description(act: Act) -> UUID:
    return act.append(session_at(act, Stage.QUESTIONS).id, DescriptionCompleted())


def rank_answers(session: WitnessSession, *, patient: bool = False) -> SearchRun:
    """Ranking holds no lock, so append the result only at the session's own version."""
    description = queries.description_of(session, session.search)
    if not (description.answers or session.by_filters):
        raise Invalid(_("Answer at least one question before you look at photos."))
    count = session.page_size if session.study_search else session.photos_left
    result = searches.rank(description, count=count, target=session.target, patient=patient)
    return SearchRun(filters=description.filters, result=result)


@operation(None)
def _start_viewing(act: Act, session: WitnessSession, search: SearchRun) -> UUID:
    # A suspect may have been named since the session started.
    if session.lacks_conditions or not viewing_allowed(act, session):
        raise Conflict(_("The photos cannot be shown now. Please tell the officer."))
    if not search.result.photos and not session.photos_seen:
        raise Conflict(_("There are no photos to show. Please tell the officer."))
    first: Event
    if left := queries.page_left_unanswered(session):
        first = PageReopened(number=left.number)
    else:
        number = session.pages.count() + 1 if session.photos_seen else 1
        first = _next_page(act, session, search.result, number)
    act.append_all([Entry(session.id, search, session.version), Entry(session.id, first)])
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
    page = queries.open_page(session)
    if page is None or page.number != number:
        raise Conflict(_("That page is no longer open, and your first answer to it is kept."))
    if session.is_lineup and void_if_broken(act, session.lineup):
        return session.id
    marked = tuple(sorted(set(similar) - {picked}))
    showings = {showing.place: showing for showing in page.showings.all()}
    check_answer(showings, verdict, picked, marked, then)
    # A mark that was saved before its photo was withdrawn stands.
    fresh = [place for place in marked if not showings[place].verdict]
    chosen = [showings[place].photo for place in (*fresh, picked) if place]
    if len(displayable(act.department, chosen)) < len(chosen):
        raise Conflict(_("That photo is no longer available. Please tell the officer."))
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
        act.append(session.id, _outcome(session, Ending.PICK, showings[picked].offender))
    elif then == Then.STOP:
        act.append(session.id, _outcome(session, Ending.STOPPED))
    elif then == Then.REVISE:
        act.append(session.id, RevisionStarted())
    else:
        assert session.search.result
        act.append(session.id, _next_page(act, session, session.search.result, number + 1))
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
    showings: dict[int, Showing],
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
    for place in (*similar, *([] if picked is None else [picked])):
        if place not in showings:
            raise Invalid(_("There is no photo with that number on this page."))


def show_lineup_page(act: Act, session: WitnessSession) -> bool:
    """All the photos, or in a sequential lineup the next one. False if there is none to show."""
    lineup = session.lineup
    if void_if_broken(act, lineup):
        return False
    left = lineup.drawn[session.showings.count() :]
    if photos := left[:1] if lineup.is_sequential else left:
        number = session.pages.count() + 1
        act.append(session.id, PageShown(number=number, photos=tuple(photos)))
    return bool(photos)


def _go_on_with_lineup(act: Act, session: WitnessSession, picked: int | None) -> None:
    if picked or not show_lineup_page(act, session):
        taken = act.at - session.pages.earliest("number").created_at
        seconds = max(0, round(taken.total_seconds(), 1))
        choice = session.lineup.choice_made()
        act.append(session.id, LineupDecided(choice=choice, seconds=seconds))


def _next_page(act: Act, session: WitnessSession, result: Result, number: int) -> Event:
    """Or the viewing's outcome, if there is to be no next page."""
    room = min(session.page_size, session.photos_left)
    seen = queries.already_seen(session) | queries.absent_target(session)
    photos: list[Shown] = []
    passed = queries.ranks_passed(session)
    # Nearly always one round: only a photo withdrawn since the search makes another.
    while len(photos) < room and (keys := result.photos[passed : passed + room - len(photos)]):
        for place, offender, photo, sha256 in candidates(act.department, keys):
            if offender not in seen:
                seen.add(offender)
                rank = passed + place
                photos.append(Shown(offender=offender, photo=photo, sha256=sha256, rank=rank))
        passed += len(keys)
    if not photos:
        return _outcome(session, Ending.EXHAUSTED if room else Ending.CAP)
    secrets.SystemRandom().shuffle(photos)
    return PageShown(number=number, photos=tuple(photos))


def _outcome(session: WitnessSession, ending: Ending, picked: UUID | None = None) -> Event:
    if picked:
        outcome = Outcome.PICKED
    elif session.showings.filter(verdict=Verdict.SIMILAR).exists():
        outcome = Outcome.SIMILAR
    elif session.pages.filter(verdict=Verdict.NONE).exists():
        outcome = Outcome.NO_PICK
    elif session.pages.filter(verdict=Verdict.CANNOT_SAY).exists():
        outcome = Outcome.CANNOT_SAY
    else:
        outcome = Outcome.UNANSWERED
    return OutcomeRecorded(outcome=outcome, ending=ending, picked=picked)
