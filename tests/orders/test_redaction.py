"""Rule 19 for case text: an expunged person's name is blacked out, and nothing else is lost."""

from io import BytesIO

import pytest
from django.db import connection, transaction

from ledger import replay
from ledger.checkpoints import signing_key
from ledger.models import Envelope
from ledger.postgres import query
from ledger.refusals import Conflict, Forbidden
from ledger.typed_text import texts_in, typed_texts
from ledger.verification import verify
from mugshots import journal, storage
from mugshots.events.records import OffenderDetails
from mugshots.images import read_image
from mugshots.operations.offenders import correct_offender
from orders.operations.expungement import expunge
from orders.operations.journal import reapply
from tests.support.addresses import body
from tests.support.drivers import CONDITIONS, INCIDENT, look, redact_all
from tests.support.scenarios import files_of, text_of
from tests.support.world import MARKER, build_world
from witnesses.disclosure import archive
from witnesses.events.cases import CaseDetails
from witnesses.models import Case
from witnesses.operations import (
    adjudications,
    cases,
    drills,
    lineups,
    overrides,
    paper_forms,
    picks,
    sessions,
)
from witnesses.operations.redactions import redact
from witnesses.queries.redactions import flags_due

NAME, GONE = "Jorvik Łęcki", "█" * 12


def expunged(dept, surname="Łęcki", given_names="Jorvik", reference="E-1"):
    person = dept.book(surname=surname, given_names=given_names).booking.offender_id
    expunge(dept.system, subject=person, reference=reference)


def tables_holding(word):
    return [
        table
        for table in connection.introspection.table_names()
        if query(f"SELECT 1 FROM {table} it WHERE it::text ILIKE %s", f"%{word}%")
    ]


def name_everywhere(scenario):
    dept, act, said = scenario.dept, scenario.act, f"It was {NAME}, they say."
    for summary in (f"First: {NAME}.", said):
        details = CaseDetails(
            number=NAME, offence=said, place=said, summary=summary, occurred_on=INCIDENT
        )
        cases.correct_case(act, case=scenario.id, details=details)
    cases.label_perpetrator(act, case=scenario.id, label=said, number=1)
    witness = dept.add_witness(scenario.id, f"Sister of {NAME}")
    noted = CONDITIONS.model_copy(update={"view": said})
    viewer = dept.start_session(witness, kind="description", conditions=noted)
    paper_forms.record_paper_description(
        act,
        session=viewer.id,
        text=said.upper(),
        answers=look(4, 2, 4),
        taken_at=act.at,
        taken_by=said,
        after_photos=False,
    )
    suspect = dept.suspect(scenario.id, sex="M", name=NAME, grounds=said)
    lineup = lineups.build_lineup(
        act, witness=witness, suspect=suspect, grounds=said, independent=True
    )
    shown = dept.present(lineup).acknowledge().answer()
    picks.state_confidence(shown.act, percent=60, words=said)
    adjudications.adjudicate(
        act, session=shown.id, finding="excluded", basis=said, independent=True
    )
    asked = overrides.request_override(act, witness=witness, kind="viewing", reason=said)
    overrides.decide_override(dept.act("supervisor"), override=asked, granted=False, reason=said)
    cases.close_case(act, case=scenario.id, reason=said)


def test_rule_19_a_redacted_name_is_in_no_table_and_the_ledger_verifies_and_replays(scenario):
    name_everywhere(scenario)
    dept = scenario.dept
    expunged(dept)
    with pytest.raises(Conflict, match="must redact it before anything is exported"):
        scenario.pack()
    assert len(tables_holding("Jorvik")) == 8
    redact_all(dept.act("supervisor"), scenario.id)

    assert tables_holding("Jorvik") == tables_holding("cki") == []
    assert "orvik" not in (journal.home() / f"{dept.department.id}.jsonl").read_text().lower()
    assert (verify(), replay.differences()) == (Envelope.objects.count(), {})
    assert scenario.case.summary == f"It was {GONE}, they say."
    pack = scenario.pack()
    archive.verify(pack.archive, signing_key().public_key())
    text, lines = text_of(pack.report), files_of(pack)["events.jsonl"].decode()
    assert "Text was redacted under expungement order E-1" in text
    assert f"60 of 100: “It was {GONE}, they say.”".replace(" ", "") in text.replace(" ", "")
    assert f"First: {GONE}." in lines
    assert "jorvik" not in (text + lines).lower()


