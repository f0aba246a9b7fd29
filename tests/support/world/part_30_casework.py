from retrieval.filters import SearchFilters
from tests.support.station import INCIDENT, look
from tests.support.world import MARKER
from witnesses.events import CaseDetails, WitnessDetails
from witnesses.operations import cases, descriptions, sessions


def build(station):
    act, case = station.act("investigator"), station.log_case()
    details = CaseDetails(number=MARKER, offence=MARKER, occurred_on=INCIDENT)
    cases.correct_case(act, case=case, details=details)
    witness = station.add_witness(case)
    cases.correct_witness(act, witness=witness, details=WitnessDetails(name=MARKER))
    sitting = station.sitting(witness)
    sessions.set_filters(act, session=sitting.id, filters=SearchFilters(sex="M"))
    sitting.token()
    assert sitting.begin(MARKER).step.question
    sitting.view().answer(similar=[2], then="revise")
    descriptions.give_statement(sitting.act, text=f"{MARKER} again")
    sitting.view(look(1, 2)).finish(picked=1)
    sessions.adjudicate(
        act, session=sitting.id, finding="confirmed", basis=MARKER, independent=True
    )
    sessions.abandon_session(act, session=station.sitting().id, reason=MARKER)
    station.sitting().view()
