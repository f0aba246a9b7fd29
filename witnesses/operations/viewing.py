"""Which photos a witness is shown next, and how a viewing ends."""

import secrets
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation, slow_operation
from ledger.refusals import Conflict, Invalid
from ledger.registry import Event
from ledger.store import Entry
from mugshots import storage
from retrieval import searches
from retrieval.queries import candidates
from retrieval.results import Result
from witnesses.events.sessions import DescriptionCompleted
from witnesses.events.viewings import OutcomeRecorded, PageReopened, PageShown, SearchRun, Shown
from witnesses.models import WitnessSession
from witnesses.operations import overrides
from witnesses.operations.damaged_photos import void_if_damaged
from witnesses.operations.session_guards import session_at
from witnesses.operations.voiding import void_if_broken
from witnesses.queries import sessions as queries
from witnesses.terms import Ending, Kind, Outcome, Stage, Verdict, Waiver

# With more damaged files than this for one page, the storage has failed. The viewing then waits
# for it, so that the witness's one look is not spent on the people who are left.
MOST_PASSED_OVER = 6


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
    if not (description.answers or description.particulars or session.by_filters):
        raise Invalid(_("Answer at least one question before you look at photos."))
    count = session.page_size if session.study_search else session.photos_left
    result = searches.rank(description, count=count, target=session.target, patient=patient)
    return SearchRun(filters=description.filters, result=result)


@operation(None)
def _start_viewing(act: Act, session: WitnessSession, search: SearchRun) -> UUID:
    # A suspect may have been named since the session started.
    blocked = overrides.needed_for_viewing(session) and not overrides.use(
        act, session.id, session.witness_id, Waiver.VIEWING
    )
    if session.lacks_conditions or blocked:
        raise Conflict(_("The photos cannot be shown now. Please tell the officer."))
    if not search.result.photos and not session.photos_seen:
        raise Conflict(_("There are no photos to show. Please tell the officer."))
    first: Event
    if left := queries.page_left_unanswered(session):
        first = PageReopened(number=left.number)
    else:
        number = session.pages.count() + 1 if session.photos_seen else 1
        first = next_page(act, session, search.result, number)
    act.append_all([Entry(session.id, search, session.version), Entry(session.id, first)])
    return session.id


def show_lineup_page(act: Act, session: WitnessSession) -> bool:
    """All the photos, or in a sequential lineup the next one. False if there is none to show."""
    lineup = session.lineup
    left = lineup.drawn[session.showings.count() :]
    if void_if_broken(act, lineup) or (left and void_if_damaged(act, lineup)):
        return False
    if photos := left[:1] if lineup.is_sequential else left:
        number = session.pages.count() + 1
        act.append(session.id, PageShown(number=number, photos=tuple(photos)))
    return bool(photos)


def next_page(act: Act, session: WitnessSession, result: Result, number: int) -> Event:
    """Or the viewing's outcome, if there is to be no next page."""
    room = min(session.page_size, session.photos_left)
    seen = queries.already_seen(session) | queries.absent_target(session)
    photos: list[Shown] = []
    passed, damaged = queries.ranks_passed(session), 0
    # Nearly always one round: only a photo withdrawn since the search makes another.
    while len(photos) < room and (keys := result.photos[passed : passed + room - len(photos)]):
        for place, offender, photo, sha256 in candidates(act.department, keys):
            if offender in seen:
                continue
            if storage.is_sound(act.department.id, sha256):
                seen.add(offender)
                rank = passed + place
                photos.append(Shown(offender=offender, photo=photo, sha256=sha256, rank=rank))
            else:
                damaged += 1
        passed += len(keys)
    if damaged > MOST_PASSED_OVER or (damaged and not (photos or session.photos_seen)):
        raise Conflict(_("The photos cannot be shown now. Please tell the officer."))
    if not photos:
        return viewing_outcome(session, Ending.EXHAUSTED if room else Ending.CAP)
    secrets.SystemRandom().shuffle(photos)
    return PageShown(number=number, photos=tuple(photos))


def viewing_outcome(session: WitnessSession, ending: Ending, picked: UUID | None = None) -> Event:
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
