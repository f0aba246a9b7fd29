"""The witness looks at photos. Picks, and the confidence in them, are recorded here."""

import secrets
from collections.abc import Collection
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation
from ledger import store
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from retrieval import searches
from retrieval.queries import showable
from witnesses import events, queries
from witnesses.models import Showing, WitnessSession
from witnesses.operations.sitting import session_at
from witnesses.terms import Ending, Outcome, Stage, Then, Verdict


def start_viewing(act: Act) -> UUID:
    """Lock the answers, rank the gallery and record the first page."""
    return store.recall(act.stamp) or _start_viewing(act, *rank_answers(act))


def rank_answers(act: Act, *, patient: bool = False) -> tuple[events.SearchRun, int]:
    """The search, and the version of the session that it is for. Ranking holds no lock."""
    version = act.version_of(act.witness_session) if act.witness_session else 0
    session = session_at(act, Stage.QUESTIONS)
    description = queries.description_of(session, session.search)
    if not description.answers:
        raise Invalid(_("Answer at least one question before you look at photos."))
    count = session.page_size if session.study_search else queries.photos_left(session)
    result = searches.rank(description, count=count, target=session.target, patient=patient)
    return events.SearchRun(filters=description.filters, result=result), version


@operation(None)
def _start_viewing(act: Act, search: events.SearchRun, version: int) -> UUID:
    session = session_at(act, Stage.QUESTIONS)
    if not search.result.order and not session.photos_seen:
        raise Conflict(_("There are no photos to show. Please tell the officer."))
    act.append(session.id, search, version)
    _show_next_page(act)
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
    marked = tuple(sorted(set(similar) - {picked}))
    if marked and verdict in (Verdict.NONE, Verdict.UNANSWERED):
        verdict = Verdict.SIMILAR
    showings = {showing.place: showing for showing in page.showings.all()}
    _check_answer(act, showings, verdict, picked, marked, then)
    if then == Then.REVISE and not picked and not queries.photos_left(session):
        raise Conflict(_("You have seen all the photos that we can show."))
    act.append(
        session.id,
        events.PageAnswered(number=number, verdict=verdict, picked=picked, similar=marked),
    )
    if picked:
        _conclude(act, session, Ending.PICK, showings[picked].offender)
    elif then == Then.STOP:
        _conclude(act, session, Ending.STOPPED)
    elif then == Then.REVISE:
        act.append(session.id, events.RevisionStarted())
    else:
        _show_next_page(act)
    return session.id


@operation(None)
def state_confidence(act: Act, *, percent: int, words: str) -> UUID:
    session = session_at(act, Stage.CONFIDENCE)
    check_fields(WitnessSession, {"confidence": percent, "confidence_words": words})
    return act.append(session.id, events.ConfidenceStated(percent=percent, words=words.strip()))


def _check_answer(
    act: Act,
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
    visible = queries.visible(act, list(showings.values()))
    for place in (*similar, *([] if picked is None else [picked])):
        if place not in showings:
            raise Invalid(_("There is no photo with that number on this page."))
        if showings[place].id not in visible:
            raise Conflict(_("That photo is no longer available. Please tell the officer."))


def _show_next_page(act: Act) -> None:
    session = session_at(act, Stage.VIEWING)
    result = session.search.result
    assert result
    room = min(session.page_size, queries.photos_left(session))
    seen = set(queries.seen_by_witness(session).values_list("offender", flat=True))
    allowed = showable(act.department, [candidate.photo for candidate in result.order])
    hashes = dict(allowed.values_list("id", "shown_sha256"))
    photos = [
        events.Shown(offender=each.offender, photo=each.photo, sha256=hashes[each.photo], rank=rank)
        for rank, each in enumerate(result.order, start=1)
        if each.offender not in seen and each.photo in hashes
    ][:room]
    if not photos:
        _conclude(act, session, Ending.EXHAUSTED if room else Ending.CAP)
        return
    secrets.SystemRandom().shuffle(photos)
    act.append(session.id, events.PageShown(number=session.pages.count() + 1, photos=tuple(photos)))


def _conclude(
    act: Act, session: WitnessSession, ending: Ending, picked: UUID | None = None
) -> None:
    if picked:
        outcome = Outcome.PICKED
    elif session.showings.filter(verdict=Verdict.SIMILAR).exists():
        outcome = Outcome.SIMILAR
    elif session.pages.filter(verdict=Verdict.NONE).exists():
        outcome = Outcome.NO_PICK
    else:
        outcome = Outcome.CANNOT_SAY
    act.append(session.id, events.OutcomeRecorded(outcome=outcome, ending=ending, picked=picked))
