from collections.abc import Iterator
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Invalid
from ledger.validation import check_fields
from mugshots.models import Offender
from mugshots.queries import same_people
from witnesses.events.adjudications import Adjudicated
from witnesses.models import Suspect, WitnessSession
from witnesses.queries.access import find
from witnesses.queries.faces import put_forward
from witnesses.queries.obstacles import Obstacle, about_session, refuse
from witnesses.terms import CLOSED, Finding


def adjudication_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.perpetrator_id is None:
        yield Obstacle("A drill's truth is known from the start.")
    elif not session.is_closed:
        yield about_session(
            "A witness session can be adjudicated only after it has ended.", session
        )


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
    expected_version: int | None = None,
) -> UUID:
    """What later proved true about `offender`.

    Without one, a first finding is about the pick or the lineup's suspect, and a revision is about
    the same person as before. `everywhere` records a confirmation on every ended session about the
    same perpetrator.
    """
    row = find(act, WitnessSession, session)
    refuse(adjudication_obstacles(row))
    act.expect(session, expected_version)
    check_fields(WitnessSession, {"basis": basis})
    about = _known(act, row, offender) if offender else _implied(row, finding)
    if everywhere and finding != Finding.CONFIRMED:
        raise Invalid("Only a confirmation holds for every witness.", field="everywhere")
    others = WitnessSession.objects.filter(perpetrator=row.perpetrator_id, stage__in=CLOSED)
    aliases = same_people(act.department.id, [about] if about else [])
    for each in [row, *(others.exclude(id=session).order_by("position") if everywhere else ())]:
        # Under the id that the session knows them by, or a merge would make them someone else.
        own = each.lineup.suspect.person if each.is_lineup else each.picked
        found = Adjudicated(
            finding=finding,
            offender=own if own in aliases else about,
            basis=basis,
            independent=independent,
        )
        act.append(each.id, found)
    return session


def _known(act: Act, session: WitnessSession, person: UUID) -> UUID:
    """Those whom the case already refers to need no record, which may have been sealed since."""
    suspects = Suspect.objects.filter(case=session.case_id)
    referred = {session.finding_about, put_forward(session), *(each.person for each in suspects)}
    return person if person in referred else act.find(Offender, person).id


def _implied(session: WitnessSession, finding: Finding) -> UUID | None:
    own, before = put_forward(session), session.finding_about
    if before is None:
        if own is None and finding != Finding.UNRESOLVED:
            raise Invalid("The witness picked no one, so say whom this is about.", field="offender")
        return own
    # With a new finding, a blank might mean either of two people.
    elsewhere = own and own not in same_people(session.department_id, [before])
    if elsewhere and finding not in (session.finding, Finding.UNRESOLVED):
        raise Invalid(
            "The finding on record is not about the person picked or the lineup's suspect, "
            "so say whom the new one is about.",
            field="offender",
        )
    return before
