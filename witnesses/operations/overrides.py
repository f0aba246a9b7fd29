"""A rule is set aside only by a supervisor, with a reason, for one witness session.

An override for a lineup is for its photos as they stood when it was asked for.
"""

from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.urls import reverse

from accounts.acts import Act, operation
from accounts.models import User
from accounts.roles import Right
from ledger.refusals import Conflict, Forbidden, Invalid
from witnesses.events.cases import OverrideDecided, OverrideRequested, OverrideUsed
from witnesses.events.overrides import LineupOverrideRequested, OverrideLapsed
from witnesses.limits import checked_text
from witnesses.models import Lineup, Override, Suspect, Witness, WitnessSession, hot_path
from witnesses.queries.access import find
from witnesses.queries.lineup_plans import newest_draft
from witnesses.queries.obstacles import Obstacle, if_closed, refuse
from witnesses.terms import Decision, Kind, Waiver

STANDING = (Decision.PENDING, Decision.GRANTED)


class NeedsOverride(Conflict):
    code = "needs_override"


@operation(Right.WORK_CASES)
def request_override(
    act: Act,
    *,
    witness: UUID,
    kind: Waiver,
    reason: str,
    suspect: UUID | None = None,
    lineup: UUID | None = None,
) -> UUID:
    """For a `lineup`, or the witness's newest of a `suspect`, or else their next viewing."""
    row = find(act, Witness, witness)
    refuse(request_obstacles(act, row))
    draft = _lineup_meant(act, row, kind, suspect, lineup)
    if unused(witness, kind, draft).exists():
        raise Conflict("This override has already been requested, and has not been used.")
    asked: dict[str, Any] = {
        "witness": witness,
        "kind": kind,
        "reason": checked_text(reason, "reason"),
    }
    if draft:
        return act.create(
            LineupOverrideRequested(**asked, suspect=draft.suspect_id, lineup=draft.id)
        )
    return act.create(OverrideRequested(**asked, suspect=None))


def _lineup_meant(
    act: Act, witness: Witness, kind: Waiver, suspect: UUID | None, lineup: UUID | None
) -> Lineup | None:
    if not (suspect or lineup):
        if kind == Waiver.UNLIKE:
            raise Invalid("Say whose lineup this is for.", field="suspect")
        return None
    if kind == Waiver.VIEWING or (suspect and find(act, Suspect, suspect).case != witness.case):
        raise Invalid("Name a suspect of this case, and only for a lineup.", field="suspect")
    row = find(act, Lineup, lineup) if lineup else suspect and newest_draft(witness.id, suspect)
    if not (row and row.is_draft):
        raise Conflict("Build the lineup first: a supervisor decides with its photos in view.")
    if row.witness != witness or suspect not in (None, row.suspect_id):
        raise Invalid("That lineup is for another witness or suspect.", field="lineup")
    return row


@operation(Right.WORK_CASES)
def request_for_lineup(
    act: Act, *, lineup: UUID, kinds: Iterable[Waiver], reason: str, expected_version: int | None
) -> UUID:
    """Those of `kinds` that have not been asked for yet, with one reason."""
    row = find(act, Lineup, lineup)
    act.expect(lineup, expected_version)
    for kind in kinds:
        if not unused(row.witness_id, kind, row).exists():
            request_override(act, witness=row.witness_id, kind=kind, reason=reason, lineup=lineup)
    return lineup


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
    for each in witness.overrides.filter(session=None, decision__in=STANDING, suspect=None):
        yield Obstacle(
            f"Already requested, and not yet used: {each.get_kind_display().lower()}.",
            stops=False,
        )


def granting_obstacles(act: Act, override: Override) -> Iterator[Obstacle]:
    if act.user and override.requested_by == act.user:
        yield Obstacle("Another supervisor must grant an override that you requested.", stops=False)
    if override.suspect_id and not override.lineup_id:
        problem = "It names no lineup for you to look at. Refuse it, and have it asked for again."
        yield Obstacle(problem, stops=False)


def decision_obstacles(override: Override) -> Iterator[Obstacle]:
    if override.decision != Decision.PENDING:
        yield Obstacle(
            "This request has lapsed, because its lineup was changed or discarded."
            if override.decision == Decision.LAPSED
            else f"This override has already been {override.decision}.",
            {"Open the case": override.case.get_absolute_url()},
        )


def for_lineup(lineup: Lineup) -> QuerySet[Override]:
    """With those from before overrides named a lineup, which name its witness and suspect."""
    older = Q(lineup=None, witness=lineup.witness_id, suspect=lineup.suspect_id)
    return Override.objects.filter(Q(lineup=lineup) | older, session=None).order_by("position")


def unused(witness: UUID | None, kind: Waiver, lineup: Lineup | None = None) -> QuerySet[Override]:
    """Those that are granted or waiting: for that lineup, or else for a viewing."""
    for_viewing = Override.objects.filter(witness=witness, suspect=None, session=None)
    return (for_lineup(lineup) if lineup else for_viewing).filter(kind=kind, decision__in=STANDING)


def lapse(act: Act, lineup: Lineup) -> None:
    """Call it inside the operation that changes the lineup."""
    for each in for_lineup(lineup).filter(decision__in=STANDING):
        act.append(each.id, OverrideLapsed())


def needed_for_viewing(session: WitnessSession) -> bool:
    """Its perpetrator has a suspect, and it has not yet spent an override for that."""
    suspected = hot_path.has_suspect(session.perpetrator_id)
    return suspected and not session.overrides.filter(kind=Waiver.VIEWING).exists()


def in_hand(witness: UUID | None, kind: Waiver, lineup: Lineup | None = None) -> Override | None:
    return unused(witness, kind, lineup).filter(decision=Decision.GRANTED).first()


def use(
    act: Act, session: UUID, witness: UUID | None, kind: Waiver, lineup: Lineup | None = None
) -> bool:
    """Spend a granted override on this session, inside its operation. False if there is none."""
    if found := in_hand(witness, kind, lineup):
        act.append(found.id, OverrideUsed(session=session))
    return found is not None
