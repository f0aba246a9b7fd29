"""Pins, exclusions and rollbacks, and what the Features page says of them."""

import re

import pytest
from django.utils.html import strip_tags

from analytics.operations import nightly
from ledger import replay
from mugshots.core.scale import Scale
from retrieval import operations as ranking
from retrieval.models import FeatureSet
from retrieval.queries import ranking_state, selected_features, set_in_force
from tests.analytics.test_nightly import drill_on_lips, gallery_with_plain_lips
from tests.support.addresses import body
from tests.support.drivers import KEYS, DepartmentDriver
from tests.support.scripted import tables

LABELS = {key: f"Size of the {key.upper()}" for key in KEYS}
PINS = "/dashboards/features/pins/"


@pytest.fixture
def dept(db):
    scales = [
        Scale(key=key, label=label, low="small", high="large") for key, label in LABELS.items()
    ]
    return DepartmentDriver(scales=scales, set_size=2)


def install(dept, *features, targets=0):
    ranking.select_set(
        dept.system,
        features=features,
        method="model",
        reason="Chosen",
        evidence={},
        targets=targets,
        held=False,
    )
    return set_in_force(dept.department.id)


def hidden_fields(response):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', body(response)))


@pytest.mark.parametrize("change", ["exclusion", "pin", "size"])
def test_after_an_analysts_change_the_set_in_force_stays_until_it_loses_a_trial(dept, change):
    drill_on_lips(dept, gallery_with_plain_lips(dept, 52))
    install(dept, "lips", "ears", targets=52)
    if change == "size":
        dept.set_policy(set_size=3)
        dept.department.refresh_from_db()
    else:
        constraints = {"pinned": ["hair"], "excluded": []}
        if change == "exclusion":
            constraints = {"pinned": [], "excluded": ["ears"]}
        ranking.constrain_features(dept.system, **constraints)
    before = selected_features(dept.department)
    run = nightly.run_nightly(dept.system)
    assert run.summary.startswith("The set in force stays")
    assert selected_features(dept.department) == before


def test_a_run_installs_nothing_over_a_change_made_while_it_worked(dept, monkeypatch):
    dept.fill(12)
    refit = nightly.refit

    def refit_while_an_analyst_pins(*args, **kwargs):
        ranking.constrain_features(dept.system, pinned=["lips"], excluded=[])
        return refit(*args, **kwargs)

    monkeypatch.setattr(nightly, "refit", refit_while_an_analyst_pins)
    assert "changed while this run" in nightly.run_nightly(dept.system).summary
    assert FeatureSet.objects.count() == 1


@pytest.mark.parametrize(
    "constraints", [{"pinned": [], "excluded": ["ears"]}, {"pinned": ["nose"], "excluded": []}]
)
def test_a_rollback_gives_that_very_set_or_says_what_it_changed(dept, constraints):
    earlier, api = install(dept, "lips", "ears"), dept.api("analyst")
    ranking.constrain_features(dept.system, **constraints)
    address = f"/api/v1/feature-sets/{earlier.id}/restore/"
    changes = f"without {LABELS['ears']} and with {LABELS['nose']}"
    refused = api.post(address, {"reason": "Better"})
    assert (refused.status_code, changes in body(refused)) == (409, True)
    adapted = api.post(address, {"reason": "Better", "conflicts": "adapt"}).json()
    assert adapted["reason"] == f"Adapted from set 1 {changes}: Better"
    restored = api.post(address, {"reason": "Better", "conflicts": "lift"}).json()
    assert restored["reason"] == "Restored from set 1: Better"
    state = api.get("/api/v1/ranking/state/").json()
    assert (state["selected"], state["pinned"], state["excluded"]) == (["lips", "ears"], [], [])
    assert replay.differences() == {}


@pytest.mark.parametrize(
    "address", ["/dashboards/features/sets/{}/", "/admin/retrieval/featureset/{}/do/restore/"]
)
def test_the_rollback_page_asks_what_gives_way(dept, address):
    address, browser = (
        address.format(install(dept, "lips", "ears").id),
        dept.browser("analyst"),
    )
    ranking.constrain_features(dept.system, pinned=["lips"], excluded=["ears", "chin"])
    asked = browser.post(address, {"reason": "Better"})
    assert (asked.status_code, f"without {LABELS['ears']}" in body(asked)) == (200, True)
    assert browser.post(address, {"reason": "Better", "conflicts": "lift"}).status_code == 302
    state = ranking_state(dept.department.id)
    assert (selected_features(dept.department), state.excluded) == (["lips", "ears"], ["chin"])


