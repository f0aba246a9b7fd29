from io import BytesIO

from mugshots import storage
from mugshots.images import read_image
from orders.operations.expungement import expunge
from retrieval.filters import SearchFilters
from tests.support.drivers import INCIDENT, look, redact_all
from tests.support.world import MARKER
from witnesses.events.cases import CaseDetails, PackExported, WitnessDetails
from witnesses.operations import (
    adjudications,
    cases,
    descriptions,
    lineup_changes,
    paper_forms,
    sessions,
    suspects,
)


def build(dept):
    act, case = dept.act("investigator"), dept.log_case()
    details = CaseDetails(number=MARKER, offence=MARKER, occurred_on=INCIDENT)
    cases.correct_case(act, case=case, details=details)
    witness = dept.add_witness(case)
    cases.correct_witness(act, witness=witness, details=WitnessDetails(name=MARKER))
    viewer = dept.start_session(witness)
    sessions.set_filters(act, session=viewer.id, filters=SearchFilters(sex="M"))
    viewer.token()
    viewer.token()
    descriptions.choose_language(viewer.act, language="es")
    assert viewer.begin(MARKER).step.question
    viewer.view().answer(similar=[2], then="revise")
    descriptions.give_statement(viewer.act, text=f"{MARKER} again")
    viewer.view(look(1, 2)).finish(picked=1)
    adjudications.adjudicate(
        act, session=viewer.id, finding="confirmed", basis=MARKER, independent=True
    )
    sessions.abandon_session(act, session=dept.start_session().id, reason=MARKER)
    dept.start_session().view()
    _lineup(dept, act, case)
    act.append(case, PackExported(redacted=False, order=MARKER))
    cases.label_perpetrator(act, case=case, label=MARKER)
    officers = [act.user.id, dept.user("supervisor").id]
    cases.correct_case(act, case=case, details=details, officers=officers)
    cases.close_case(act, case=case, reason=MARKER)
    cases.reopen_case(act, case=case, reason=MARKER)
    _redaction(dept, case)


def _redaction(dept, case):
    photo, act = dept.book(surname="Quillfeather"), dept.act("supervisor")
    image = read_image(BytesIO(storage.read(dept.department.id, photo.original_sha256)))
    dept.suspect(case, name="Quillfeather", image=image, perpetrator=1)
    expunge(act, subject=photo.booking.offender_id, reference=MARKER)
    redact_all(act, case)


def _lineup(dept, act, case):
    witness = dept.add_witness(case)
    paper_forms.record_paper_description(
        act,
        session=dept.start_session(witness, kind="description").id,
        text=MARKER,
        answers=look(3),
        taken_at=act.at,
        taken_by=MARKER,
        after_photos=False,
    )
    suspect = dept.suspect(case, name=MARKER)
    suspects.rate_suspect(act, suspect=suspect, looks=look(5))
    lineup = dept.lineup(witness, suspect)
    lineup_changes.swap_filler(act, lineup=lineup, number=1)
    lineup_changes.discard_lineup(act, lineup=dept.lineup(witness, suspect), reason=MARKER)
    dept.present(lineup).acknowledge().finish(picked=1)
    dept.override(witness, "viewing")
    sessions.abandon_session(act, session=dept.start_session(witness).id, reason=MARKER)
    suspects.clear_suspect(act, suspect=suspect, reason=MARKER)