def test_a_supervisor_keeps_a_plain_word_with_a_reason_on_the_page(dept):
    case = dept.log_case(summary="<b>Mr Long</b> has a long nose.")
    expunged(dept, "Long")
    chief, address = dept.browser("supervisor"), f"/cases/{case}/redact/"
    assert address in body(chief.get("/"))
    assert "A supervisor must redact" in body(dept.browser("investigator").get(f"/cases/{case}/"))
    page = chief.get(address)
    assert "&lt;b&gt;Mr <mark>Long</mark>" in body(page)
    name, word = (mention.id for mention, _ in page.context["form"].choices)
    form = {"reference": "E-1", name: "black_out", word: "keep"}
    assert "cannot be blank" in body(chief.post(address, form))
    assert "leave the name out" in body(chief.post(address, form | {"reason": "Not Mr Long"}))
    page = chief.post(address, form | {"reason": "An adjective"}, follow=True)
    assert Case.objects.get().summary == "<b>Mr ████</b> has a long nose."
    assert "Kept: 1, for this reason: “An adjective”" in body(page)
    assert address not in body(chief.get("/"))
    assert "must redact" not in body(dept.browser("investigator").get(f"/cases/{case}/"))


def test_the_api_redacts_a_drill_and_only_what_the_order_flagged(dept):
    dept.book(look(3))
    drill = drills.start_drill(dept.act("investigator"))
    sessions.abandon_session(dept.act("investigator"), session=drill, reason=f"Knows {NAME}")
    expunged(dept)
    api, root = dept.api("supervisor"), f"/api/v1/sessions/{drill}"
    ((mention,),) = (flag["mentions"] for flag in api.get(f"{root}/mentions/").data)
    assert (mention["before"], mention["words"]) == ("Knows ", NAME)
    request = {"reference": "E-1", "black_out": [mention["id"]]}
    other_words = mention["id"].rpartition(":")[0] + ":0"
    for wrong in ({"reference": "E-2"}, {"black_out": []}, {"black_out": [other_words]}):
        assert api.post(f"{root}/redact/", request | wrong).status_code == 409
    with pytest.raises(Forbidden):
        redact(dept.act("investigator"), subject=drill, **request)
    for _ in range(2):
        sent = api.post(f"{root}/redact/", request, headers={"Idempotency-Key": "once"})
        assert sent.status_code == 200
    assert (api.get(f"{root}/mentions/").data, tables_holding("Jorvik")) == ([], [])
    assert f"Knows {GONE}" in str(api.get(f"{root}/history/").data)


def test_a_witness_in_the_middle_of_a_viewing_goes_on_after_a_redaction(viewer):
    dept = viewer.dept
    assert viewer.begin(f"Like {NAME}").view().step.statements == [f"Like {NAME}"]
    expunged(dept)
    redact_all(dept.act("supervisor"), viewer.session.case_id)
    assert (viewer.answer().step.page, viewer.step.statements) == (2, [f"Like {GONE}"])


def test_a_second_order_reaches_text_that_a_first_restated_or_that_was_typed_later(dept):
    case = dept.log_case(summary=f"{NAME} and Umbrell")
    expunged(dept)
    dept.add_witness(case, "Friend of ŁĘCKI")
    redact_all(dept.act("supervisor"), case)
    expunged(dept, "Umbrell", "Quentin", "E-2")
    redact_all(dept.act("supervisor"), case)
    assert tables_holding("Umbrell") == tables_holding("cki") == []
    assert Case.objects.get().summary == f"{GONE} and ███████"
    assert (verify(), replay.differences()) == (Envelope.objects.count(), {})


def test_a_name_in_capitals_is_flagged_and_two_case_numbers_may_then_read_the_same(dept):
    both = [dept.log_case(number=number) for number in ("ŁĘCKI/1", "łęcki/1")]
    expunged(dept)
    for case in both:
        redact_all(dept.act("supervisor"), case)
    assert [case.number for case in Case.objects.all()] == ["█████/1"] * 2
    assert replay.differences() == {}


@pytest.mark.parametrize("backup", ["before the expungement", "before the redaction"])
def test_rule_19_a_restore_redacts_again_from_the_journal(dept, backup):
    case = dept.log_case(summary=f"{NAME} was seen.")
    person = dept.book(surname="Łęcki", given_names="Jorvik").booking.offender_id
    if backup == "before the redaction":
        expunge(dept.system, subject=person, reference="E-1")
    with transaction.atomic():
        dept.add_witness(case, f"Sister of {NAME}")
        if backup == "before the expungement":
            expunge(dept.system, subject=person, reference="E-1")
        redact_all(dept.act("supervisor"), case)
        transaction.set_rollback(True)
    reapply(dept.system, journal.home())
    position = dept.position
    reapply(dept.system, journal.home())
    assert (tables_holding("Jorvik"), dept.position) == ([], position)
    assert Case.objects.get().summary == f"{GONE} was seen."
    assert (flags_due(dept.department.id), replay.differences()) == ([], {})


