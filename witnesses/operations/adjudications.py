from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots.models import Offender
from mugshots.queries import same_people
from witnesses import events
from witnesses.models import Suspect, WitnessSession
from witnesses.queries.access import find
from witnesses.terms import CLOSED, Finding


@operation(Right.WORK_CASES)
def adjudicate(
    act: Act,
    *,
    session: UUID,
    finding: Finding,
    basis: str,
    independent: bool,
    offender: UUID | None = None,
    everywhere: bool = False,
) -> UUID:
    """What later proved true about `offender`, or else about the pick or the lineup's suspect.

    `everywhere` records a confirmation on every ended session about the same perpetrator.
    """
    row = find(act, WitnessSession, session)
    if row.perpetrator is None:
        raise Conflict("A drill's truth is known from the start.")
    if not row.is_closed:
        raise Conflict("A witness session can be adjudicated only after it has ended.")
    check_fields(WitnessSession, {"basis": basis})
    about = _put_forward(row)
    if offender:
        unbooked = Suspect.objects.filter(case=row.case, id=offender, offender=None).exists()
        about = offender if unbooked else act.find(Offender, offender).id
    if about is None and finding != Finding.UNRESOLVED:
        raise Invalid("The witness picked no one, so say whom this is about.", field="offender")
    if everywhere and finding != Finding.CONFIRMED:
        raise Invalid("Only a confirmation holds for every witness.", field="everywhere")
    others = row.perpetrator.sessions.filter(stage__in=CLOSED).exclude(id=session)
    aliases = same_people(act.department.id, [about] if about else [])
    for each in [row, *(others.order_by("position") if everywhere else ())]:
        # Under the id that the session knows them by, or a merge would make them someone else.
        person = own if (own := _put_forward(each)) in aliases else about
        found = events.Adjudicated(
            finding=finding, offender=person, basis=basis, independent=independent
        )
        act.append(each.id, found)
    return session


def _put_forward(session: WitnessSession) -> UUID | None:
    return session.lineup.suspect.person if session.is_lineup else session.picked
