from collections.abc import Collection, Iterator
from uuid import UUID

from accounts.acts import Act, operation
from accounts.models import User
from accounts.roles import Right
from ledger.queries import history
from ledger.redaction import BLOCK
from ledger.refusals import Conflict, Forbidden, Invalid
from ledger.validation import changed_fields, check_fields
from mugshots.core.keys import folded
from mugshots.operations.offenders import check_past
from witnesses.events.cases import (
    CaseAssigned,
    CaseClosed,
    CaseCorrected,
    CaseDetails,
    CaseLogged,
    CaseReopened,
    PerpetratorLabelled,
    WitnessAdded,
    WitnessCorrected,
    WitnessDetails,
)
from witnesses.events.sessions import ConditionsRecorded, IncidentCorrected, LanguageCorrected
from witnesses.limits import checked_text
from witnesses.models import Case, Perpetrator, Witness
from witnesses.queries.access import find
from witnesses.queries.links import carriable, records_of
from witnesses.queries.obstacles import Obstacle, if_closed, refuse, resume_or_abandon
from witnesses.queries.session_wording import hours_since
from witnesses.terms import CLOSED

MAX_PERPETRATORS = 20


@operation(Right.WORK_CASES)
def log_case(
    act: Act,
    *,
    details: CaseDetails,
    officers: Collection[UUID] | None = None,
    restricted: bool = False,
) -> UUID:
    """Whoever logs it is its officer, unless others are named."""
    _check_case(act, details, None)
    if officers is None:
        officers = [act.user.id] if act.user else []
    assigned = tuple(user.id for user in _officers(act, officers, restricted))
    return act.create(CaseLogged(details=details, officers=assigned, restricted=restricted))


@operation(Right.WORK_CASES)
def correct_case(
    act: Act,
    *,
    case: UUID,
    details: CaseDetails,
    officers: Collection[UUID] | None = None,
    restricted: bool | None = None,
    expected_version: int | None = None,
) -> UUID:
    """None leaves the officers, or the restriction, as they are."""
    row = find(act, Case, case)
    _check_case(act, details, case)
    act.expect(case, expected_version)
    if changed := changed_fields(row, details.model_dump()):
        refuse(if_closed(row))
        act.append(case, CaseCorrected(details=details, changed=changed))
        follow_correction(act, row, changed)
    officers = row.officers if officers is None else officers
    restricted = row.restricted if restricted is None else restricted
    if (set(officers), restricted) != (set(row.officers), row.restricted):
        outsider = act.user and act.user.id not in row.officers
        if restricted and outsider and not act.can(Right.OVERRIDE):
            raise Forbidden("Only one of its officers, or a supervisor, can restrict a case.")
        users = _officers(act, officers, restricted, kept=row.officers)
        assigned = CaseAssigned(
            officers=tuple(user.id for user in users),
            usernames=tuple(user.username for user in users),
            restricted=restricted,
        )
        act.append(case, assigned)
    return case


def closing_obstacles(case: Case) -> Iterator[Obstacle]:
    if not case.is_open:
        yield Obstacle("This case is already closed.")
    for session in case.sessions.exclude(stage__in=CLOSED).order_by("position"):
        assert session.witness
        problem = (
            f"{session.witness.name}’s {session.kind} is still open. Finish or abandon it first."
        )
        yield resume_or_abandon(problem, session)


@operation(Right.WORK_CASES)
def close_case(act: Act, *, case: UUID, reason: str) -> UUID:
    refuse(closing_obstacles(find(act, Case, case)))
    return act.append(case, CaseClosed(reason=checked_text(reason, "reason")))


def reopening_obstacles(case: Case) -> Iterator[Obstacle]:
    if case.is_open:
        yield Obstacle("This case is already open.")


@operation(Right.WORK_CASES)
def reopen_case(act: Act, *, case: UUID, reason: str) -> UUID:
    refuse(reopening_obstacles(find(act, Case, case)))
    return act.append(case, CaseReopened(reason=checked_text(reason, "reason")))


def perpetrator_obstacles(case: Case, number: int | None = None) -> Iterator[Obstacle]:
    yield from if_closed(case)
    if number is None and case.perpetrators.count() >= MAX_PERPETRATORS:
        yield Obstacle(f"A case can have at most {MAX_PERPETRATORS} perpetrators.")


