"""The rules of procedure, at the operations that pages and API share."""

import numpy as np
import pytest

from ledger import queries as ledger
from ledger.refusals import Conflict, Forbidden, Invalid
from mugshots.models import Photo
from mugshots.operations.codings import record_coding
from mugshots.operations.merges import merge
from mugshots.operations.photos import withdraw_photo
from retrieval import matrices
from retrieval.filters import SearchFilters
from retrieval.operations import choose_ranker, promote_model
from tests.retrieval.core.ranking_cases import model_of
from tests.retrieval.test_searches import photos_in
from tests.support.drivers import INCIDENT, KEYS, DepartmentDriver, look
from witnesses import instructions, steps
from witnesses.events.sessions import AnswersGiven, InstructionsAcknowledged, StatementGiven
from witnesses.events.viewings import OutcomeRecorded, PageShown, SearchRun
from witnesses.models import Suspect
from witnesses.operations import descriptions, picks, sessions, viewing
from witnesses.queries import leads
from witnesses.queries import sessions as queries
from witnesses.queries.nearest_photos import photo_of


def recorded(viewer, kind):
    found = ledger.history(viewer.dept.department.id, [viewer.id]).filter(type=kind.event_type)
    return [envelope.record().event for envelope in found]


def refused(viewer, error, message, operation, **arguments):
    before = viewer.dept.position
    with pytest.raises(error, match=message):
        operation(viewer.act, **arguments)
    assert viewer.dept.position == before


def test_rule_1_the_free_description_comes_first_and_is_only_ever_added_to(viewer):
    refused(viewer, Conflict, "earlier step", descriptions.give_answers, answers=look(1))
    refused(viewer, Conflict, "earlier step", descriptions.acknowledge_instructions, version=1)
    refused(viewer, Invalid, "Write what", descriptions.give_statement, text="  ")
    viewer.begin("First")
    descriptions.give_statement(viewer.act, text="Second")
    assert [(e.text, e.addition) for e in recorded(viewer, StatementGiven)] == [
        ("First", False),
        ("Second", True),
    ]
    assert viewer.step.statements == ["First", "Second"]


def test_rule_3_no_question_or_photo_before_the_instructions_are_acknowledged(viewer):
    descriptions.give_statement(viewer.act, text="Tall")
    refused(viewer, Conflict, "earlier step", descriptions.give_answers, answers=look(1))
    refused(viewer, Conflict, "earlier step", viewing.start_viewing)
    refused(viewer, Conflict, "have changed", descriptions.acknowledge_instructions, version=0)
    descriptions.acknowledge_instructions(viewer.act, version=instructions.VERSION)
    (kept,) = recorded(viewer, InstructionsAcknowledged)
    for point in ("may not be", "do not have to pick", "will go on", "do not guess"):
        assert point in " ".join(kept.text)


def test_rule_5_staff_cannot_answer_for_the_witness_nor_the_witness_act_as_staff(viewer):
    with pytest.raises(Forbidden):
        descriptions.give_statement(viewer.dept.act("everything"), text="Tall")
    refused(viewer, Forbidden, "role", sessions.abandon_session, session=viewer.id, reason="x")


def test_every_change_of_an_answer_is_an_event_and_a_repeat_is_not(viewer):
    viewer.begin()
    for value in (2, 2, None, 5):
        descriptions.give_answers(viewer.act, answers={"nose": value})
    given = recorded(viewer, AnswersGiven)
    assert [(e.answers["nose"], e.changed) for e in given] == [
        (2, ()),
        (None, ("nose",)),
        (5, ("nose",)),
    ]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"nose": 6}, "from 1 to 5"),
        ({"nose": 0}, "from 1 to 5"),
        ({"nose": 1, "tail": 2}, "'tail'"),
        ({}, "at least one"),
    ],
)
def test_a_bad_answer_loses_none_of_the_good_ones(viewer, answers, message):
    descriptions.give_answers(viewer.begin().act, answers={"nose": 4})
    refused(viewer, Invalid, message, descriptions.give_answers, answers=answers)
    assert viewer.session.search.answers == {"nose": 4}


def test_a_description_of_skips_alone_shows_no_photo(viewer):
    descriptions.give_answers(viewer.begin().act, answers=dict.fromkeys(KEYS))
    refused(viewer, Invalid, "at least one question", viewing.start_viewing)


def test_an_empty_gallery_is_refused_before_the_witness_sits_down(dept):
    with pytest.raises(Conflict, match="no photos"):
        dept.start_session()


def test_a_gallery_emptied_meanwhile_leaves_the_answers_open(dept):
    photo = dept.book(look(1))
    viewer = dept.start_session().begin()
    descriptions.give_answers(viewer.act, answers=look(1))
    withdraw_photo(dept.system, photo=photo.id, reason="Wrong person")
    refused(viewer, Conflict, "no photos to show", viewing.start_viewing)


