"""Judging witness sessions, and writing the verdicts into the fact tables."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Prefetch, Q

from accounts.models import Department
from analytics.events import RerankedSearch
from analytics.models import LineupFact, ViewingFact
from analytics.terms import Identification, RetrievalOutcome
from ledger.queries import key_of
from witnesses.models import Lineup, Search, Showing, Suspect, WitnessSession
from witnesses.terms import IN_OPENING, Choice, Finding, Kind, Stage, Verdict

_ENDED = (Stage.CONFIDENCE, Stage.FINISHED, Stage.ABANDONED)
_LEFT_OPEN = {Verdict.CANNOT_SAY, Verdict.UNANSWERED}


def refresh(ids: Collection[UUID], reranked: Sequence[RerankedSearch] = ()) -> None:
    """Of these sessions and the others in their cases, since a mark in one is a lead for all."""
    moved = list(WitnessSession.objects.filter(id__in=ids).values_list("id", "kind", "case"))
    if lineups := [id for id, kind, _ in moved if kind == Kind.LINEUP]:
        _refresh_lineups(lineups)
    drills = [id for id, kind, _ in moved if kind == Kind.DRILL]
    cases = [case for _, kind, case in moved if kind == Kind.VIEWING]
    if drills or cases:
        _refresh_viewings(Q(id__in=drills) | Q(case__in=cases, kind=Kind.VIEWING), reranked)


def forget_reranking(session: UUID, *, unless_about: UUID | None) -> None:
    """What a nightly run found about one target says nothing of another. `refresh` must follow."""
    ViewingFact.objects.filter(id=session).exclude(target=unless_about).update(reviewed="")


def procedure_of(page_size: int) -> str:
    return Department.Lineup.SEQUENTIAL if page_size == 1 else Department.Lineup.SIMULTANEOUS


def _refresh_lineups(sessions: list[UUID]) -> None:
    LineupFact.objects.filter(id__in=sessions).delete()
    decided = Lineup.objects.filter(session__in=sessions).exclude(outcome__in=["", Choice.VOID])
    LineupFact.objects.bulk_create(
        LineupFact(
            **_origin(lineup.session),
            procedure=lineup.mode,
            size=len(lineup.fillers) + 1,
            choice=lineup.outcome,
            guilty=lineup.guilty,
            confidence=lineup.confidence,
            seconds=lineup.seconds,
        )
        for lineup in decided.select_related("session__department")
        if lineup.session
    )


def _refresh_viewings(wanted: Q, reranked: Sequence[RerankedSearch]) -> None:
    searches = Search.objects.filter(ranked__isnull=False).order_by("number")
    showings = Showing.objects.only("session", "page", "position", "offender", "verdict")
    sessions = list(
        WitnessSession.objects.filter(wanted)
        .select_related("department")
        .prefetch_related(Prefetch("searches", searches), Prefetch("showings", showings), "pages")
    )
    stored = ViewingFact.objects.filter(id__in=[session.id for session in sessions])
    kept = [_kept(fact) for fact in stored if fact.reviewed]
    found = {each.session: each for each in (*kept, *reranked)}
    stored.delete()
    marked = {
        (s.case_id, each.offender)
        for s in sessions
        if s.is_closed
        for each in s.showings.all()
        if each.verdict
    }
    ViewingFact.objects.bulk_create(
        _judge(session, found.get(session.id), marked)
        for session in sessions
        if session.stage in _ENDED and session.searches.all()
    )


def _kept(fact: ViewingFact) -> RerankedSearch:
    assert fact.target_id
    return RerankedSearch(
        session=fact.id,
        target=fact.target_id,
        aliases=tuple(fact.aliases or ()),
        standing=RetrievalOutcome(fact.reviewed),
        gallery=fact.gallery,
        own_rank=fact.own_rank,
        paper_rank=fact.paper_rank,
    )


def _judge(
    session: WitnessSession,
    found: RerankedSearch | None,
    marked: Collection[tuple[UUID | None, UUID]],
) -> ViewingFact:
    first, showings = session.searches.all()[0], session.showings.all()
    hours = session.hours_since_incident
    fact = ViewingFact(
        **_origin(session),
        procedure=procedure_of(session.page_size),
        model=first.model,
        case=session.case_id,
        picked_id=session.picked,
        target_id=session.target,
        photos=session.photos_seen,
        questions=sum(q["answered"] and q["why"] not in IN_OPENING for q in first.questions),
        delay_seconds=session.delay_seconds if session.is_drill else hours and hours * 3600,
        confidence=session.confidence,
        undecided="",
    )
    # The adjudication may have been revised while the nightly run was ranking.
    if found and found.target == session.target:
        fact.reviewed, fact.aliases = found.standing, list(found.aliases) or None
        fact.own_rank, fact.paper_rank = found.own_rank, found.paper_rank
        fact.rank, fact.gallery = found.own_rank, found.gallery
    if session.is_drill and first.result and first.target_rank:
        fact.rank, fact.gallery = first.target_rank, first.result.coverage.remaining
    target = {session.target, *(fact.aliases or ())}
    fact.led = not session.is_drill and any((session.case_id, id) in marked for id in target)
    if pages := [each.position for each in showings if each.offender in target]:
        fact.target_at = sum(each.position <= min(pages) for each in showings)
    if session.outcome:
        fact.undecided = _undecided(session, {e.page_id for e in showings if e.offender in target})
        fact.outcome = _outcome(session, target, shown=bool(pages), undecided=bool(fact.undecided))
        if session.target:
            fact.standing = RetrievalOutcome.SHOWN if pages else _why_not_shown(session, fact)
    return fact


def _undecided(session: WitnessSession, target_pages: Collection[UUID]) -> str:
    """Ruling out other pages is no rejection of a target whose own page was left open."""
    if session.picked:
        return ""
    if not session.rejected:
        return session.outcome
    verdicts = {page.verdict for page in session.pages.all() if page.id in target_pages}
    return min(verdicts) if verdicts and verdicts <= _LEFT_OPEN else ""


def _outcome(
    session: WitnessSession, target: Collection[UUID | None], *, shown: bool, undecided: bool
) -> str:
    """Only a drill or an independent adjudication is truth, so an unresolved pick is no hit."""
    if session.target and session.picked:
        return Identification.HIT if session.picked in target else Identification.FALSE_ALARM
    if session.target and undecided:
        return Identification.UNDECIDED
    if session.target:
        return Identification.MISS if shown else Identification.CORRECT_REJECTION
    if not session.picked:
        return Identification.OPEN_NO_PICK
    cleared = session.finding == Finding.EXCLUDED and session.finding_about == session.picked
    return (
        Identification.FALSE_ALARM if cleared and session.independent else Identification.OPEN_PICK
    )


def _why_not_shown(session: WitnessSession, fact: ViewingFact) -> str:
    """Much is plain at once. The rest waits for the nightly run to look at the gallery."""
    if session.target_absent or Suspect.objects.filter(id__in=[session.target]).exists():
        return RetrievalOutcome.ABSENT
    key = session.target and key_of(session.department_id, session.target)
    orders = (search.result.people for search in session.searches.all() if search.result)
    if fact.rank or any(key in people for people in orders):
        return RetrievalOutcome.NOT_REACHED
    return (
        RetrievalOutcome.LEFT_OUT
        if session.is_drill
        else fact.reviewed or RetrievalOutcome.UNEXPLAINED
    )


def _origin(session: WitnessSession) -> dict[str, Any]:
    return {
        "id": session.id,
        "department_id": session.department_id,
        "drill": session.is_drill,
        "closed": session.is_closed,
        "day": session.department.day_of(session.created_at),
    }
