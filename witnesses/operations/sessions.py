"""What staff do to a witness session. They never answer in it."""

import secrets
from datetime import date
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots.models import Offender
from mugshots.queries import current_catalogue
from retrieval import queries as ranking
from retrieval import searches
from retrieval.filters import SearchFilters
from retrieval.results import Coverage
from retrieval.searches import Description
from witnesses import events, queries
from witnesses.models import Showing, Witness, WitnessSession
from witnesses.terms import Finding


def start_session(act: Act, *, witness: UUID) -> UUID:
    act.require(Right.WORK_CASES)
    incident = act.find(Witness, witness).case.occurred_on
    require_people(searches.coverage(Description(current_catalogue(act.department.id), incident)))
    return _start_session(act, witness, incident)


@operation(Right.WORK_CASES)
def _start_session(act: Act, witness: UUID, incident: date) -> UUID:
    if act.find(Witness, witness).has_open_session:
        raise Conflict("This witness already has an open session. Resume it or abandon it.")
    seen = Showing.objects.filter(session__witness=witness).count()
    if seen >= act.department.viewing_cap:
        raise Conflict(f"This witness has already seen {seen} photos, which is the limit.")
    terms = terms_now(act, incident=incident, trains=not seen)
    return act.create(events.SessionStarted(witness=witness, terms=terms))


def terms_now(act: Act, *, incident: date, trains: bool) -> events.Terms:
    department = act.department
    catalogue, state = current_catalogue(department.id), ranking.ranking_state(department.id)
    in_force = ranking.set_in_force(department.id)
    return events.Terms(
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
    )


def require_people(coverage: Coverage) -> None:
    if coverage.people == coverage.uncoded:
        raise Conflict("The gallery has no coded photos yet, so there is nothing to search.")
    if not coverage.remaining:
        raise Invalid("These filters leave no one in the gallery.")


def preview_filters(act: Act, *, session: UUID, filters: SearchFilters) -> Coverage:
    row = queries.staff_session(act, session)
    return searches.coverage(Description(row.catalogue, row.incident, filters=filters.checked()))


def set_filters(act: Act, *, session: UUID, filters: SearchFilters) -> UUID:
    return _set_filters(
        act, session, filters, preview_filters(act, session=session, filters=filters)
    )


@operation(None)
def _set_filters(act: Act, session: UUID, filters: SearchFilters, coverage: Coverage) -> UUID:
    row = queries.staff_session(act, session)
    if row.is_closed or row.searches.filter(ranked__isnull=False).exists():
        raise Conflict("Filters can be set only before the witness sees any photo.")
    require_people(coverage)
    return act.append(session, events.FiltersSet(filters=filters, coverage=coverage))


@operation(None)
def abandon_session(act: Act, *, session: UUID, reason: str) -> UUID:
    if queries.staff_session(act, session).is_closed:
        raise Conflict("This witness session has already ended.")
    return act.append(session, events.SessionAbandoned(reason=reason))


@operation(Right.WORK_CASES)
def adjudicate(
    act: Act,
    *,
    session: UUID,
    finding: Finding,
    basis: str,
    independent: bool,
    offender: UUID | None = None,
) -> UUID:
    """What later proved true, about `offender` or else about the pick. It can be revised."""
    row = act.find(WitnessSession, session)
    if row.is_drill:
        raise Conflict("A drill's truth is known from the start.")
    if not row.is_closed:
        raise Conflict("A witness session can be adjudicated only after it has ended.")
    check_fields(WitnessSession, {"basis": basis})
    about = act.find(Offender, offender).id if offender else row.picked
    if about is None and finding != Finding.UNRESOLVED:
        raise Invalid("The witness picked no one, so say whom this is about.", field="offender")
    return act.append(
        session,
        events.Adjudicated(finding=finding, offender=about, basis=basis, independent=independent),
    )
