from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Conflict, NotFound
from mugshots.models import Offender, Photo
from retrieval import explanations
from retrieval.filters import SearchFilters
from retrieval.queries import showable
from retrieval.searches import Description
from witnesses.models import Case, Page, Search, Showing, WitnessSession
from witnesses.terms import Verdict


@dataclass(frozen=True)
class Lead:
    showing: Showing
    # None once the record has been erased.
    offender: Offender | None


def staff_session(act: Act, id: UUID) -> WitnessSession:
    session = act.find(WitnessSession, id)
    act.require(Right.RUN_DRILLS if session.is_drill else Right.WORK_CASES)
    return session


def case_streams(case: Case) -> list[UUID]:
    sessions = WitnessSession.objects.filter(witness__case=case)
    ids = (rows.values_list("id", flat=True) for rows in (case.witnesses, sessions))
    return [case.id, *(id for some in ids for id in some)]


def seen_by_witness(session: WitnessSession) -> QuerySet[Showing]:
    """Across all of this witness's sessions, so that starting another resets nothing."""
    if session.is_drill:
        return session.showings.all()
    return Showing.objects.filter(session__witness=session.witness_id)


def photos_left(session: WitnessSession) -> int:
    return max(0, session.viewing_cap - seen_by_witness(session).count())


def open_page(session: WitnessSession) -> Page | None:
    return session.pages.filter(verdict="").first()


def visible(act: Act, showings: list[Showing]) -> set[UUID]:
    """The ids of those whose photo may still be displayed."""
    allowed = set(
        showable(act.department, [s.photo for s in showings]).values_list("id", flat=True)
    )
    return {showing.id for showing in showings if showing.photo in allowed}


def description_of(session: WitnessSession, search: Search) -> Description:
    return Description(
        catalogue=session.catalogue,
        incident=session.incident,
        answers=search.answers,
        certain=search.certain,
        filters=SearchFilters(**(session.filters if search.filters is None else search.filters)),
        excluded=list(seen_by_witness(session).values_list("offender", flat=True)),
        seed=session.seed + search.number,
    )


def leads(session: WitnessSession) -> list[Lead]:
    """The pick first. Nothing until confidence is locked, so that no one can give feedback."""
    if not session.is_closed:
        return []
    marked = (
        session.showings.exclude(verdict="").select_related("page").order_by("position", "place")
    )
    offenders = Offender.objects.in_bulk([showing.offender for showing in marked])
    found = [Lead(showing, offenders.get(showing.offender)) for showing in marked]
    return sorted(found, key=lambda lead: lead.showing.verdict != Verdict.PICKED)


def pages_shown(session: WitnessSession) -> list[Page]:
    """Likewise nothing while the session is open."""
    pages = session.pages.order_by("number").prefetch_related("showings")
    return list(pages) if session.is_closed else []


def why_ranked(act: Act, showing: Showing) -> list[explanations.Reason]:
    session, search = staff_session(act, showing.session_id), showing.page.search
    if not session.is_closed:
        raise Conflict("The ranking stays hidden until the witness session has ended.")
    photo = Photo.objects.filter(id=showing.photo).first()
    if photo is None or search.result is None:
        raise NotFound("This person's record is no longer held.")
    return explanations.explain(description_of(session, search), search.result, photo)
