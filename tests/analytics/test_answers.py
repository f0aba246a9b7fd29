"""Which of a witness's answers the dashboards count, as what, and from when."""

import csv
from importlib import import_module

import pytest
from django.apps import apps

from analytics.models import LineupFact, ViewingFact
from analytics.operations.nightly import run_nightly
from ledger import replay
from mugshots.operations import merges
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver, look
from tests.support.scripted import (
    DESCRIPTION,
    adjudicate,
    answer,
    fraction,
    person,
    ranked_gallery,
    tables,
)
from witnesses.operations import picks


@pytest.fixture
def dept(db):
    return DepartmentDriver(page_size=2)


def confident(viewer):
    picks.state_confidence(viewer.act, percent=20, words="Not sure")
    return viewer


def ended(dept, *verdicts, **last):
    viewer = dept.start_session().view(DESCRIPTION)
    for verdict in verdicts[:-1]:
        viewer.answer(verdict)
    return confident(viewer.answer(verdicts[-1], then="stop", **last))


def place_of(viewer, photo):
    return next(each.place for each in viewer.on_page if each.offender == person(photo))


def lineups(dept, number):
    """Open, and each with the same suspect."""
    people = [dept.book(look(3, 3, 3, 1 + n % 5, 1 + n // 5, 1 + n * 2 % 5)) for n in range(12)]
    for _ in range(number):
        case = dept.log_case()
        witness = dept.add_witness(case)
        dept.start_session(witness, kind="description").view()
        lineup = dept.lineup(witness, dept.suspect(case, people[0]))
        yield people[0], dept.present(lineup).acknowledge()


def cannot_say(viewer):
    while viewer.session.stage == "viewing":
        viewer.answer("cannot_say")
    return viewer


def exported(dept):
    file = body(dept.browser("analyst").get("/dashboards/lineups/pywitness.csv"))
    return list(csv.DictReader(file.splitlines()))


def assert_an_upgrade_gives_the_same_facts():
    """The rows are put back as they were stored before these answers were told apart."""
    undecided = ViewingFact.objects.filter(outcome="undecided")
    undecided.filter(target_at=None).update(outcome="correct_rejection")
    undecided.update(outcome="miss")
    ViewingFact.objects.update(undecided="", closed=True)
    LineupFact.objects.update(closed=True)
    LineupFact.objects.filter(choice="cannot_say").update(choice="rejection")
    assert replay.differences()
    import_module("analytics.migrations.0002_undecided_and_closed_sessions").rejudge(apps, None)
    assert replay.differences() == {}


def test_only_none_of_these_is_a_rejection_or_a_miss(dept):
    people = ranked_gallery(dept)
    adjudicate(ended(dept, "none"), people[9])
    adjudicate(ended(dept, "none"), people[0])
    adjudicate(ended(dept, "cannot_say", "cannot_say"), people[9])
    adjudicate(ended(dept, "none", "cannot_say"), people[2])
    adjudicate(ended(dept, "unanswered"), people[9])
    adjudicate(ended(dept, "similar", similar=[1]), people[9])
    ended(dept, "cannot_say")
    found = tables(dept, "outcomes")
    assert {
        name: fraction(row["rate"]) for name, row in found["outcomes"].items() if row["count"]
    } == {
        "Misses": (1, 6),
        "Correct rejections": (1, 6),
        "Could not say": (2, 6),
        "Stopped before answering": (1, 6),
        "Only found someone similar": (1, 6),
    }
    assert "Could not say: 3" in found["summary"]["Viewings"]["definition"]
    assert_an_upgrade_gives_the_same_facts()


def test_no_pick_or_mark_reaches_a_dashboard_before_the_witness_states_their_confidence(dept):
    people, case = ranked_gallery(dept), dept.log_case()
    first, second = (dept.start_session(dept.add_witness(case)).view(DESCRIPTION) for _ in "12")
    adjudicate(answer(first), people[0])
    run_nightly(dept.system)
    before = [tables(dept, board) for board in ("outcomes", "retrieval", "fatigue")]
    second.answer("picked", picked=place_of(second, people[0]))
    assert [tables(dept, board) for board in ("outcomes", "retrieval", "fatigue")] == before
    ViewingFact.objects.filter(id=first.id).update(led=True)
    assert_an_upgrade_gives_the_same_facts()
    confident(second)
    assert tables(dept, "outcomes")["summary"]["Viewings"]["value"] == 2
    assert fraction(tables(dept, "retrieval")["within"][1]["led"]) == (1, 1)


def test_a_lineup_that_could_not_be_decided_is_no_rejection_and_waits_for_confidence(dept):
    ((suspect, viewer),) = lineups(dept, 1)
    cannot_say(viewer)
    assert tables(dept, "lineups") == {"summary": {}}
    assert_an_upgrade_gives_the_same_facts()
    adjudicate(confident(viewer), suspect)
    summary = tables(dept, "lineups")["summary"]
    shares = [fraction(summary[name]["value"]) for name in ("Picked no one", "Could not say")]
    assert shares == [(0, 1), (1, 1)]
    assert [row["couldNotSay"] for row in exported(dept)] == ["yes"]


def test_a_void_lineup_counts_in_no_rate_or_export(dept):
    ((suspect, viewer),) = lineups(dept, 1)
    adjudicate(answer(viewer, suspect), suspect)
    filler = viewer.session.lineup.members[1].offender
    merges.merge(dept.system, offender=filler, into=person(suspect))
    assert (tables(dept, "lineups"), exported(dept)) == ({"summary": {}}, [])
    merges.undo_merge(dept.system, offender=filler)
    assert len(exported(dept)) == tables(dept, "lineups")["summary"]["Lineups"]["value"] == 1
    assert replay.differences() == {}
