from datetime import timedelta

from mugshots.operations.merges import merge, undo_merge
from tests.support.drivers import INCIDENT, look
from tests.support.world import MARKER
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.models import Lineup
from witnesses.operations import cases, paper_forms, suspects


def build(dept):
    act, case = dept.act("investigator"), dept.log_case()
    witness = dept.add_witness(case)
    described = dept.start_session(witness, kind="description")
    details = CaseDetails(
        number=f"{MARKER} 2", offence=MARKER, occurred_on=INCIDENT - timedelta(days=1)
    )
    cases.correct_case(act, case=case, details=details)
    cases.correct_witness(act, witness=witness, details=WitnessDetails(name=MARKER, language="es"))
    described.view(look(3))
    other = dept.start_session(dept.add_witness(case))
    other.view().answer("unanswered", then="revise").view().finish()

    suspect = dept.suspect(case, name=MARKER)
    suspects.rate_suspect(act, suspect=suspect, looks=look(5))
    lineup = Lineup.objects.get(id=dept.lineup(witness, suspect))
    dept.present(lineup.id, on_paper=True)
    paper_forms.record_paper_result(
        dept.act("investigator"),
        lineup=lineup.id,
        verdict="cannot_say",
        percent=0,
        words=MARKER,
        instructed=True,
    )
    first, second = (member.offender for member in lineup.members[1:3])
    merge(dept.system, offender=second, into=first)
    undo_merge(dept.system, offender=second)