@pytest.mark.parametrize(
    ("address", "data"),
    [
        (PINS, {"excluded": "nose"}),
        ("/admin/retrieval/featureset/do/constrain/", {"excluded": "nose"}),
        ("/dashboards/features/ranker/", {"name": "euclidean", "reason": "Mine"}),
        ("/admin/retrieval/modelversion/do/choose/", {"name": "euclidean", "reason": "Mine"}),
        ("/dashboards/features/sets/{}/", {"reason": "Mine"}),
        ("/admin/retrieval/featureset/{}/do/restore/", {"reason": "Mine"}),
        ("/dashboards/features/hand-back/", {}),
        ("/admin/retrieval/modelversion/do/release/", {}),
    ],
)
def test_the_second_of_two_people_to_save_is_told(dept, address, data):
    address, browser = (
        address.format(install(dept, "lips", "ears").id),
        dept.browser("analyst"),
    )
    opened = hidden_fields(browser.get(address))
    ranking.constrain_features(dept.system, pinned=["lips"], excluded=[])
    ranking.choose_ranker(dept.system, name="matches", reason="First")
    position = dept.position
    assert "changed after you opened it" in body(browser.post(address, opened | data))
    assert dept.position == position
    assert browser.post(address, hidden_fields(browser.get(address)) | data).status_code == 302


def test_the_api_refuses_a_stale_version_but_not_for_a_run_that_changed_nothing(dept):
    earlier, api = install(dept, "lips", "ears"), dept.api("analyst")
    seen = {"expected_version": api.get("/api/v1/ranking/state/").json()["version"]}
    nightly.run_nightly(dept.system)
    requests = {
        "ranking/ranker": {"name": "matches", "reason": "Mine"},
        "ranking/constraints": {"pinned": [], "excluded": ["nose"]},
        "ranking/release": {},
        f"feature-sets/{earlier.id}/restore": {"reason": "Mine"},
    }
    answers = [api.post(f"/api/v1/{to}/", seen | data, "json") for to, data in requests.items()]
    assert [answer.status_code for answer in answers] == [200, 409, 409, 409]
    assert all("stale" in body(answer) for answer in answers[1:])


def test_the_feature_table_and_the_history_agree_with_what_is_in_force(dept):
    drill_on_lips(dept, dept.fill(12))
    nightly.run_nightly(dept.system)
    first = tables(dept, "features")["set-history"]["Set 1"]
    assert (first["targets"], "12 of the 50" in first["why"]) == (12, True)
    others = [key for key in KEYS if key not in selected_features(dept.department)]
    install(dept, *others[:2])
    for size in (2, 3):
        dept.set_policy(set_size=size)
        dept.department.refresh_from_db()
        asked = [LABELS[key] for key in selected_features(dept.department)]
        found = tables(dept, "features")
        assert [name for name, row in found["properties"].items() if row["state"]] == asked
        assert found["set-history"]["Set 2"]["features"] == ", ".join(asked)
        assert found["in-force"]["Asked first"]["definition"].startswith(", ".join(asked))


def test_a_set_stored_with_no_count_of_targets_shows_the_count_in_its_evidence(dept):
    FeatureSet.objects.filter(id=install(dept, "lips").id).update(evidence={"targets": 41})
    assert tables(dept, "features")["set-history"]["Set 1"]["targets"] == 41
    assert dept.api("analyst").get("/api/v1/feature-sets/").json()["results"][0]["targets"] == 41


def test_tuning_stays_inside_dashboards_and_names_features_by_label(dept):
    install(dept, "lips", "ears")
    browser = dept.browser("analyst")
    saved = browser.post(PINS, {"pinned": "nose", "excluded": "ears"}, follow=True)
    assert saved.redirect_chain == [("/dashboards/features/", 302)]
    for page in (saved, browser.get("/dashboards/health/")):
        assert "/admin/" not in body(page).partition("<main")[2]
    for page in (saved, browser.get(PINS), browser.get("/admin/retrieval/featureset/")):
        words = strip_tags(body(page))
        assert LABELS["lips"] in words and not re.search(r"\b(lips|nose|ears)\b", words)
