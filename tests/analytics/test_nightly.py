from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from django.utils import timezone

from accounts.acts import Act
from accounts.models import User
from analytics import queries
from analytics.core.simulator import simulate
from analytics.events import RunStarted
from analytics.operations import nightly
from hosting.local import processes
from ledger import checkpoints
from ledger.refusals import Invalid
from mugshots.operations import merges
from retrieval import operations as ranking
from retrieval.models import FeatureSet, ModelVersion
from retrieval.queries import ranking_state, selected_features, set_in_force
from studies.operations import load_study, run_searches
from tests.support.addresses import body
from tests.support.drivers import KEYS, DepartmentDriver, look
from tests.support.installation import wait_for
from tests.support.scripted import adjudicate, evidence_of, person, ranked_gallery, view
from witnesses.operations import adjudications, drills


def drill_on_lips(dept, gallery):
    """Volunteers who get the lips right and guess at everything else."""
    random = np.random.default_rng(2)
    for index, photo in enumerate(gallery):
        answers = look(*random.integers(1, 6, 5).tolist()) | {
            "lips": photo.codings.get().values["lips"]
        }
        drills.run_study_search(
            dept.system, name=str(index), photo=photo.id, answers=answers, trains=True
        )


def gallery_with_plain_lips(dept, people=90):
    """Lips vary least, so the codings alone would never choose them."""
    random = np.random.default_rng(1)
    return [
        dept.book(look(*random.integers(1, 6, 5).tolist(), int(random.choice([1, 3, 5]))))
        for _ in range(people)
    ]


def test_a_new_department_with_nothing_in_it_completes_a_run(dept):
    run = nightly.run_nightly(dept.system)
    assert (run.status, ranking_state(dept.department.id).model) == ("completed", "euclidean")
    page = body(dept.browser("analyst").get(f"/admin/analytics/nightlyrun/{run.id}/change/"))
    assert f"/dashboards/features/?run={run.id}" in page


def test_a_repeated_run_changes_nothing_and_signs_a_checkpoint(
    dept, django_capture_on_commit_callbacks
):
    dept.fill(20)
    nightly.run_nightly(dept.system)
    with django_capture_on_commit_callbacks(execute=True):
        second = nightly.run_nightly(dept.system)
    assert (second.status, FeatureSet.objects.count()) == ("completed", 1)
    assert list(checkpoints.stored()[dept.department.id]) == [dept.position]


def test_a_run_that_was_killed_is_repeated_although_tonights_has_completed(dept):
    act = dept.system
    nightly.run_nightly(act)
    act.create(RunStarted(night=queries.night_of(dept.department, act.at)))
    assert nightly.run_nightly(act, only_if_due=True)
    statuses = [run.status for run in queries.runs(dept.department)]
    assert statuses == ["completed", "failed", "completed"]


def test_a_run_is_due_once_a_night_in_the_departments_zone_and_a_missed_night_is_caught_up(db):
    dept = DepartmentDriver(time_zone="Pacific/Auckland")
    two_there = datetime(2026, 6, 30, 14, tzinfo=UTC)

    def ran(moment):
        return nightly.run_nightly(Act(dept.department, None, moment), only_if_due=True)

    assert str(ran(two_there - timedelta(hours=5)).night) == "2026-06-30"
    assert ran(two_there - timedelta(minutes=1)) is None
    assert str(ran(two_there).night) == "2026-07-01"
    assert ran(two_there + timedelta(hours=23)) is None
    assert str(ran(two_there + timedelta(days=3, hours=9)).night) == "2026-07-04"


def test_a_failed_run_leaves_the_last_good_set_tells_administrators_and_is_retried(
    db, monkeypatch, mailoutbox
):
    dept = DepartmentDriver(set_size=1)
    gallery = gallery_with_plain_lips(dept)
    User.objects.filter(id=dept.user("administrator").id).update(email="chief@example.org")
    nightly.run_nightly(Act(dept.department, None, timezone.now() - timedelta(days=1)))
    good = selected_features(dept.department)
    drill_on_lips(dept, gallery)
    with monkeypatch.context() as broken:
        # The last step of all, after the new set has been written.
        broken.setattr(nightly, "order_matrix_rebuild", lambda act: 1 / 0)
        assert nightly.run_nightly(dept.system).status == "failed"
    assert selected_features(dept.department) == good != ["lips"]
    assert [mail.to for mail in mailoutbox] == [["chief@example.org"]]
    assert "The nightly run for" in body(dept.browser("administrator").get("/admin/"))
    assert not queries.is_due(dept.department, timezone.now())
    assert queries.is_due(dept.department, timezone.now() + timedelta(minutes=61))
    nightly.run_nightly(dept.system)
    assert selected_features(dept.department) == ["lips"]
    assert "The nightly run for" not in body(dept.browser("administrator").get("/admin/"))


