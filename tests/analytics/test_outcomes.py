"""Scripted cases with known answers give exactly the expected figures."""

import csv
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from analytics.models import ViewingFact
from analytics.operations.nightly import run_nightly
from ledger import replay
from mugshots.operations import codings, merges
from retrieval import operations as ranking
from retrieval.filters import SearchFilters
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver, look
from tests.support.scripted import (
    DESCRIPTION,
    adjudicate,
    drill,
    fraction,
    person,
    ranked_gallery,
    tables,
    view,
)
from witnesses.operations import sessions


@pytest.fixture
def dept(db):
    return DepartmentDriver(page_size=2)


@pytest.fixture
def people(dept):
    return ranked_gallery(dept)


def script(dept, people):
    uncoded = dept.book()
    adjudicate(view(dept, people[0], confidence=95), people[0])  # hit at rank 1
    adjudicate(view(dept, people[2], confidence=50), people[2])  # hit at rank 3
    adjudicate(view(dept), people[1])  # miss at rank 2
    adjudicate(view(dept, people[0], confidence=45), people[5])  # false alarm, rank 6 not reached
    adjudicate(view(dept, people[1], confidence=10), people[1], "excluded")  # false alarm
    adjudicate(view(dept), people[8])  # rank 10 not reached
    adjudicate(view(dept), uncoded)  # ranked at the mean, and not reached
    adjudicate(view(dept, filters=SearchFilters(sex="M")), people[9])
    never_booked = view(dept)
    view(dept, people[0])
    adjudicate(view(dept, people[0]), people[0], independent=False)
    view(dept)
    abandoned = dept.start_session().view(DESCRIPTION)
    sessions.abandon_session(dept.act("investigator"), session=abandoned.id, reason="Left")
    # Both are perfect matches now, which no search of the time could have known.
    adjudicate(never_booked, dept.book(DESCRIPTION))
    codings.record_coding(dept.system, photo=uncoded.id, values=DESCRIPTION)


def counts(table):
    return {name: row["count"] for name, row in table.items() if row["count"]}


def test_scripted_cases_give_exactly_the_expected_figures(dept, people):
    script(dept, people)
    assert counts(tables(dept, "outcomes")["non-retrievals"]) == {
        "Shown": 3,
        "Not reached": 3,
        "Cause not known yet": 2,
    }
    assert run_nightly(dept.system).status == "completed"
    found = tables(dept, "outcomes")
    assert counts(found["outcomes"]) == {
        "Hits": 2,
        "Misses": 1,
        "False alarms": 2,
        "Correct rejections": 4,
    }
    assert counts(found["non-retrievals"]) == {
        "Shown": 3,
        "Not in the gallery": 1,
        "Uncoded or filtered out": 1,
        "Not reached": 3,
    }
    summary = {name: row["value"] for name, row in found["summary"].items()}
    assert summary.pop("Viewings") == 12
    assert {name: fraction(figure) for name, figure in summary.items()} == {
        "Hits": (2, 9),
        "False alarms": (2, 9),
        "Non-retrievals": (5, 8),
        "Unresolved": (3, 12),
    }
    assert {
        name: [fraction(row[case]) for case in ("worst", "known", "best")]
        for name, row in found["bounds"].items()
    } == {
        "Hits": [(2, 12), (2, 9), (4, 12)],
        "False alarms": [(4, 12), (2, 9), (2, 12)],
        "Picks that are right": [(2, 6), (2, 4), (4, 6)],
    }
    assert [fraction(row["hits"]) for row in found["trend"].values()] == [(2, 9)]

    within = tables(dept, "retrieval")["within"]
    assert [fraction(within[k]["led"]) for k in (1, 2, 5)] == [(1, 2), (1, 2), (2, 2)]
    assert [fraction(within[k]["found_otherwise"]) for k in (1, 5, 10)] == [(0, 4), (1, 4), (4, 4)]

    fatigue = tables(dept, "fatigue")
    assert fraction(fatigue["photos"]["1–12"]["hits"]) == (2, 3)
    assert fraction(fatigue["questions"]["Under 10"]["false_alarms"]) == (2, 9)
    assert fraction(fatigue["delay"]["Longer"]["hits"]) == (2, 9)
    accuracy = [fraction(row["accuracy"]) for row in fatigue["confidence"].values()]
    assert accuracy == [(0, 1), (1, 2), (0, 0), (0, 0), (1, 1)]

    browser = dept.browser("analyst")
    page = " ".join(strip_tags(body(browser.get("/dashboards/"))).split())
    assert "Hits22.2% 6.3% to 54.7%, n&nbsp;=&nbsp;9" in page
    assert "Abandoned without one: 1" in page
    exported = body(browser.get("/dashboards/outcomes/?csv=outcomes")).lstrip("\ufeff")
    hits = next(csv.DictReader(exported.splitlines()))
    assert (hits["outcome"], hits["rate"], hits["rate_n"]) == ("Hits", "0.22222", "9")
    assert replay.differences() == {}


