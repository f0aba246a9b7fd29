"""A rule is set aside only by a supervisor, with a reason, for one witness session."""

from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act, operation
from accounts.models import User
from accounts.roles import Right
from ledger.refusals import Conflict, Forbidden, Invalid
from witnesses import events
from witnesses.models import Override, Suspect, Witness, WitnessSession
from witnesses.operations.typed import checked_text
from witnesses.queries.access import find, require_open
from witnesses.terms import Decision, Waiver


class NeedsOverride(Conflict):
    code = "needs_override"


@operation(Right.WORK_CASES)
def request_override(
    act: Act, *, witness: UUID, kind: Waiver, reason: str, suspect: UUID | None = None
) -> UUID:
    """With a `suspect`, it is for a lineup of them. Without one, it is for the next viewing."""
    case = require_open(find(act, Witness, witness).case)
    if suspect and (kind == Waiver.VIEWING or find(act, Suspect, suspect).case != case):
        raise Invalid("Name a suspect of this case, and only for a lineup.", field="suspect")
    if kind == Waiver.UNLIKE and not suspect:
        raise Invalid("Say whose lineup this is for.", field="suspect")
    if unused(witness, kind, suspect).exclude(decision=Decision.REFUSED).exists():
        raise Conflict("This override has already been requested, and has not been used.")
    officers = User.objects.filter(id__in=case.officers)
    if case.restricted and not any(u.can(Right.OVERRIDE) and u != act.user for u in officers):
        raise Conflict("No supervisor can see this restricted case. Add one to its officers first.")
    reason = checked_text(reason, "reason")
    return act.create(
        events.OverrideRequested(witness=witness, kind=kind, suspect=suspect, reason=reason)
    )


@operation(Right.OVERRIDE)
def decide_override(act: Act, *, override: UUID, granted: bool, reason: str) -> UUID:
    row = find(act, Override, override)
    if row.decision != Decision.PENDING:
        raise Conflict(f"This override has already been {row.decision}.")
    if granted and act.user and row.requested_by == act.user:
        raise Forbidden("Another supervisor must grant an override that you requested.")
    reason = checked_text(reason, "reason")
    return act.append(override, events.OverrideDecided(granted=granted, reason=reason))


def unused(witness: UUID, kind: Waiver, suspect: UUID | None = None) -> QuerySet[Override]:
    return Override.objects.filter(witness=witness, kind=kind, suspect=suspect, session=None)


def viewing_blocked(witness: Witness, session: WitnessSession | None) -> bool:
    """For a page to say so in advance. It spends nothing."""
    allowed = witness.overrides.filter(kind=Waiver.VIEWING, decision=Decision.GRANTED)
    usable = allowed.filter(Q(session=None) | Q(session=session))
    return witness.case.suspects.filter(cleared=False).exists() and not usable.exists()


def in_hand(witness: UUID, kind: Waiver, suspect: UUID | None = None) -> Override | None:
    return unused(witness, kind, suspect).filter(decision=Decision.GRANTED).first()


def use(act: Act, session: UUID, witness: UUID, kind: Waiver, suspect: UUID | None = None) -> bool:
    """Spend a granted override on this session, inside its operation. False if there is none."""
    if found := in_hand(witness, kind, suspect):
        act.append(found.id, events.OverrideUsed(session=session))
    return found is not None