def test_rule_7_pages_follow_the_ranking_and_places_are_shuffled(viewer):
    viewer.view()
    pages = []
    while viewer.step.kind == "viewing":
        pages.append([showing.rank for showing in viewer.on_page])
        viewer.answer()
    assert [sorted(page) for page in pages] == [
        list(range(1, 13)),
        list(range(13, 25)),
        list(range(25, 31)),
    ]
    assert pages[0] != sorted(pages[0])
    assert recorded(viewer, OutcomeRecorded)[0].ending == "exhausted"


def test_rule_7_a_department_may_show_one_at_a_time(db):
    dept = DepartmentDriver(page_size=1)
    dept.fill(3)
    assert [showing.rank for showing in dept.start_session().view().answer().on_page] == [2]


def test_rule_8_a_page_is_an_event_first_and_nothing_later_changes_it(viewer):
    first = viewer.view().step
    (page,) = recorded(viewer, PageShown)
    assert [steps.image_hash(viewer.act, p.image) for p in first.photos] == [
        p.sha256 for p in page.photos
    ]
    viewer.dept.book(look(3, 3, 3))
    choose_ranker(viewer.dept.system, name="matches", reason="To compare")
    assert viewer.step == first
    (search,) = recorded(viewer, SearchRun)
    second = sorted(viewer.answer().on_page, key=lambda showing: showing.rank)
    assert [showing.photo for showing in second] == photos_in(search.result)[12:24]


def test_rule_7_two_records_merged_during_a_viewing_are_shown_as_one_person(viewer):
    due = photos_in(viewer.view().session.search.result)[12:14]
    first, second = (Photo.objects.get(id=id).booking.offender_id for id in due)
    merge(viewer.dept.system, offender=second, into=first)
    page = viewer.answer().on_page
    assert len({showing.offender for showing in page}) == len(page) == 12
    assert {showing.photo for showing in page}.intersection(due) == {due[0]}


def test_a_photo_withdrawn_during_a_viewing_is_neither_shown_nor_picked(viewer):
    shown, due = viewer.view().on_page[0], photos_in(viewer.session.search.result)[12]
    for photo in (shown.photo, due):
        withdraw_photo(viewer.dept.system, photo=photo, reason="Wrong person")
    assert (viewer.step.photos[0].available, steps.image_hash(viewer.act, shown.id)) == (
        False,
        "",
    )
    refused(
        viewer,
        Conflict,
        "no longer available",
        picks.answer_page,
        number=1,
        verdict="picked",
        picked=1,
    )
    assert due not in [showing.photo for showing in viewer.answer().on_page]


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ({"verdict": "picked", "picked": 3, "similar": [1]}, "picked"),
        ({"verdict": "similar", "similar": [1, 2], "then": "stop"}, "similar"),
        ({"verdict": "none", "then": "stop"}, "no_pick"),
        ({"verdict": "cannot_say", "then": "stop"}, "cannot_say"),
    ],
)
def test_rule_9_each_answer_is_an_outcome_and_asks_for_confidence(viewer, answer, outcome):
    third = viewer.view().on_page[2].offender
    session = viewer.answer(**answer).session
    assert (session.outcome, session.stage) == (outcome, "confidence")
    assert session.picked == (third if outcome == "picked" else None)


@pytest.mark.parametrize(
    "answer",
    [
        {"verdict": "picked"},
        {"verdict": "picked", "picked": 13},
        {"verdict": "picked", "picked": 0},
        {"verdict": "none", "picked": 1},
        {"verdict": "similar"},
        {"verdict": "unanswered"},
    ],
)
def test_an_unclear_answer_to_a_page_is_refused(viewer, answer):
    refused(viewer.view(), Invalid, ".", picks.answer_page, number=1, **answer)


def test_a_page_answered_twice_does_not_skip_the_next(viewer):
    viewer.view().answer()
    refused(viewer, Conflict, "no longer open", picks.answer_page, number=1, verdict="none")
    assert viewer.step.page == 2


def test_rule_10_confidence_comes_before_staff_see_anything_and_is_then_locked(viewer):
    viewer.view().answer("picked", picked=1)
    assert leads.leads_of(viewer.session) == queries.pages_shown(viewer.session) == []
    refused(viewer, Invalid, "100", picks.state_confidence, percent=101, words="Sure")
    refused(viewer, Invalid, "blank", picks.state_confidence, percent=50, words=" ")
    picks.state_confidence(viewer.act, percent=0, words="Not at all")
    refused(viewer, Conflict, "has finished", picks.state_confidence, percent=99, words="Sure")
    assert (viewer.session.confidence, len(leads.leads_of(viewer.session))) == (0, 1)


def test_a_finished_session_takes_nothing_more(viewer):
    viewer.view().finish()
    refused(viewer, Conflict, "has finished", descriptions.give_statement, text="More")
    refused(viewer, Conflict, "has finished", descriptions.give_answers, answers=look(1))
    refused(viewer, Conflict, "has finished", picks.answer_page, number=1, verdict="none")
    refused(viewer, Conflict, "has finished", viewing.start_viewing)


