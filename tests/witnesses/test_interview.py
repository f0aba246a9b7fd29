from datetime import timedelta

import pytest

from ledger.refusals import Conflict, NotFound
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.events.catalogue import CatalogueEntry
from mugshots.operations.catalogue import publish_features
from retrieval.operations import constrain_features
from tests.support.drivers import KEYS, DepartmentDriver, WitnessDriver, look
from tests.witnesses.test_procedure import recorded
from witnesses import steps
from witnesses.core.interview import OPENING
from witnesses.events.sessions import QuestionAsked
from witnesses.operations import descriptions, drills


def answer_all(viewer, value=3):
    while question := viewer.step.question:
        descriptions.give_answers(viewer.act, answers={question.feature: value})
    return recorded(viewer, QuestionAsked)


def test_a_question_is_an_event_before_it_is_put_and_a_reload_puts_the_same_one(viewer):
    question = viewer.begin().step.question
    assert viewer.step.question == question
    assert [event.feature for event in recorded(viewer, QuestionAsked)] == [question.feature]


def test_after_the_opening_comes_the_question_that_tells_the_likely_people_apart(dept):
    for lips in (1, 5) * 5:
        dept.book(look(3, 3, 3, 3, 3, lips))
    asked = answer_all(dept.start_session().begin())
    assert [(e.feature, e.why) for e in asked[: OPENING + 1]] == [
        *((key, "fixed") for key in KEYS[:OPENING]),
        ("lips", "adaptive"),
    ]
    assert sorted(e.feature for e in asked) == sorted(KEYS)
    assert (asked[0].enough, asked[-1].enough) == (False, True)


@pytest.mark.parametrize("interview", ["adaptive", "fixed"])
def test_unselected_features_are_asked_at_random_too_and_excluded_ones_last(db, interview):
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE[:20], interview=interview, set_size=5)
    dept.book({"age": 2})
    constrain_features(dept.system, pinned=["dimples"], excluded=["age"])
    viewer = dept.start_session().begin()
    asked, selected = answer_all(viewer), viewer.session.selected
    assert (asked[0].feature, asked[-1].feature, len(asked)) == ("dimples", "age", 20)
    at_random = [event.feature for event in asked if event.why == "random"]
    assert len(at_random) >= 2
    assert not set(at_random) & set(selected)
    if interview == "fixed":
        assert [event.feature for event in asked[:5]] == selected


def test_a_session_keeps_the_set_and_wording_that_it_began_with(viewer):
    dept = viewer.dept
    constrain_features(dept.system, pinned=["lips"], excluded=["nose"])
    publish_features(
        dept.system, features=[CatalogueEntry(key="nose", label="New", low="a", high="b")]
    )
    assert viewer.begin().step.question.text == "Nose"
    assert dept.start_session().begin().step.question.feature == "lips"


def test_an_answer_marked_certain_eliminates_no_one(viewer):
    descriptions.give_answers(viewer.begin().act, answers=look(5, None), certain=["nose", "chin"])
    assert viewer.session.search.certain == ["nose"]
    assert len(viewer.view({"lips": 1}).session.search.result.photos) == 30


@pytest.mark.parametrize("probes", [0, drills.PROBES])
def test_a_drill_draws_its_target_from_every_photo_whether_coded_or_not(dept, monkeypatch, probes):
    monkeypatch.setattr(drills, "PROBES", probes)
    photos = [*dept.fill(2), dept.book()]
    drawn = {
        WitnessDriver(dept, drills.start_drill(dept.system)).session.target_photo for _ in range(50)
    }
    assert drawn == {photo.id for photo in photos}


def test_a_drill_shows_its_target_once_for_ten_seconds_and_ends_with_the_rank(dept):
    target, _ = dept.book(look(5, 5)), dept.book(look(1, 1))
    viewer = WitnessDriver(dept, drills.start_drill(dept.act("investigator"), photo=target.id))
    assert viewer.step.kind == "ready"
    with pytest.raises(NotFound):
        steps.image_hash(viewer.act, viewer.id)
    earlier = viewer.act
    earlier.at -= timedelta(seconds=30)
    drills.show_target(earlier)
    assert (steps.current_step(earlier).kind, steps.image_hash(earlier, viewer.id)) == (
        "target",
        target.shown_sha256,
    )
    with pytest.raises(Conflict, match="timer"):
        descriptions.give_statement(earlier, text="Copied from the screen")
    with pytest.raises(NotFound):
        steps.image_hash(viewer.act, viewer.id)
    with pytest.raises(Conflict, match="only once"):
        drills.show_target(viewer.act)
    place = next(s.place for s in viewer.view(look(1, 2)).on_page if s.photo == target.id)
    result = viewer.finish(picked=place).step.drill_result
    assert (result["target_rank"], result["people"], result["hit"]) == (2, 2, True)
