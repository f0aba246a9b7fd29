"""What staff do to a witness session. They never answer in it."""

import secrets
from collections.abc import Iterator
from datetime import date
from typing import Any
from uuid import UUID

from accounts.acts import Act, operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.events.records import Mark
from mugshots.queries import current_catalogue
from retrieval import queries as ranking
from retrieval import searches
from retrieval.filters import SearchFilters
from retrieval.results import SearchCoverage
from retrieval.searches import Description
from witnesses.events.sessions import (
    Conditions,
    ConditionsRecorded,
    FiltersSet,
    SessionStarted,
    Terms,
)
from witnesses.events.viewings import SessionAbandoned
from witnesses.limits import checked_text
from witnesses.models import Perpetrator, Witness, WitnessSession, hot_path
from witnesses.operations import overrides
from witnesses.operations.cases import perpetrator_in
from witnesses.operations.start_obstacles import session_obstacles, viewing_obstacles
from witnesses.queries.access import find, staff_session
from witnesses.queries.links import records_of
from witnesses.queries.obstacles import Obstacle, about_session, refuse
from witnesses.queries.session_wording import hours_since
from witnesses.queries.sessions import already_seen, noted_by_others, photos_viewed, shown_to
from witnesses.terms import Kind, Waiver


def start_session(
    act: Act,
    *,
    witness: UUID,
    conditions: Conditions | None = None,
    perpetrator: int | None = None,
    kind: Kind = Kind.VIEWING,
    by_filters: bool = False,
) -> UUID:
    """A viewing, or a description alone.

    The conditions may follow later, but before the witness is let in.
    """
    act.require(Right.WORK_CASES)
    if kind not in (Kind.VIEWING, Kind.DESCRIPTION):
        raise Invalid("Lineups and drills are started on their own.", field="kind")
    by_filters = by_filters and kind == Kind.VIEWING
    return _start_session(act, witness, conditions, perpetrator, kind, by_filters)


@operation(Right.WORK_CASES)
def _start_session(
    act: Act,
    witness: UUID,
    conditions: Conditions | None,
    perpetrator: int | None,
    kind: Kind,
    by_filters: bool,
) -> UUID:
    row = find(act, Witness, witness)
    role = perpetrator_in(row.case, perpetrator)
    if kind == Kind.VIEWING:
        refuse(viewing_obstacles(row, role))
    session = open_session(act, row, role, kind, by_filters)
    if kind == Kind.VIEWING:
        if hot_path.has_suspect(role.id):
            overrides.use(act, session, witness, Waiver.VIEWING)
        overrides.use(act, session, witness, Waiver.REPEAT)
        log_access(act, what=Access.What.SEARCHED, case=row.case_id, note="a witness's viewing")
    if conditions:
        record_conditions(act, session=session, conditions=conditions)
    return session


def open_session(
    act: Act, witness: Witness, perpetrator: Perpetrator, kind: Kind, by_filters: bool = False
) -> UUID:
    """The start of every session in a case. Call it inside an operation."""
    refuse(session_obstacles(witness))
    # What an officer took down after photos shown elsewhere taints all that follows, too.
    own = WitnessSession.objects.filter(witness__in=records_of(witness.id))
    tainted = shown_to(witness.id).exists() or own.filter(paper__after_photos=True).exists()
    terms = terms_now(
        act,
        incident=witness.case.occurred_on,
        trains=kind == Kind.VIEWING and not (tainted or by_filters),
        language=witness.language,
        by_filters=by_filters,
    )
    terms = terms.model_copy(update={"viewed_before": photos_viewed(witness.id)})
    return act.create(
        SessionStarted(witness=witness.id, perpetrator=perpetrator.id, kind=kind, terms=terms)
    )


@operation(Right.WORK_CASES)
def record_conditions(act: Act, *, session: UUID, conditions: Conditions) -> UUID:
    row = staff_session(act, session)
    refuse(conditions_obstacles(row))
    assert row.case
    required = {
        "view": True,
        "present": True,
        "why_not_blind": conditions.knows_suspect,
        "why_no_recording": not conditions.recording.strip(),
    }
    for name, value in conditions:
        if type(value) is str:
            checked_text(value, name, required=required.get(name, False))
    hours, conditions = hours_since(row.case, act.at), _keeping_declarations(act, row, conditions)
    return act.append(
        session, ConditionsRecorded(conditions=conditions, hours_since_incident=hours)
    )


def _keeping_declarations(act: Act, session: WitnessSession, new: Conditions) -> Conditions:
    """One officer's correction must not withdraw what another admitted, and raise the standing."""
    old = session.noted
    if old is None or not noted_by_others(act, session):
        return new
    kept: dict[str, Any] = {"sees_screen": old.sees_screen or new.sees_screen}
    if old.knows_suspect:
        kept |= {"knows_suspect": True, "why_not_blind": old.why_not_blind}
    return new.model_copy(update=kept)


def terms_now(
    act: Act, *, incident: date, trains: bool, language: str = "en", by_filters: bool = False
) -> Terms:
    department = act.department
    catalogue, state = current_catalogue(department.id), ranking.ranking_state(department.id)
    in_force = ranking.set_in_force(department.id)
    return Terms(
        catalogue_id=catalogue.id,
        feature_set=in_force.number if in_force else None,
        selected=ranking.selected_features(department),
        pinned=state.pinned,
        excluded=state.excluded,
        interview=department.interview,
        viewing_cap=department.viewing_cap,
        page_size=department.page_size,
        incident=incident,
        seed=secrets.randbits(48),
        trains=trains,
        language=language,
        by_filters=by_filters,
    )


def preview_filters(act: Act, *, session: UUID, filters: SearchFilters) -> SearchCoverage:
    row = staff_session(act, session)
    return searches.coverage(
        Description(
            row.catalogue,
            row.incident,
            filters=filters.checked(),
            seen=already_seen(row),
            by_filters=row.by_filters,
        )
    )


def set_filters(act: Act, *, session: UUID, filters: SearchFilters) -> UUID:
    # A mark's description plays no part in a search, and no order could reach a name in it here.
    marks = tuple(Mark(kind=mark.kind, place=mark.place) for mark in filters.marks)
    filters = filters.model_copy(update={"marks": marks})
    coverage = preview_filters(act, session=session, filters=filters)
    return _set_filters(act, session, filters, coverage)


@operation(None)
def _set_filters(act: Act, session: UUID, filters: SearchFilters, coverage: SearchCoverage) -> UUID:
    refuse(filter_obstacles(staff_session(act, session)))
    if not coverage.remaining:
        unseen = " whom this witness has not already seen" * bool(coverage.seen)
        raise Invalid(f"These filters leave no one in the gallery{unseen}.")
    return act.append(session, FiltersSet(filters=filters, coverage=coverage))


@operation(None)
def abandon_session(act: Act, *, session: UUID, reason: str) -> UUID:
    refuse(abandoning_obstacles(staff_session(act, session)))
    return act.append(session, SessionAbandoned(reason=checked_text(reason, "reason")))


def conditions_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.is_drill or session.is_closed or session.photos_seen:
        problem = "Conditions are recorded in a case's session, before the first photo."
        yield about_session(problem, session)


def filter_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.kind not in (Kind.VIEWING, Kind.DRILL):
        yield about_session("Only a viewing has filters.", session)
    elif session.is_closed or session.searches.filter(ranked__isnull=False).exists():
        yield about_session("Filters can be set only before the witness sees any photo.", session)


def abandoning_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.is_closed:
        yield about_session("This witness session has already ended.", session)
