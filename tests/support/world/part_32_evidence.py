from datetime import timedelta

from mugshots.operations.merges import merge, undo_merge
from tests.support.station import INCIDENT, look
from tests.support.world import MARKER
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.models import Lineup
from witnesses.operations import cases, paper_lineups, suspects


def build(station):
    act, case = station.act("investigator"), station.log_case()
    witness = station.add_witness(case)
    described = station.sitting(witness, kind="description")
    details = CaseDetails(
        number=f"{MARKER} 2", offence=MARKER, occurred_on=INCIDENT - timedelta(days=1)
    )
    cases.correct_case(act, case=case, details=details)
    cases.correct_witness(act, witness=witness, details=WitnessDetails(name=MARKER, language="es"))
    described.view(look(3))
    other = station.sitting(station.add_witness(case))
    other.view().answer("unanswered", then="revise").view().finish()

    suspect = station.suspect(case, name=MARKER)
    suspects.rate_suspect(act, suspect=suspect, looks=look(5))
    lineup = Lineup.objects.get(id=station.lineup(witness, suspect))
    station.present(lineup.id, on_paper=True)
    paper_lineups.record_paper_result(
        station.act("investigator"),
        lineup=lineup.id,
        verdict="cannot_say",
        percent=0,
        words=MARKER,
        instructed=True,
    )
    first, second = (member.offender for member in lineup.members[1:3])
    merge(station.system, offender=second, into=first)
    undo_merge(station.system, offender=second)