@operation(Right.WORK_CASES)
def label_perpetrator(act: Act, *, case: UUID, label: str, number: int | None = None) -> UUID:
    """Without a number, this adds a perpetrator. Returns the case."""
    row = find(act, Case, case)
    refuse(perpetrator_obstacles(row, number))
    count = row.perpetrators.count()
    check_fields(Perpetrator, {"label": label})
    if number is not None and not 1 <= number <= count:
        raise Invalid("The case has no perpetrator with this number.", field="number")
    return act.append(case, PerpetratorLabelled(number=number or count + 1, label=label))


def perpetrator_in(case: Case, number: int | None) -> Perpetrator:
    """The number may be left out while there is only one."""
    found = list(case.perpetrators.filter(**{} if number is None else {"number": number}))
    if len(found) != 1:
        raise Invalid("Say which of the case's perpetrators this is about.", field="perpetrator")
    return found[0]


@operation(Right.WORK_CASES)
def add_witness(act: Act, *, case: UUID, details: WitnessDetails) -> UUID:
    refuse(if_closed(find(act, Case, case)))
    check_fields(Witness, details.model_dump())
    for other in carriable(act, case):
        if folded(other.name) == folded(details.name):
            raise Conflict(
                f"A witness of this name is in {other.case}, which is linked to this one. Carry "
                "them in, so that what they saw counts. Someone else needs a name that tells the "
                "two apart.",
                field="name",
            )
    return act.create(WitnessAdded(case=case, details=details))


@operation(Right.WORK_CASES)
def correct_witness(
    act: Act, *, witness: UUID, details: WitnessDetails, expected_version: int | None = None
) -> UUID:
    row = find(act, Witness, witness)
    check_fields(Witness, details.model_dump())
    if changed := changed_fields(row, details.model_dump()):
        followers = list(_corrections_elsewhere(row, details, changed))
        act.append(witness, WitnessCorrected(details=details, changed=changed), expected_version)
        follow_correction(act, row, changed)
        for other, corrected in followers:
            act.append(other.id, corrected)
            follow_correction(act, other, corrected.changed)
    return witness


def _corrections_elsewhere(
    row: Witness, details: WitnessDetails, changed: Collection[str]
) -> Iterator[tuple[Witness, WitnessCorrected]]:
    """For the same person's other records, wherever they had the same value as this one.

    What is typed in a restricted case stays there: it may be a new address that is kept secret.
    """
    others = (
        [] if row.case.restricted else records_of(row.id).exclude(id=row.id).order_by("position")
    )
    for other in others:
        if shared := tuple(name for name in changed if getattr(other, name) == getattr(row, name)):
            new = {name: getattr(details, name) for name in shared}
            yield (
                other,
                WitnessCorrected(details=other.details.model_copy(update=new), changed=shared),
            )


def _check_case(act: Act, details: CaseDetails, own: UUID | None) -> None:
    check_fields(Case, details.model_dump())
    check_past(act, details.occurred_on, "occurred_on")
    same = Case.objects.filter(department=act.department, number=details.number)
    if BLOCK not in details.number and same.exclude(id__in=[own]).exists():
        raise Conflict("There is already a case with this number.", field="number")


def _officers(
    act: Act, ids: Collection[UUID], restricted: bool, kept: Collection[UUID] = ()
) -> list[User]:
    users = list(User.objects.filter(department=act.department, id__in=ids).order_by("username"))
    if sum(user.can(Right.WORK_CASES) or user.id in kept for user in users) != len(set(ids)):
        raise Invalid("Each officer must be an active user who works on cases.", field="officers")
    # So that no one locks everyone out, themselves included, by a slip.
    if restricted and not (act.user in users if act.user else users):
        raise Invalid(
            "You must be one of the officers of a case that you restrict.", field="officers"
        )
    return users


def follow_correction(act: Act, record: Case | Witness, changed: Collection[str]) -> None:
    """Call it inside the operation, after the correction's own event."""
    record.refresh_from_db()
    waiting = record.sessions.filter(photos_seen=0).exclude(stage__in=CLOSED)
    for session in waiting.order_by("position"):
        assert session.case and session.witness
        if {"occurred_on", "occurred_time"}.intersection(changed):
            own = history(act.department.id, [session.id])
            noted = own.filter(type=ConditionsRecorded.event_type).last()
            corrected = IncidentCorrected(
                incident=session.case.occurred_on,
                hours_since_incident=hours_since(session.case, noted.occurred_at)
                if noted
                else None,
            )
            act.append(session.id, corrected)
        if "language" in changed and session.language != session.witness.language:
            act.append(session.id, LanguageCorrected(language=session.witness.language))
