import numpy as np
import pytest
from scipy.stats import rankdata

from analytics.models import ViewingFact
from analytics.operations.nightly import run_nightly
from mugshots.events.photos import Framing
from mugshots.operations import photos
from photo_model import work
from tests.support.drivers import KEYS, DepartmentDriver, look
from tests.support.photo_departments import PhotoDepartment, fitted_department
from tests.support.pixels import banded
from tests.support.scripted import adjudicate


def shown(dept):
    response = dept.api("analyst").get("/api/v1/dashboards/photo-model/")
    return {panel["key"]: panel for panel in response.json()["panels"]}


def test_the_page_says_what_to_do_until_there_is_a_model(db):
    assert "switched off" in shown(DepartmentDriver())["status"]["about"]
    photo_dept = PhotoDepartment()
    assert "should start" in shown(photo_dept)["status"]["about"]
    work.report_problem(photo_dept.department, "The image model could not be loaded.")
    assert "could not be loaded" in shown(photo_dept)["status"]["about"]
    photo_dept.enrol(5, coded=False)
    photo_dept.work()
    status = shown(photo_dept)["status"]
    assert [row["value"] for row in status["rows"]] == [5, 0]
    assert "has read 5 of 5" in status["about"]


def test_worse_agreement_for_one_group_shows_and_a_small_group_does_not(db):
    photo_dept = PhotoDepartment()
    photo_dept.enrol(60, noise=0.2, race="Plain", sex="F", birth_year=1950)
    photo_dept.enrol(40, noise=1.5, race="noisy ", sex="M")
    photo_dept.enrol(3, race="Rare", sex="X")
    photo_dept.work()
    found = shown(photo_dept)
    races = {row["group"]: row["difference"] for row in found["race"]["rows"]}
    assert {race: figure["n"] for race, figure in races.items()} == {"Plain": 60, "Noisy": 40}
    assert races["Plain"]["high"] < races["Noisy"]["low"]
    assert [row["group"] for row in found["sex"]["rows"]] == ["Female", "Male"]
    assert [row["group"] for row in found["age"]["rows"]] == ["45 and over", "Not recorded"]
    assert "Rare" not in str(found)
    weights = {row["feature"]: row["earned"] for row in found["features"]["rows"]}
    assert (weights.pop("Ears"), weights.pop("Lips")) == (0, 0)
    assert list(weights.values()) == pytest.approx(np.ones(4), abs=0.15)
    assert photo_dept.browser("coder").get("/dashboards/photo-model/").status_code == 403


def test_a_past_search_is_judged_on_the_predictions_that_it_had(db):
    photo_dept = fitted_department()
    photo = photo_dept.upload(banded([5, 1, 5, 1]))
    photo_dept.work()
    viewer = photo_dept.start_session().view(look(5, 1, 5, 1)).finish()
    photos.reframe_photo(photo_dept.system, photo=photo.id, framing=Framing(turns=2))
    photo_dept.work()
    adjudicate(viewer, photo)
    run_nightly(photo_dept.system)
    assert ViewingFact.objects.get().own_rank == 1


def test_both_rankers_are_judged_out_of_the_people_that_the_search_could_rank(db):
    photo_dept = fitted_department()
    photo_dept.enrol(80, coded=False)
    photo_dept.work()
    viewer = photo_dept.start_session().view(look(5, 1, 5, 1)).finish()
    target = photo_dept.coded[0]
    adjudicate(viewer, target)
    run_nightly(photo_dept.system)
    answers = np.array([5, 1, 5, 1])
    costs = [
        ((answers - [photo.codings.get().values[key] for key in KEYS[:4]]) ** 2).sum()
        for photo in photo_dept.coded
    ]
    among_the_coded = rankdata(costs)[0]
    fact = ViewingFact.objects.get()
    assert fact.gallery == 160
    assert fact.paper_rank == pytest.approx(1 + (among_the_coded - 1) * 159 / 79)
