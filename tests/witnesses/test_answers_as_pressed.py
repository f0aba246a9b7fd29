"""Rules 9 and 10: the record holds what the witness pressed, and hides it until they are done."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps

from ledger import replay
from ledger.refusals import Conflict
from tests.support.addresses import body
from tests.support.drivers import WitnessDriver, look
from tests.support.scenarios import text_of
from witnesses.events.lineups import LineupDecided
from witnesses.events.viewings import OutcomeRecorded, PageAnswered
from witnesses.models import Lineup, WitnessSession
from witnesses.operations import drills, picks, sessions


def told(scenario, viewer):
    """The session's page, its row in the admin, and the pack."""
    staff = scenario.dept.browser("everything")
    addresses = (f"/sessions/{viewer.id}/", "/admin/witnesses/witnesssession/")
    return [*(body(staff.get(each)) for each in addresses), text_of(scenario.pack().report)]


@pytest.mark.parametrize("pressed", ["none", "cannot_say", "unanswered"])
def test_rule_9_marks_and_the_button_pressed_are_both_recorded(scenario, pressed):
    viewer = scenario.viewing().answer(pressed, similar=[2], then="stop").finish()
    (page,) = scenario.dept.api("investigator").get(f"/api/v1/sessions/{viewer.id}/").data["pages"]
    marked = [each["place"] for each in page["showings"] if each["verdict"] == "similar"]
    assert (page["verdict"], marked) == (pressed, [2])
    assert viewer.session.rejected == (pressed == "none")


@pytest.mark.parametrize("answers", [["cannot_say"] * 6, ["none"] * 5 + ["cannot_say"]])
def test_rule_9_a_witness_who_cannot_say_has_not_rejected_a_lineup(scenario, answers):
    scenario.dept.set_policy(lineup_mode="sequential")
    viewer = scenario.dept.present(scenario.lineup().id).acknowledge()
    for answer in answers:
        viewer.answer(answer)
    page, admin, report = told(scenario, viewer.finish())
    for text in (page, admin, report):
        assert "Could not say" in text
        assert "picked no one" not in text.lower()
    assert ("“None of these” on 5 pages; “Cannot say” on 1 page" in report) == ("none" in answers)


def test_rule_9_stopping_before_any_answer_is_an_outcome_of_its_own(scenario):
    viewer = scenario.viewing().answer("unanswered", then="stop").finish()
    for text in told(scenario, viewer):
        assert "Stopped before answering" in text
        assert "could not say" not in text.lower()


@pytest.mark.parametrize(
    ("pressed", "result"),
    [
        ("none", "Correct rejection"),
        ("cannot_say", "Could not say"),
        ("unanswered", "Stopped before answering"),
    ],
)
def test_rule_9_only_a_rejection_is_a_correct_rejection_in_a_drill(dept, pressed, result):
    dept.fill(3)
    viewer = WitnessDriver(dept, drills.start_drill(dept.act("everything"), target_absent=True))
    earlier = viewer.act
    earlier.at -= timedelta(minutes=1)
    drills.show_target(earlier)
    viewer.view().answer(pressed, then="stop").finish()
    assert f"<td>{result}</td>" in body(dept.browser("everything").get("/drills/"))


def test_outcomes_stored_by_the_first_release_are_settled_by_their_pages(scenario):
    def as_released(viewer, verdict, outcome):
        answered = PageAnswered(number=1, verdict=verdict, picked=None, similar=())
        for event in (answered, outcome):
            viewer.act.append(viewer.id, event)
        return viewer.finish()

    stopped = OutcomeRecorded(outcome="cannot_say", ending="stopped", picked=None)
    other = scenario.described_by("Other Witness")
    viewed = as_released(scenario.viewing(other), "unanswered", stopped)
    lineup = scenario.dept.present(scenario.lineup().id).acknowledge()
    as_released(lineup, "cannot_say", LineupDecided(choice="rejection", seconds=1))
    assert (viewed.session.outcome, Lineup.objects.get().outcome) == ("unanswered", "cannot_say")
    assert "could not say" not in stopped.sentence()

    Lineup.objects.update(outcome="rejection")
    WitnessSession.objects.filter(id=viewed.id).update(outcome="cannot_say")
    import_module("witnesses.migrations.0002_suspect_files_and_lineup_outcomes").settle_outcomes(
        apps, None
    )
    assert replay.differences() == {}


def test_rule_10_a_mark_stays_hidden_by_every_route_while_answers_are_revised(scenario):
    scenario.dept.set_policy(page_size=2)
    viewer = scenario.viewing().answer("unanswered", similar=[1], then="revise")
    staff = scenario.dept.browser("everything")
    addresses = [
        f"/sessions/{viewer.id}/",
        f"/api/v1/sessions/{viewer.id}/history/",
        f"/admin/witnesses/witnesssession/{viewer.id}/history/",
        f"/admin/ledger/envelope/?stream={viewer.id}",
    ]

    def shows_the_mark(address):
        return "Marked as similar" in body(staff.get(address))

    assert not any(map(shows_the_mark, addresses))
    with pytest.raises(Conflict, match="once that session has finished"):
        scenario.pack()
    viewer.view().finish()
    assert all(map(shows_the_mark, addresses))


def test_rule_10_the_count_of_photos_does_not_give_a_sequential_pick_away(scenario):
    scenario.dept.set_policy(lineup_mode="sequential")
    viewer = scenario.dept.present(scenario.lineup().id).acknowledge()
    viewer.answer().answer("picked", picked=1)
    api, address = scenario.dept.api("investigator"), f"/api/v1/sessions/{viewer.id}/"
    assert [api.get(address).data[name] for name in ("photos_seen", "version")] == [0, 0]
    viewer.finish()
    assert api.get(address).data["photos_seen"] == 2


def test_a_page_left_to_change_answers_comes_back_whole_and_counts_once(dept):
    dept.set_policy(page_size=3, viewing_cap=6)
    dept.fill(10)
    viewer = dept.start_session().view(look(1, 1, 1))
    left = [showing.photo for showing in viewer.on_page]
    for answers in (look(5, 5, 5), look(5, 5, 4)):
        viewer.answer("unanswered", similar=[2], then="revise").view(answers)
        assert [showing.photo for showing in viewer.on_page] == left
    assert ([s.verdict for s in viewer.on_page], viewer.session.photos_seen) == (
        ["", "similar", ""],
        3,
    )
    fresh = {showing.photo for showing in viewer.answer().on_page}
    assert (len(fresh - set(left)), viewer.session.photos_seen) == (3, 6)
    viewer.answer().finish()
    page = body(dept.browser("investigator").get(f"/sessions/{viewer.id}/"))
    assert "Left unanswered, and shown again" in page
    assert replay.differences() == {}


def test_a_page_left_by_stopping_comes_back_until_confidence_is_given(viewer):
    left = viewer.view().step.photos
    picks.resume_viewing(viewer.answer("unanswered", then="stop").act)
    assert (viewer.step.photos, viewer.session.photos_seen) == (left, 12)
    viewer.answer("picked", picked=1)
    with pytest.raises(Conflict, match="already done"):
        picks.resume_viewing(viewer.act)
    assert viewer.finish().session.outcome == "picked"


def test_rule_10_a_pick_abandoned_before_its_confidence_says_so(scenario):
    viewer = scenario.viewing().answer("picked", picked=1)
    sessions.abandon_session(scenario.act, session=viewer.id, reason="Taken ill")
    page, _, report = told(scenario, viewer)
    assert all("ended before the witness stated it" in text for text in (page, report))
