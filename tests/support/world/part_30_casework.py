from io import BytesIO

from mugshots import storage
from mugshots.images import read_image
from orders.operations.expungement import expunge
from retrieval.filters import SearchFilters
from tests.support.station import INCIDENT, look, redact_all
from tests.support.world import MARKER
from witnesses.events.cases import CaseDetails, PackExported, WitnessDetails
from witnesses.operations import (
    adjudications,
    cases,
    descriptions,
    lineups,
    paper_descriptions,
    sessions,
    suspects,
)


def build(station):
    act, case = station.act("investigator"), station.log_case()
    details = CaseDetails(number=MARKER, offence=MARKER, occurred_on=INCIDENT)
    cases.correct_case(act, case=case, details=details)
    witness = station.add_witness(case)
    cases.correct_witness(act, witness=witness, details=WitnessDetails(name=MARKER))
    sitting = station.sitting(witness)
    sessions.set_filters(act, session=sitting.id, filters=SearchFilters(sex="M"))
    sitting.token()
    sitting.token()
    descriptions.choose_language(sitting.act, language="es")
    assert sitting.begin(MARKER).step.question
    sitting.view().answer(similar=[2], then="revise")
    descriptions.give_statement(sitting.act, text=f"{MARKER} again")
    sitting.view(look(1, 2)).finish(picked=1)
    adjudications.adjudicate(
        act, session=sitting.id, finding="confirmed", basis=MARKER, independent=True
    )
    sessions.abandon_session(act, session=station.sitting().id, reason=MARKER)
    station.sitting().view()
    _lineup(station, act, case)
    act.append(case, PackExported(redacted=False, order=MARKER))
    cases.label_perpetrator(act, case=case, label=MARKER)
    officers = [act.user.id, station.user("supervisor").id]
    cases.correct_case(act, case=case, details=details, officers=officers)
    cases.close_case(act, case=case, reason=MARKER)
    cases.reopen_case(act, case=case, reason=MARKER)
    _redaction(station, case)


def _redaction(station, case):
    photo, act = station.book(surname="Quillfeather"), station.act("supervisor")
    image = read_image(BytesIO(storage.read(station.department.id, photo.original_sha256)))
    station.suspect(case, name="Quillfeather", image=image, perpetrator=1)
    expunge(act, subject=photo.booking.offender_id, reference=MARKER)
    redact_all(act, case)


def _lineup(station, act, case):
    witness = station.add_witness(case)
    paper_descriptions.record_paper_description(
        act,
        session=station.sitting(witness, kind="description").id,
        text=MARKER,
        answers=look(3),
        taken_at=act.at,
        taken_by=MARKER,
        after_photos=False,
    )
    suspect = station.suspect(case, name=MARKER)
    suspects.rate_suspect(act, suspect=suspect, looks=look(5))
    lineup = station.lineup(witness, suspect)
    lineups.swap_filler(act, lineup=lineup, number=1)
    lineups.discard_lineup(act, lineup=station.lineup(witness, suspect), reason=MARKER)
    station.present(lineup).acknowledge().finish(picked=1)
    station.override(witness, "viewing")
    sessions.abandon_session(act, session=station.sitting(witness).id, reason=MARKER)
    suspects.clear_suspect(act, suspect=suspect, reason=MARKER)
