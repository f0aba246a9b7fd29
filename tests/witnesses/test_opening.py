"""From the witness's words to the first question. The statements are model-written."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from ledger.models import Envelope
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from retrieval.particulars import Particulars, SeenMark
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver
from tests.witnesses.test_procedure import recorded
from witnesses.disclosure.case_file import CaseFile
from witnesses.disclosure.redaction import Redaction
from witnesses.disclosure.session_report import session_report
from witnesses.events.opening import DescriptionConfirmed, StatementRead
from witnesses.events.sessions import QuestionAskedWithProgress
from witnesses.operations import descriptions, opening, viewing

API = "/api/v1/witness"
WORDS = "A man in his late 20s, heavy set, shaved head, goatee, tattoo on the left of his neck."
USED = {"age", "height", "build", "hair_length", "hair_curl", "beard", "nose_length", "ear_size"}


@pytest.fixture
def dept(db):
    dept = DepartmentDriver(scales=[scale for scale in DEFAULT_CATALOGUE if scale.key in USED])
    dept.book_all([{"build": level, "nose_length": 6 - level} for level in range(1, 6)])
    return dept


@pytest.fixture
def viewer(dept):
    return dept.start_session().begin(WORDS)


def decisions(proposals):
    return {p["key"] or p["fact"]: p["decision"] and p["decision"]["outcome"] for p in proposals}


def fields(form):
    return {field.name: field.value() or "" for field in form}


def test_rule_27_a_proposal_is_shown_beside_its_words_and_counts_only_once_confirmed(viewer):
    api = viewer.api()
    step = api.get(f"{API}/step/").json()
    beard = next(each for each in step["proposals"] if each["key"] == "beard")
    assert (step["opening"], beard["words"], beard["value"]) == ("confirm", "goatee", 3)
    assert (viewer.session.search.answers, api.post(f"{API}/viewing/").status_code) == ({}, 400)

    said = {"sex": "M", "age": [30, 34], "marks": [{"kind": "tattoo", "place": "face"}]}
    step = api.post(f"{API}/confirm/", said | {"answers": {"beard": 3, "hair_length": 1}}).json()
    assert decisions(step["proposals"]) == {
        **dict.fromkeys(("sex", "beard", "hair_length"), "confirmed"),
        **dict.fromkeys(("age", "tattoo"), "changed"),
        "build": "dropped",
    }
    turns = {q["feature"]: q["why"] for q in viewer.session.search.questions if q["answered"]}
    assert turns == {"beard": "statement", "hair_length": "statement", "age": "derived"}
    (read,), (_,) = recorded(viewer, StatementRead), recorded(viewer, DescriptionConfirmed)
    assert "goatee" not in read.model_dump_json()


def test_what_stood_out_is_asked_next_and_nothing_told_or_senseless_is_asked(viewer):
    api = viewer.api()
    told = {"age": [28, 28], "height_cm": [180, 180], "answers": {"hair_length": 1}}
    assert api.post(f"{API}/confirm/", told).data["opening"] == "stood_out"
    assert api.post(f"{API}/stood-out/", {"parts": ["Knees"]}).status_code == 400
    step = api.post(f"{API}/stood-out/", {"parts": ["Ears"]}).data
    assert (step["opening"], step["question"]["feature"]) == (None, "ear_size")
    assert all(step["question"]["points"])
    while question := step["question"]:
        step = api.post(f"{API}/answers/", {"answers": {question["feature"]: 3}}).data
    asked = {each["feature"] for each in step["questions"]}
    assert (asked, step["enough"]) == ({"ear_size", "nose_length", "build", "beard"}, True)


def test_a_program_that_knows_nothing_of_the_opening_passes_over_it(viewer):
    api = viewer.api()
    step = api.get(f"{API}/step/").data
    step = api.post(f"{API}/answers/", {"answers": {step["question"]["feature"]: 2}}).data
    assert (step["opening"], set(decisions(step["proposals"]).values())) == (None, {None})
    assert api.post(f"{API}/viewing/").data["page"] == 1
    assert (len(viewer.session.search.answers), viewer.session.search.particulars) == (1, {})


@pytest.mark.parametrize(
    "bad", [{"age": [40, 30]}, {"age": [30]}, {"height_cm": [6, 6]}, {"answers": {"wings": 1}}]
)
def test_impossible_particulars_are_refused(viewer, bad):
    assert viewer.api().post(f"{API}/confirm/", bad).status_code == 400
    assert not recorded(viewer, DescriptionConfirmed)


def test_the_pages_put_no_question_before_the_opening_and_offer_photos_from_the_first(viewer):
    device, base = viewer.browser(), f"/witness/{viewer.id}"
    page = device.get(f"{base}/questions/1/")
    assert "<q>heavy set</q>" in body(page)
    form = fields(page.context["form"]) | {"request_key": "", "height_cm": "178:178"}
    refused = device.post(f"{base}/confirm/", form | {"age": "300"})
    assert (refused.status_code, refused.context["form"]["height_cm"].value()) == (400, "178:178")
    for _ in range(2):
        assert device.post(f"{base}/confirm/", form).url == f"{base}/stood-out/"
    assert len(recorded(viewer, DescriptionConfirmed)) == 1
    assert not recorded(viewer, QuestionAskedWithProgress)
    assert "Show me the photos" in body(device.post(f"{base}/stood-out/", follow=True))
    assert "1.78 m (5′10″)" in body(device.get(f"{base}/questions/"))


def test_a_figure_is_proposed_in_place_of_the_vaguer_word_beside_it(dept):
    step = dept.start_session().begin("Young, tall, early 20s.").step
    assert [each.key or each.fact for each in step.proposals] == ["height", "age"]
    assert step.proposals[1].value == (20, 23)


def test_years_stand_for_the_age_scale_but_never_replace_an_answer_that_was_pressed(viewer):
    def level_after(years):
        opening.confirm_description(viewer.act, answers={}, particulars=Particulars(age=years))
        return viewer.session.search.answers.get("age")

    assert [level_after(years) for years in ((60, 60), None, (18, 22))] == [5, None, 1]
    descriptions.give_answers(viewer.act, answers={"age": 2})
    assert level_after((60, 60)) == 2


def test_a_screen_drawn_before_an_addition_decides_nothing(viewer):
    device, address = viewer.browser(), f"/witness/{viewer.id}/confirm/"
    stale = fields(device.get(address).context["form"])
    descriptions.give_statement(viewer.act, text="He had big ears.")
    again = device.post(address, stale)
    assert (again.status_code, "big ears</q>" in body(again)) == (400, True)
    assert not recorded(viewer, DescriptionConfirmed)


def test_particulars_alone_are_searched_locked_and_carried_into_a_revision(viewer):
    said = Particulars(sex="F", marks=[SeenMark(kind="scar")])
    opening.confirm_description(viewer.act, answers={}, particulars=said)
    viewing.start_viewing(viewer.act)
    assert viewer.api().post(f"{API}/confirm/", {"sex": "M"}).status_code == 409
    step = viewer.answer("unanswered", then="revise").step
    assert (step.opening, step.particulars) == (None, said)
    opening.confirm_description(viewer.act, answers={}, particulars=Particulars(sex="M"))
    assert [each.said.sex for each in viewer.session.searches.order_by("number")] == ["F", "M"]


def test_the_pack_and_the_page_quote_the_words_and_a_redacted_pack_hides_what_it_must(dept):
    viewer = dept.start_session().begin(f"I am Wren Testwitness. {WORDS}")
    opening.confirm_description(viewer.act, answers={"beard": 4}, particulars=Particulars(sex="M"))
    case = viewer.view({"ear_size": 2}).finish().session.case

    def rows(redaction):
        envelopes = list(Envelope.objects.filter(stream=viewer.id).order_by("position"))
        file = CaseFile(dept.act("investigator"), case, envelopes, redaction=redaction, order="")
        return session_report(file, file.sessions[0])["searches"][0]["proposals"]

    goatee = ("goatee", "Beard: 3, goatee", "Changed. Beard: 4, short beard")
    assert goatee in rows(None)
    hidden = rows(Redaction.of(case, ["left"]))
    assert goatee in hidden
    assert "tattoo on the [redacted] of his neck" in json.dumps(hidden)
    page = body(dept.browser("investigator").get(f"/sessions/{viewer.id}/"))
    assert all(cell in page for cell in goatee)


def test_an_officer_checks_what_is_read_in_a_paper_statement_and_the_witness_does_again(dept):
    viewer, desk = dept.start_session(), dept.browser("investigator")
    taken = (timezone.now() - timedelta(days=2)).strftime("%Y-%m-%dT%H:%M")
    paper = {"text": WORDS, "taken_by": "PC Test", "taken_at": taken, "after_photos": "no"}
    address = f"/sessions/{viewer.id}/paper/"
    read = desk.post(address, paper).context
    paper |= fields(read["confirm"]) | {"was_read": read["was_read"], "feature:ear_size": "5"}
    reread = desk.post(address, paper | {"text": "A thin woman."})
    assert "read again" in body(reread)
    assert not reread.context["others"]["feature:beard"].value()
    assert viewer.session.stage == "statement"
    unknown = {"feature:nose_length": "unknown"}
    assert desk.post(address, paper | {"feature:beard": ""} | unknown).status_code == 302
    assert "Dropped by the officer" in body(desk.get(f"/sessions/{viewer.id}/"))
    step = viewer.acknowledge().step
    given = {question.feature: question.value for question in step.opening_questions}
    assert (step.opening, given["ear_size"], given["beard"]) == ("confirm", 5, None)
    assert (step.questions[0].feature, step.questions[0].answered) == ("nose_length", True)


def test_a_program_reads_a_paper_statement_without_saving_and_then_records_it(dept):
    viewer, api = dept.start_session(kind="description"), dept.api("investigator")
    address = f"/api/v1/sessions/{viewer.id}"
    # The day's first opening of the case is logged.
    api.get(f"{address}/")
    before = dept.position
    assert "beard" in decisions(api.post(f"{address}/read/", {"text": WORDS}).json())
    assert dept.position == before
    paper = {"text": WORDS, "taken_by": "PC Test", "taken_at": timezone.now()}
    paper |= {"after_photos": False, "confirmed": {"sex": "M", "answers": {"beard": 3}}}
    (search,) = api.post(f"{address}/paper/", paper).json()["searches"]
    assert (decisions(search["proposals"])["beard"], search["particulars"]["sex"]) == (
        "confirmed",
        "M",
    )
