"""A rule is set aside only by a supervisor, with a reason, for one witness session."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from accounts.acts import Act, operation
from accounts.models import User
from accounts.roles import Right
from ledger.refusals import Conflict, Forbidden, Invalid
from witnesses.events.cases import OverrideDecided, OverrideRequested, OverrideUsed
from witnesses.limits import checked_text
from witnesses.models import Override, Suspect, Witness, WitnessSession, hot_path
from witnesses.queries.access import find
from witnesses.queries.faces import suspect_person
from witnesses.queries.obstacles import Obstacle, if_closed, refuse
from witnesses.terms import Decision, Kind, Waiver


class NeedsOverride(Conflict):
    code = "needs_override"


@operation(Right.WORK_CASES)
def request_override(
    act: Act, *, witness: UUID, kind: Waiver, reason: str, suspect: UUID | None = None
) -> UUID:
    """With a `suspect`, it is for a lineup of them. Without one, it is for the next viewing."""
    row = find(act, Witness, witness)
    refuse(request_obstacles(act, row))
    if suspect and (kind == Waiver.VIEWING or find(act, Suspect, suspect).case != row.case):
        raise Invalid("Name a suspect of this case, and only for a lineup.", field="suspect")
    if kind == Waiver.UNLIKE and not suspect:
        raise Invalid("Say whose lineup this is for.", field="suspect")
    if unused(witness, kind, suspect).exclude(decision=Decision.REFUSED).exists():
        raise Conflict("This override has already been requested, and has not been used.")
    reason = checked_text(reason, "reason")
    return act.create(OverrideRequested(witness=witness, kind=kind, suspect=suspect, reason=reason))


@operation(Right.OVERRIDE)
def decide_override(act: Act, *, override: UUID, granted: bool, reason: str) -> UUID:
    row = find(act, Override, override)
    refuse(decision_obstacles(row))
    if granted and (barred := next(granting_obstacles(act, row), None)):
        raise Forbidden(barred.problem)
    reason = checked_text(reason, "reason")
    act.append(override, OverrideDecided(granted=granted, reason=reason))
    if granted and row.kind == Waiver.REPEAT and row.suspect_id is None:
        # A viewing that has shown no photo yet is the next viewing.
        waiting = row.witness.sessions.filter(kind=Kind.VIEWING, photos_seen=0, closed_at=None)
        if session := waiting.exclude(overrides__kind=Waiver.REPEAT).first():
            use(act, session.id, row.witness_id, Waiver.REPEAT)
    return override


def request_obstacles(act: Act, witness: Witness) -> Iterator[Obstacle]:
    case = witness.case
    yield from if_closed(case)
    officers = User.objects.filter(id__in=case.officers)
    if case.restricted and not any(u.can(Right.OVERRIDE) and u != act.user for u in officers):
        yield Obstacle(
            "No supervisor can see this restricted case. Add one to its officers first.",
            {"Edit the case's officers": reverse("correct-case", args=[case.id])},
        )
    for each in witness.overrides.filter(session=None).exclude(decision=Decision.REFUSED):
        yield Obstacle(
            f"Already requested, and not yet used: {each.get_kind_display().lower()}.",
            stops=False,
            about=suspect_person(each.suspect).name if each.suspect else "",
        )


def granting_obstacles(act: Act, override: Override) -> Iterator[Obstacle]:
    if act.user and override.requested_by == act.user:
        yield Obstacle("Another supervisor must grant an override that you requested.", stops=False)


def decision_obstacles(override: Override) -> Iterator[Obstacle]:
    if override.decision != Decision.PENDING:
        yield Obstacle(
            f"This override has already been {override.decision}.",
            {"Open the case": override.case.get_absolute_url()},
        )


def unused(witness: UUID | None, kind: Waiver, suspect: UUID | None = None) -> QuerySet[Override]:
    return Override.objects.filter(witness=witness, kind=kind, suspect=suspect, session=None)


def needed_for_viewing(session: WitnessSession) -> bool:
    """Its perpetrator has a suspect, and it has not yet spent an override for that."""
    suspected = hot_path.has_suspect(session.perpetrator_id)
    return suspected and not session.overrides.filter(kind=Waiver.VIEWING).exists()


def in_hand(witness: UUID | None, kind: Waiver, suspect: UUID | None = None) -> Override | None:
    return unused(witness, kind, suspect).filter(decision=Decision.GRANTED).first()


def use(
    act: Act, session: UUID, witness: UUID | None, kind: Waiver, suspect: UUID | None = None
) -> bool:
    """Spend a granted override on this session, inside its operation. False if there is none."""
    if found := in_hand(witness, kind, suspect):
        act.append(found.id, OverrideUsed(session=session))
    return found is not None
