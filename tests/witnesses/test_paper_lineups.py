"""A printed lineup's record follows the signed form, not the typing of it."""

from dataclasses import replace
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from ledger import replay
from tests.support.drivers import CONDITIONS, WitnessDriver
from tests.support.scenarios import text_of
from witnesses.models import Showing, WitnessSession
from witnesses.operations import lineups
from witnesses.queries import session_wording
from witnesses.queries.sessions import shown_to

RESULT = {"instructed": True, "verdict": "picked", "picked": 3, "percent": 80, "words": "Him"}


@pytest.fixture
def printed(scenario):
    """A sequential lineup, printed yesterday."""
    scenario.dept.set_policy(lineup_mode="sequential")
    act = replace(scenario.act, at=timezone.now() - timedelta(days=1))
    started = lineups.start_lineup(
        act, lineup=scenario.lineup().id, conditions=CONDITIONS, on_paper=True
    )
    return WitnessDriver(scenario.dept, started)


def after(printed, minutes):
    return (printed.session.created_at + timedelta(minutes=minutes)).replace(
        second=0, microsecond=0
    )


def test_a_paper_result_has_the_forms_times_in_order_and_ends_at_the_pick(scenario, printed):
    signed, answered = after(printed, 60), after(printed, 65)
    times = {"instructed_at": f"{signed:%FT%H:%M}", "answered_at": f"{answered:%FT%H:%M}"}
    staff = scenario.dept.browser("investigator")
    staff.post(f"/lineups/{printed.session.lineup.id}/result/", RESULT | times)
    told = staff.get(f"/api/v1/sessions/{printed.id}/").json()
    (page,) = told["pages"]
    assert (page["shown_at"][:16], page["answered_at"][:16]) == tuple(times.values())
    assert (told["photos_seen"], len(page["showings"]), shown_to(scenario.witness).count()) == (
        3,
    ) * 3
    report = text_of(scenario.pack().report)
    assert f"after the instructions were signed {signed.day} {signed:%b %Y, %H:%M}" in report
    assert f"Answered {answered.day} {answered:%b %Y, %H:%M}" in report
    history = staff.get(f"/api/v1/sessions/{printed.id}/history/").json()
    sentences = " ".join(each["sentence"] for each in history)
    assert sentences.index("acknowledged the instructions") < sentences.index("shown")
    assert replay.differences() == {}


def test_a_paper_result_without_times_is_taken_and_claims_none(scenario, printed):
    api, lineup = scenario.dept.api("investigator"), printed.session.lineup.id
    assert api.post(f"/api/v1/lineups/{lineup}/result/", RESULT).data["confidence"] == 80
    (page,) = api.get(f"/api/v1/sessions/{printed.id}/").data["pages"]
    assert page["shown_at"] is page["answered_at"] is None
    assert "Answered at a time not recorded" in text_of(scenario.pack().report)


def test_times_that_cannot_be_true_are_refused(scenario, printed):
    api, lineup = scenario.dept.api("investigator"), printed.session.lineup.id
    for signed, answered, field in (
        (-60, 5, "instructed_at"),
        (9, 5, "answered_at"),
        (5, 2000, "answered_at"),
    ):
        times = {"instructed_at": after(printed, signed), "answered_at": after(printed, answered)}
        assert field in api.post(f"/api/v1/lineups/{lineup}/result/", RESULT | times).data["fields"]


def test_a_stored_sequential_printout_is_cut_at_its_pick_as_a_replay_cuts_it(scenario, printed):
    unseen, lineup = list(printed.session.showings.filter(place__gt=3)), printed.session.lineup.id
    scenario.dept.api("investigator").post(f"/api/v1/lineups/{lineup}/result/", RESULT)
    Showing.objects.bulk_create(unseen)
    WitnessSession.objects.filter(id=printed.id).update(photos_seen=6)
    migration = import_module("witnesses.migrations.0002_suspect_files_and_lineup_outcomes")
    migration.end_sequential_sheets_at_the_pick(apps, None)
    assert replay.differences() == {}


def test_the_time_since_the_incident_runs_to_the_showing_and_not_the_printing(scenario, printed):
    session = printed.session
    times = {"instructed_at": session.created_at + timedelta(days=1)}
    api = scenario.dept.api("investigator")
    api.post(f"/api/v1/lineups/{session.lineup.id}/result/", RESULT | times)
    days = session.hours_since_incident // 24 + 1
    assert ("Since the incident", f"{days:,} days") in session_wording.conditions_in_words(
        printed.session
    )
