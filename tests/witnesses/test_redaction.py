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
from tests.support.station import CONDITIONS, INCIDENT, look, redact_all
from tests.support.world import MARKER, build_world
from tests.witnesses.inquiry import files_of, text_of
from witnesses.disclosure import archive
from witnesses.events.cases import CaseDetails
from witnesses.models import Case
from witnesses.operations import (
    adjudications,
    cases,
    drills,
    lineups,
    overrides,
    paper_descriptions,
    sessions,
    viewing,
)
from witnesses.operations.redactions import redact
from witnesses.queries.redactions import flags_due

NAME, GONE = "Jorvik Łęcki", "█" * 12


def expunged(station, surname="Łęcki", given_names="Jorvik", reference="E-1"):
    person = station.book(surname=surname, given_names=given_names).booking.offender_id
    expunge(station.system, subject=person, reference=reference)


def tables_holding(word):
    return [
        table
        for table in connection.introspection.table_names()
        if query(f"SELECT 1 FROM {table} it WHERE it::text ILIKE %s", f"%{word}%")
    ]


def name_everywhere(inquiry):
    station, act, said = inquiry.station, inquiry.act, f"It was {NAME}, they say."
    for summary in (f"First: {NAME}.", said):
        details = CaseDetails(
            number=NAME, offence=said, place=said, summary=summary, occurred_on=INCIDENT
        )
        cases.correct_case(act, case=inquiry.id, details=details)
    cases.label_perpetrator(act, case=inquiry.id, label=said, number=1)
    witness = station.add_witness(inquiry.id, f"Sister of {NAME}")
    noted = CONDITIONS.model_copy(update={"view": said})
    sitting = station.sitting(witness, kind="description", conditions=noted)
    paper_descriptions.record_paper_description(
        act,
        session=sitting.id,
        text=said.upper(),
        answers=look(4, 2, 4),
        taken_at=act.at,
        taken_by=said,
        after_photos=False,
    )
    suspect = station.suspect(inquiry.id, sex="M", name=NAME, grounds=said)
    lineup = lineups.build_lineup(
        act, witness=witness, suspect=suspect, grounds=said, independent=True
    )
    shown = station.present(lineup).acknowledge().answer()
    viewing.state_confidence(shown.act, percent=60, words=said)
    adjudications.adjudicate(
        act, session=shown.id, finding="excluded", basis=said, independent=True
    )
    asked = overrides.request_override(act, witness=witness, kind="viewing", reason=said)
    overrides.decide_override(station.act("supervisor"), override=asked, granted=False, reason=said)
    cases.close_case(act, case=inquiry.id, reason=said)


def test_rule_19_a_redacted_name_is_in_no_table_and_the_ledger_verifies_and_replays(inquiry):
    name_everywhere(inquiry)
    station = inquiry.station
    expunged(station)
    with pytest.raises(Conflict, match="must redact it before the pack"):
        inquiry.pack()
    assert len(tables_holding("Jorvik")) == 8
    redact_all(station.act("supervisor"), inquiry.id)

    assert tables_holding("Jorvik") == tables_holding("cki") == []
    assert "orvik" not in (journal.home() / f"{station.department.id}.jsonl").read_text().lower()
    assert (verify(), replay.differences()) == (Envelope.objects.count(), {})
    assert inquiry.case.summary == f"It was {GONE}, they say."
    pack = inquiry.pack()
    archive.verify(pack.archive, signing_key().public_key())
    text, lines = text_of(pack.report), files_of(pack)["events.jsonl"].decode()
    assert "Text was redacted under expungement order E-1" in text
    assert f"60 of 100: “It was {GONE}, they say.”".replace(" ", "") in text.replace(" ", "")
    assert f"First: {GONE}." in lines
    assert "jorvik" not in (text + lines).lower()