def test_rule_12_viewing_stops_at_120_photos_by_default(dept):
    dept.fill(125)
    viewer = dept.start_session().view()
    while viewer.step.kind == "viewing":
        viewer.answer()
    assert (viewer.session.photos_seen, recorded(viewer, OutcomeRecorded)[0].ending) == (
        120,
        "cap",
    )


def test_rule_12_answers_lock_and_revisions_and_new_sessions_share_the_cap(db):
    dept = DepartmentDriver(viewing_cap=10, page_size=4)
    dept.fill(20)
    first = dept.start_session().view(look(1, 1))
    refused(first, Conflict, "locked", descriptions.give_answers, answers=look(5))
    first.answer(then="revise").view({"nose": 5}).finish()
    assert [s.answers for s in first.session.searches.order_by("number")] == [
        look(1, 1),
        look(5, 1),
    ]

    second = dept.start_session(first.session.witness_id).view(look(1, 1))
    assert (len(second.on_page), second.session.trains) == (2, False)
    assert len({showing.offender for showing in queries.shown_to(second.session.witness_id)}) == 10
    second.finish()
    with pytest.raises(Conflict, match="already seen 10"):
        dept.start_session(first.session.witness_id)


def test_a_witness_has_one_open_session_at_a_time(viewer):
    with pytest.raises(Conflict, match="already has an open session"):
        viewer.dept.start_session(viewer.session.witness_id)


def test_filters_apply_are_recorded_and_close_at_the_first_photo(dept):
    woman, _ = dept.book(look(1), sex="F"), dept.book(look(3), sex="M", height_cm=150)
    viewer, act = dept.start_session(), dept.act("investigator")
    sessions.set_filters(act, session=viewer.id, filters=SearchFilters(sex="F"))
    assert [showing.photo for showing in viewer.view().on_page] == [woman.id]
    assert recorded(viewer, SearchRun)[0].result.coverage.removed == {"sex": 1}
    with pytest.raises(Conflict, match="only before"):
        sessions.set_filters(act, session=viewer.id, filters=SearchFilters())
    with pytest.raises(Invalid, match="leave no one"):
        nobody = SearchFilters(sex="M", height_from=190)
        sessions.set_filters(act, session=dept.start_session().id, filters=nobody)


def test_why_someone_ranked_is_told_from_the_codings_of_the_time(dept):
    near, _ = dept.book(look(5, 1)), dept.book(look(1, 3))
    viewer = dept.start_session().view(look(5, 3))
    showing, act = viewer.session.showings.get(photo=near.id), dept.act("investigator")
    with pytest.raises(Conflict, match="hidden"):
        leads.why_ranked(act, showing)
    viewer.finish()
    reasons = leads.why_ranked(act, showing)
    # Mean squared distances are 8 and 2; this photo's are 0 and 4.
    assert [(r.feature.key, r.coded) for r in reasons] == [("nose", [5]), ("chin", [1])]
    assert [r.advantage for r in reasons] == pytest.approx([8, -2])
    record_coding(dept.system, photo=near.id, values=look(1, 5))
    choose_ranker(dept.system, name="matches", reason="To compare")
    assert leads.why_ranked(act, showing) == reasons


def test_why_someone_ranked_is_exact_under_a_learned_model_too(dept):
    old = INCIDENT.replace(year=2012)
    for row in np.random.default_rng(0).integers(1, 6, (8, len(KEYS))).tolist():
        photo = dept.book(look(*row), taken_on=old)
    evidence = {"challenger_mean_rank": 1, "holder_mean_rank": 2, "targets": 50, "basis": {}}
    model = model_of("learned", len(KEYS))
    promote_model(dept.system, model=model, reason="Better", evidence=evidence)
    session = dept.start_session().view(look(5, 1, 4, 2, 3)).finish().session
    query = queries.description_of(session, session.search).request("rank").query(len(KEYS))
    with matrices.current(dept.department.id) as matrix:
        whole = matrix.gallery.explain(query, photo.position)
    dept.book(look(1, 1, 1, 1, 1, 1))
    reasons = leads.why_ranked(dept.act("investigator"), session.showings.get(photo=photo.id))
    expected = {KEYS[part.feature]: part.typical_cost - part.cost for part in whole}
    assert {r.feature.key: r.advantage for r in reasons} == pytest.approx(expected, abs=1e-5)


def test_rule_7_each_person_appears_once_in_the_photo_nearest_the_incident(dept):
    first = dept.book(look(3), taken_on=INCIDENT.replace(year=2015))
    person = first.booking.offender_id
    near = dept.book(look(5), offender=person, taken_on=INCIDENT.replace(year=2023))
    assert [showing.photo for showing in dept.start_session().view().on_page] == [near.id]
    lineup_photo = photo_of(Suspect.objects.get(id=dept.suspect(dept.log_case(), first)))
    assert lineup_photo.photo == near.id