def test_a_few_searches_do_not_move_the_set(db):
    dept = DepartmentDriver(set_size=1)
    gallery = gallery_with_plain_lips(dept, 49)
    drill_on_lips(dept, gallery)
    assert "49 of the 50" in nightly.run_nightly(dept.system).summary
    assert selected_features(dept.department) != ["lips"]


def test_an_analysts_pin_exclusion_and_restored_set_outlast_the_run(db):
    dept = DepartmentDriver(set_size=2)
    gallery, api = gallery_with_plain_lips(dept), dept.api("analyst")
    nightly.run_nightly(dept.system)
    first = set_in_force(dept.department.id)
    drill_on_lips(dept, gallery)
    api.post("/api/v1/ranking/constraints/", {"pinned": ["ears"], "excluded": ["lips"]})
    nightly.run_nightly(dept.system)
    selected = selected_features(dept.department)
    assert (selected[0], "lips" in selected) == ("ears", False)

    api.post("/api/v1/ranking/constraints/", {"pinned": [], "excluded": []})
    assert (
        api.post(f"/api/v1/feature-sets/{first.id}/restore/", {"reason": "Tried"}).status_code
        == 200
    )
    nightly.run_nightly(dept.system)
    assert api.get("/api/v1/ranking/state/").data["selected"] == first.features
    api.post("/api/v1/ranking/release/")
    nightly.run_nightly(dept.system)
    assert "lips" in selected_features(dept.department)
    assert set_in_force(dept.department.id).evidence["trials"]


@pytest.mark.parametrize(
    "constraints",
    [
        {"pinned": ["nose"], "excluded": ["nose"]},
        {"pinned": ["tail"], "excluded": []},
        {"pinned": [], "excluded": KEYS},
    ],
)
def test_impossible_constraints_are_refused(dept, constraints):
    with pytest.raises(Invalid):
        ranking.constrain_features(dept.system, **constraints)


def test_second_codings_alone_promote_a_learned_ranker_which_can_be_rolled_back(db):
    study = simulate(photos=600, seed=3, train=0, test=30, second_codings=0.25).study
    act = Act.by_system(load_study(study, slug="study", at=timezone.now()))
    before = run_searches(act, study, split="test")
    nightly.run_nightly(act)
    assert ranking_state(act.department.id).model == "learned-1"
    assert run_searches(act, study, split="test") != before
    ranking.choose_ranker(act, name="euclidean", reason="Rolled back")
    nightly.run_nightly(act)
    assert run_searches(act, study, split="test") == before
    assert ModelVersion.objects.count() == 1


def test_rule_16_only_independent_confirmations_are_evidence_and_never_a_revision(viewer):
    dept, act = viewer.dept, viewer.dept.act("investigator")
    viewer.view(look(1, 2)).answer(then="revise").view(look(5, 5)).finish(picked=1)

    def adjudicate(**finding):
        adjudications.adjudicate(act, session=viewer.id, basis="A reason", **finding)
        return evidence_of(dept.department).searches

    assert len(evidence_of(dept.department).searches) == 0
    assert len(adjudicate(finding="confirmed", independent=False)) == 0
    assert len(adjudicate(finding="excluded", independent=True)) == 0
    known = adjudicate(finding="confirmed", independent=True)
    assert (known.answers.tolist(), known.led.tolist()) == ([[1, 2, 0, 0, 0, 0]], [True])
    assert not known.asked_blind.any()
    missed = dept.book(look(1, 1)).booking.offender_id
    assert adjudicate(finding="confirmed", independent=True, offender=missed).led.tolist() == [
        False
    ]
    assert len(adjudicate(finding="unresolved", independent=True)) == 0


def test_a_search_that_led_to_a_duplicate_record_never_judges_even_on_the_first_night(dept):
    people = ranked_gallery(dept)
    adjudicate(view(dept, people[0]), people[9])
    assert evidence_of(dept.department).searches.led.tolist() == [False]
    merges.merge(dept.system, offender=person(people[0]), into=person(people[9]))
    assert evidence_of(dept.department).searches.led.tolist() == [True]


def test_with_real_beat_and_workers_new_drills_change_the_set_that_the_next_witness_is_asked(
    start_processes, monkeypatch, settings
):
    monkeypatch.setenv("MUGBOOK_BEAT_SECONDS", "0.5")
    dept = DepartmentDriver(set_size=1)
    gallery = gallery_with_plain_lips(dept)
    nightly.run_nightly(Act(dept.department, None, timezone.now() - timedelta(days=1)))
    with start_processes(processes.ranking_worker(), processes.job_worker()):
        drill_on_lips(dept, gallery)
        assert dept.start_session().begin().step.question.feature != "lips"
        with start_processes(processes.beat(settings.HOME)):
            wait_for(lambda: queries.runs(dept.department).filter(status="completed").count() == 2)
            assert dept.start_session().begin().step.question.feature == "lips"

            button = "/admin/analytics/nightlyrun/do/run/"
            assert dept.browser("analyst").post(button).status_code == 302
            wait_for(lambda: queries.runs(dept.department).filter(status="completed").count() == 3)
    assert queries.runs(dept.department).count() == 3
