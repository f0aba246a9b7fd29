from datetime import timedelta

import pytest

from ledger.refusals import Conflict, NotFound
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.events.catalogue import CatalogueEntry
from mugshots.operations.catalogue import publish_features
from retrieval.core.interview import OPENING
from retrieval.operations import constrain_features
from tests.support.station import KEYS, Sitting, Station, look
from tests.witnesses.test_procedure import recorded
from witnesses import steps
from witnesses.events.sessions import QuestionAsked
from witnesses.operations import descriptions, drills


def answer_all(sitting, value=3):
    while question := sitting.step.question:
        descriptions.give_answers(sitting.act, answers={question.feature: value})
    return recorded(sitting, QuestionAsked)


def test_a_question_is_an_event_before_it_is_put_and_a_reload_puts_the_same_one(sitting):
    question = sitting.begin().step.question
    assert sitting.step.question == question
    assert [event.feature for event in recorded(sitting, QuestionAsked)] == [question.feature]


def test_after_the_opening_comes_the_question_that_tells_the_likely_people_apart(station):
    for lips in (1, 5) * 5:
        station.book(look(3, 3, 3, 3, 3, lips))
    asked = answer_all(station.sitting().begin())
    assert [(e.feature, e.why) for e in asked[: OPENING + 1]] == [
        *((key, "fixed") for key in KEYS[:OPENING]),
        ("lips", "adaptive"),
    ]
    assert sorted(e.feature for e in asked) == sorted(KEYS)
    assert (asked[0].enough, asked[-1].enough) == (False, True)


@pytest.mark.parametrize("interview", ["adaptive", "fixed"])
def test_unselected_features_are_asked_at_random_too_and_excluded_ones_last(db, interview):
    station = Station(scales=DEFAULT_CATALOGUE[:20], interview=interview, set_size=5)
    station.book({"age": 2})
    constrain_features(station.system, pinned=["dimples"], excluded=["age"])
    sitting = station.sitting().begin()
    asked, selected = answer_all(sitting), sitting.session.selected
    assert (asked[0].feature, asked[-1].feature, len(asked)) == ("dimples", "age", 20)
    at_random = [event.feature for event in asked if event.why == "random"]
    assert len(at_random) >= 2
    assert not set(at_random) & set(selected)
    if interview == "fixed":
        assert [event.feature for event in asked[:5]] == selected


def test_a_session_keeps_the_set_and_wording_that_it_began_with(sitting):
    station = sitting.station
    constrain_features(station.system, pinned=["lips"], excluded=["nose"])
    publish_features(
        station.system, features=[CatalogueEntry(key="nose", label="New", low="a", high="b")]
    )
    assert sitting.begin().step.question.text == "Nose"
    assert station.sitting().begin().step.question.feature == "lips"


def test_an_answer_marked_certain_eliminates_no_one(sitting):
    descriptions.give_answers(sitting.begin().act, answers=look(5, None), certain=["nose", "chin"])
    assert sitting.session.search.certain == ["nose"]
    assert len(sitting.view({"lips": 1}).session.search.result.photos) == 30


@pytest.mark.parametrize("probes", [0, drills.PROBES])
def test_a_drill_draws_its_target_from_every_coded_photo_and_no_other(station, monkeypatch, probes):
    monkeypatch.setattr(drills, "PROBES", probes)
    coded, _ = station.fill(3), station.book()
    drawn = {
        Sitting(station, drills.start_drill(station.system)).session.target_photo for _ in range(50)
    }
    assert drawn == {photo.id for photo in coded}


def test_a_drill_shows_its_target_once_for_ten_seconds_and_ends_with_the_rank(station):
    target, _ = station.book(look(5, 5)), station.book(look(1, 1))
    sitting = Sitting(station, drills.start_drill(station.act("investigator"), photo=target.id))
    assert sitting.step.kind == "ready"
    with pytest.raises(NotFound):
        steps.image_hash(sitting.act, sitting.id)
    earlier = sitting.act
    earlier.at -= timedelta(seconds=30)
    drills.show_target(earlier)
    assert (steps.current_step(earlier).kind, steps.image_hash(earlier, sitting.id)) == (
        "target",
        target.shown_sha256,
    )
    with pytest.raises(Conflict, match="timer"):
        descriptions.give_statement(earlier, text="Copied from the screen")
    with pytest.raises(NotFound):
        steps.image_hash(sitting.act, sitting.id)
    with pytest.raises(Conflict, match="only once"):
        drills.show_target(sitting.act)
    place = next(s.place for s in sitting.view(look(1, 2)).on_page if s.photo == target.id)
    result = sitting.finish(picked=place).step.drill_result
    assert (result["target_rank"], result["people"], result["hit"]) == (2, 2, True)