def test_rule_19_a_cases_own_copy_of_an_expunged_photo_becomes_a_placeholder(scenario):
    dept = scenario.dept
    booked = dept.book()
    image = read_image(BytesIO(storage.read(dept.department.id, booked.original_sha256)))
    suspect = dept.suspect(scenario.id, image=image, sex="M")
    dept.present(scenario.lineup(suspect).id).acknowledge().answer().finish()
    order = {"subject": booked.booking.offender_id, "reference": "E-1"}
    with pytest.raises(Conflict, match="shown in an open case"):
        expunge(dept.system, **order)
    expunge(dept.system, **order, despite_hold="Ordered")
    assert f"photos/{image.shown_sha256}.jpg" not in files_of(scenario.pack())
    assert dept.browser("investigator").get(f"/suspects/{suspect}/image/").status_code == 200
    assert tables_holding(image.original_sha256) == tables_holding(image.shown_sha256) == []
    assert (verify(), replay.differences()) == (Envelope.objects.count(), {})


def test_rule_19_the_pages_and_lineups_that_showed_an_expunged_photo_lose_its_hash(scenario):
    dept, lineup = scenario.dept, scenario.lineup()
    dept.present(lineup.id).acknowledge().answer().finish()
    filler = lineup.members[1]
    assert "witnesses_showing" in tables_holding(filler.sha256)
    expunge(dept.system, subject=filler.offender, reference="E-1", despite_hold="Ordered")
    assert tables_holding(filler.sha256) == []
    assert "Expunged under order E-1" in text_of(scenario.pack().report)
    assert (verify(), replay.differences()) == (Envelope.objects.count(), {})


def test_every_field_of_free_text_in_a_casework_event_is_one_that_a_redaction_reads(db):
    build_world()
    marked, typed = set(), set()
    for envelope in Envelope.objects.filter(type__startswith="witnesses."):
        event = envelope.record().event
        marked |= {path for path, text in texts_in(event.model_dump(mode="json")) if MARKER in text}
        typed |= {path for path, _ in typed_texts(event)}
    # An order's reference is checked for the name when the order is made.
    assert {"text", "details.number"} <= marked <= typed | {"reference"}


@pytest.mark.parametrize(
    ("recorded", "typed"),
    [
        ("WILSON JR", "Wilson"),
        ("Garcia Lopez", "Garcia"),
        ("O'Rourke", "O’Rourke"),
        ("Smythe-Pardoe", "SmythePardoe"),
        ("Muñoz", "Mun\u0303oz"),
        ("欧阳", "欧阳"),
    ],
)
def test_rule_19_a_former_surname_is_flagged_however_it_was_typed(dept, recorded, typed):
    around = "我见{}了" if typed == "欧阳" else "Saw Mr {} there"
    case, other = (dept.log_case(summary=around.format(each)) for each in (typed, "Else"))
    person = dept.book(surname=recorded).booking.offender_id
    correct_offender(dept.system, offender=person, details=OffenderDetails(surname="Newname"))
    expunge(dept.system, subject=person, reference="E-1")
    assert flags_due(dept.department.id, other) == []
    redact_all(dept.act("supervisor"), case)
    assert Case.objects.get(id=case).summary == around.format("█" * len(typed))


def test_rule_19_a_given_name_flags_a_case_unless_it_is_an_everyday_word_there(dept):
    named, _ = (dept.log_case(summary=each) for each in ("Will ran.", "He will run."))
    expunged(dept, "Umbrell", "Will")
    assert [flag.subject for flag in flags_due(dept.department.id)] == [named]


def test_a_supervisor_blacks_out_a_nickname_in_a_case_that_was_never_flagged(dept):
    case = dept.log_case(summary="They call him Big Smoke. A smoke alarm rang.")
    expunged(dept)
    chief, address = dept.browser("supervisor"), f"/cases/{case}/redact/"
    form = {"reference": "E-9", "words": "smoke"}
    assert "No expungement has this" in body(chief.post(address, form | {"find": ""}))
    form["reference"] = "E-1"
    assert "This field is required" in body(chief.post(address, form))
    page = chief.post(address, form | {"find": ""})
    name, word = (mention.id for mention, _ in page.context["form"].choices)
    chief.post(address, form | {name: "black_out", word: "keep", "reason": "A device"})
    assert Case.objects.get().summary == "They call him Big █████. A smoke alarm rang."
    assert replay.differences() == {}


def test_the_api_blacks_out_a_nickname_beside_the_flagged_name(dept):
    case = dept.log_case(summary=f"{NAME}, known as Sparrow")
    expunged(dept)
    api, request = dept.api("supervisor"), {"reference": "E-1", "words": ["sparrow"]}
    found = api.post(f"/api/v1/cases/{case}/find-words/", request).data["mentions"]
    assert [mention["words"] for mention in found] == [NAME, "Sparrow"]
    request["black_out"] = [mention["id"] for mention in found]
    assert api.post(f"/api/v1/cases/{case}/redact/", request).status_code == 200
    assert tables_holding("Sparrow") == []