def test_a_supervisor_keeps_a_plain_word_with_a_reason_on_the_page(station):
    case = station.log_case(summary="<b>Mr Long</b> has a long nose.")
    expunged(station, "Long")
    chief, address = station.browser("supervisor"), f"/cases/{case}/redact/"
    assert address in body(chief.get("/"))
    assert "A supervisor must redact" in body(
        station.browser("investigator").get(f"/cases/{case}/")
    )
    page = chief.get(address)
    assert "&lt;b&gt;Mr <mark>Long</mark>" in body(page)
    name, word = (mention.id for mention, _ in page.context["form"].choices)
    form = {"reference": "E-1", name: "black_out", word: "keep"}
    assert "cannot be blank" in body(chief.post(address, form))
    assert "leave the name out" in body(chief.post(address, form | {"reason": "Not Mr Long"}))
    page = chief.post(address, form | {"reason": "An adjective"}, follow=True)
    assert Case.objects.get().summary == "<b>Mr ████</b> has a long nose."
    assert "Kept: 1, for this reason: “An adjective”" in body(page)
    assert address not in body(page) + body(chief.get("/"))


def test_the_api_redacts_a_drill_and_only_what_the_order_flagged(station):
    station.book(look(3))
    drill = drills.start_drill(station.act("investigator"))
    sessions.abandon_session(station.act("investigator"), session=drill, reason=f"Knows {NAME}")
    expunged(station)
    api, root = station.api("supervisor"), f"/api/v1/sessions/{drill}"
    ((mention,),) = (flag["mentions"] for flag in api.get(f"{root}/mentions/").data)
    assert (mention["before"], mention["words"]) == ("Knows ", NAME)
    request = {"reference": "E-1", "black_out": [mention["id"]]}
    other_words = mention["id"].rpartition(":")[0] + ":0"
    for wrong in ({"reference": "E-2"}, {"black_out": []}, {"black_out": [other_words]}):
        assert api.post(f"{root}/redact/", request | wrong).status_code == 409
    with pytest.raises(Forbidden):
        redact(station.act("investigator"), subject=drill, **request)
    for _ in range(2):
        sent = api.post(f"{root}/redact/", request, headers={"Idempotency-Key": "once"})
        assert sent.status_code == 200
    assert (api.get(f"{root}/mentions/").data, tables_holding("Jorvik")) == ([], [])
    assert f"Knows {GONE}" in str(api.get(f"{root}/history/").data)


def test_a_witness_in_the_middle_of_a_viewing_goes_on_after_a_redaction(sitting):
    station = sitting.station
    assert sitting.begin(f"Like {NAME}").view().step.statements == [f"Like {NAME}"]
    expunged(station)
    redact_all(station.act("supervisor"), sitting.session.case_id)
    assert (sitting.answer().step.page, sitting.step.statements) == (2, [f"Like {GONE}"])


def test_a_second_order_reaches_text_that_a_first_restated_or_that_was_typed_later(station):
    case = station.log_case(summary=f"{NAME} and Umbrell")
    expunged(station)
    station.add_witness(case, "Friend of ŁĘCKI")
    redact_all(station.act("supervisor"), case)
    expunged(station, "Umbrell", "Quentin", "E-2")
    redact_all(station.act("supervisor"), case)
    assert tables_holding("Umbrell") == tables_holding("cki") == []
    assert Case.objects.get().summary == f"{GONE} and ███████"
    assert (verify(), replay.differences()) == (Envelope.objects.count(), {})


def test_a_name_in_capitals_is_flagged_and_two_case_numbers_may_then_read_the_same(station):
    both = [station.log_case(number=number) for number in ("ŁĘCKI/1", "łęcki/1")]
    expunged(station)
    for case in both:
        redact_all(station.act("supervisor"), case)
    assert [case.number for case in Case.objects.all()] == ["█████/1"] * 2
    assert replay.differences() == {}


@pytest.mark.parametrize("backup", ["before the expungement", "before the redaction"])
def test_rule_19_a_restore_redacts_again_from_the_journal(station, backup):
    case = station.log_case(summary=f"{NAME} was seen.")
    person = station.book(surname="Łęcki", given_names="Jorvik").booking.offender_id
    if backup == "before the redaction":
        expunge(station.system, subject=person, reference="E-1")
    with transaction.atomic():
        station.add_witness(case, f"Sister of {NAME}")
        if backup == "before the expungement":
            expunge(station.system, subject=person, reference="E-1")
        redact_all(station.act("supervisor"), case)
        transaction.set_rollback(True)
    reapply(station.system, journal.home())
    position = station.position
    reapply(station.system, journal.home())
    assert (tables_holding("Jorvik"), station.position) == ([], position)
    assert Case.objects.get().summary == f"{GONE} was seen."
    assert (flags_due(station.department.id), replay.differences()) == ([], {})


