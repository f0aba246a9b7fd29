from accounts.models import Access
from accounts.operations import log_access
from tests.support.drivers import CONDITIONS, WitnessDriver, look
from tests.support.world import MARKER
from witnesses.events.sessions import TickedConditions, TickedConditionsRecorded
from witnesses.operations import assignments, reports
from witnesses.operations.sightings import log_sightings
from witnesses.queries.standing import REPORT


def build(dept):
    """A lineup that is assigned twice, presented blind and signed."""
    act, case = dept.act("investigator"), dept.log_case()
    witness = dept.add_witness(case, MARKER)
    described = dept.start_session(witness, kind="description")
    ticked = TickedConditions(view=MARKER, familiarity="stranger", present=MARKER, blind=True)
    act.append(described.id, TickedConditionsRecorded(conditions=ticked, hours_since_incident=1))
    described.view(look(3, 3, 3))
    photo = dept.book(look(3, 3, 3, 3, 3, 3))
    lineup = dept.lineup(witness, dept.suspect(case, photo))
    log_sightings(act, cases=[case], people=[photo.booking.offender_id])

    officer = dept.act("investigator", "presenter")
    assignments.assign_lineup(act, lineup=lineup, officer=dept.user("supervisor").id)
    assigned = assignments.assign_lineup(act, lineup=lineup, officer=officer.user.id)
    assignments.accept_warning(officer, assignment=assigned, open_case=False)
    presenter = assignments.own_assignment(officer, assigned)
    session = assignments.start_lineup(presenter, lineup=lineup, conditions=CONDITIONS)
    WitnessDriver(dept, session).acknowledge().finish(picked=1)
    # As a download does, without the second that setting the PDF takes.
    log_access(presenter, what=Access.What.EXPORTED, subject=session, case=case, note=REPORT)
    reports.sign_report(presenter, session=session)