def test_a_revised_adjudication_changes_the_figures_at_once(dept, people):
    viewer = adjudicate(view(dept, people[0]), people[0])
    run_nightly(dept.system)
    assert counts(tables(dept, "outcomes")["outcomes"]) == {"Hits": 1}
    assert fraction(tables(dept, "retrieval")["within"][1]["led"]) == (1, 1)
    adjudicate(viewer, people[6])
    assert counts(tables(dept, "outcomes")["outcomes"]) == {"False alarms": 1}
    assert tables(dept, "retrieval") == {"summary": {}}
    run_nightly(dept.system)
    assert fraction(tables(dept, "retrieval")["distribution"]["6–10"]["found_otherwise"]) == (
        1,
        1,
    )
    adjudicate(viewer, people[6], "unresolved")
    found = tables(dept, "outcomes")
    assert (found["outcomes"], fraction(found["summary"]["Unresolved"]["value"])) == ({}, (1, 1))


def test_adjudications_in_a_row_replay_as_they_were_made(dept, people):
    viewer = adjudicate(view(dept), people[1])
    run_nightly(dept.system)
    adjudicate(viewer, people[1])
    assert ViewingFact.objects.get().own_rank == 2
    adjudicate(viewer, people[6])
    adjudicate(viewer, people[1])
    assert replay.differences() == {}


def test_field_cases_and_drills_are_never_pooled(dept, people):
    adjudicate(view(dept), people[1])
    drill(dept, people[0], pick=people[0])
    drill(dept, people[0], pick=people[1], target_absent=True)
    drill(dept, people[7])
    assert counts(tables(dept, "outcomes")["outcomes"]) == {"Misses": 1}
    found = tables(dept, "outcomes", source="drill")
    assert counts(found["outcomes"]) == {"Hits": 1, "False alarms": 1, "Correct rejections": 1}
    assert counts(found["non-retrievals"]) == {
        "Shown": 1,
        "Not in the gallery": 1,
        "Not reached": 1,
    }
    assert fraction(tables(dept, "retrieval", source="drill")["within"][5]["drills"]) == (1, 2)
    assert dept.api("analyst").get("/api/v1/dashboards/outcomes/?source=all").status_code == 400


def test_filters_choose_by_date_procedure_and_ranker(dept, people):
    view(dept)
    dept.set_policy(page_size=1)
    ranking.choose_ranker(dept.system, name="matches", reason="To compare")
    view(dept), view(dept)
    today = dept.department.day_of(timezone.now())

    def viewings(**filters):
        return tables(dept, "outcomes", **filters)["summary"].get("Viewings", {}).get("value", 0)

    assert [viewings(procedure=p) for p in ("", "simultaneous", "sequential")] == [3, 1, 2]
    assert [viewings(model=name) for name in ("euclidean", "matches")] == [1, 2]
    assert viewings(since=today - timedelta(1), until=today) == 3
    assert viewings(since=today + timedelta(1)) == viewings(until=today - timedelta(2)) == 0


def test_both_rankers_are_judged_on_the_gallery_as_it_was_at_the_search(dept, people):
    ranking.choose_ranker(dept.system, name="matches", reason="To compare")
    # By matches, the first, second and fourth come before the seven who match nothing.
    viewer = view(dept)
    for _ in range(3):
        dept.book(DESCRIPTION)
    codings.record_coding(dept.system, photo=people[2].id, values=look(5, 5))
    ranking.choose_ranker(dept.system, name="euclidean", reason="Back")
    adjudicate(viewer, people[2])
    run_nightly(dept.system)
    fact = ViewingFact.objects.get()
    assert (fact.own_rank, fact.paper_rank, fact.gallery) == (7, 3, 10)


def test_a_pick_of_the_targets_duplicate_record_is_a_hit_until_the_merge_is_undone(dept, people):
    adjudicate(view(dept, people[0]), people[9])
    merges.merge(dept.system, offender=person(people[0]), into=person(people[9]))
    run_nightly(dept.system)
    assert counts(tables(dept, "outcomes")["outcomes"]) == {"Hits": 1}
    merges.undo_merge(dept.system, offender=person(people[0]))
    run_nightly(dept.system)
    assert counts(tables(dept, "outcomes")["outcomes"]) == {"False alarms": 1}


def test_the_cap_counts_only_what_was_picked_within_it(db):
    dept = DepartmentDriver()
    near = [dept.book(DESCRIPTION) for _ in range(12)]
    far = dept.book(look(5, 5))
    adjudicate(view(dept, near[0]), near[0])
    adjudicate(view(dept, far), near[0])
    adjudicate(view(dept, far), far)
    found = tables(dept, "fatigue")

    def rates(table):
        return [(fraction(row["hits"]), fraction(row["false_alarms"])) for row in table.values()]

    assert rates(found["cap"]) == [((1, 3), (0, 3)), ((2, 3), (1, 3))]
    assert rates(found["photos"]) == [((1, 2), (0, 3)), ((1, 1), (1, 2))]