def test_rule_19_a_cases_own_copy_of_an_expunged_photo_becomes_a_placeholder(inquiry):
    station = inquiry.station
    booked = station.book()
    image = read_image(BytesIO(storage.read(station.department.id, booked.original_sha256)))
    suspect = station.suspect(inquiry.id, image=image, sex="M")
    station.present(inquiry.lineup(suspect).id).acknowledge().answer().finish()
    order = {"subject": booked.booking.offender_id, "reference": "E-1"}
    with pytest.raises(Conflict, match="shown in an open case"):
        expunge(station.system, **order)
    expunge(station.system, **order, despite_hold="Ordered")
    assert f"photos/{image.shown_sha256}.jpg" not in files_of(inquiry.pack())
    assert station.browser("investigator").get(f"/suspects/{suspect}/image/").status_code == 200
    assert tables_holding(image.original_sha256) == tables_holding(image.shown_sha256) == []
    assert (verify(), replay.differences()) == (Envelope.objects.count(), {})


def test_rule_19_the_pages_and_lineups_that_showed_an_expunged_photo_lose_its_hash(inquiry):
    station, lineup = inquiry.station, inquiry.lineup()
    station.present(lineup.id).acknowledge().answer().finish()
    filler = lineup.members[1]
    assert "witnesses_showing" in tables_holding(filler.sha256)
    expunge(station.system, subject=filler.offender, reference="E-1", despite_hold="Ordered")
    assert tables_holding(filler.sha256) == []
    assert "Expunged under order E-1" in text_of(inquiry.pack().report)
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
def test_rule_19_a_former_surname_is_flagged_however_it_was_typed(station, recorded, typed):
    around = "我见{}了" if typed == "欧阳" else "Saw Mr {} there"
    case, other = (station.log_case(summary=around.format(each)) for each in (typed, "Else"))
    person = station.book(surname=recorded).booking.offender_id
    correct_offender(station.system, offender=person, details=OffenderDetails(surname="Newname"))
    expunge(station.system, subject=person, reference="E-1")
    assert flags_due(station.department.id, other) == []
    redact_all(station.act("supervisor"), case)
    assert Case.objects.get(id=case).summary == around.format("█" * len(typed))


def test_rule_19_a_given_name_flags_a_case_unless_it_is_an_everyday_word_there(station):
    named, _ = (station.log_case(summary=each) for each in ("Will ran.", "He will run."))
    expunged(station, "Umbrell", "Will")
    assert [flag.subject for flag in flags_due(station.department.id)] == [named]


def test_a_supervisor_blacks_out_a_nickname_in_a_case_that_was_never_flagged(station):
    case = station.log_case(summary="They call him Big Smoke. A smoke alarm rang.")
    expunged(station)
    chief, address = station.browser("supervisor"), f"/cases/{case}/redact/"
    form = {"reference": "E-9", "words": "smoke"}
    assert "No expungement has this" in body(chief.post(address, form | {"find": ""}))
    form["reference"] = "E-1"
    assert "This field is required" in body(chief.post(address, form))
    page = chief.post(address, form | {"find": ""})
    name, word = (mention.id for mention, _ in page.context["form"].choices)
    chief.post(address, form | {name: "black_out", word: "keep", "reason": "A device"})
    assert Case.objects.get().summary == "They call him Big █████. A smoke alarm rang."
    assert replay.differences() == {}


def test_the_api_blacks_out_a_nickname_beside_the_flagged_name(station):
    case = station.log_case(summary=f"{NAME}, known as Sparrow")
    expunged(station)
    api, request = station.api("supervisor"), {"reference": "E-1", "words": ["sparrow"]}
    found = api.post(f"/api/v1/cases/{case}/find-words/", request).data["mentions"]
    assert [mention["words"] for mention in found] == [NAME, "Sparrow"]
    request["black_out"] = [mention["id"] for mention in found]
    assert api.post(f"/api/v1/cases/{case}/redact/", request).status_code == 200
    assert tables_holding("Sparrow") == []
