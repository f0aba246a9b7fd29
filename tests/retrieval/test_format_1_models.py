"""Models that the first release fitted and stored, with allowances that have since gone.

core/samples/format_1_models.json is that release's own output: a model in which every allowance
took effect, the norms of a search under it for ANSWERS, and a model that blends predictions.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from django.urls import reverse

from retrieval.core.model import Model
from retrieval.core.norms import Norms
from retrieval.operations import promote_model
from tests.retrieval.core.ranking_cases import ask, gallery
from tests.support.drivers import KEYS, look
from witnesses.queries import leads

STORED = json.loads((Path(__file__).parent / "core/samples/format_1_models.json").read_text())
ANSWERS = 5, 1, 4, 2, 3
REMOVED = "shared", "ageing", "halo", "spacing"
NOTICE = "are not the figures that set the rank"


@pytest.mark.parametrize("name", ["every_allowance", "blended"])
def test_a_model_of_format_1_opens_and_ranks_without_the_removed_allowances(name):
    model = Model.from_data(STORED[name])
    found = gallery([[1] * 6, [5] * 6, [3] * 6], model=model)
    assert found.search(ask(5, 5, 4, 4, 5, 4), 3).people.tolist() == [1, 2, 0]
    assert bool(model.blend) == bool(model.predictions) == (name == "blended")
    assert not any(key in json.dumps(model.to_data()) for key in REMOVED)
    assert Model.from_data(model.to_data()) == model
    assert model.widened(7).terms.shape[1] == 7


def test_a_model_that_allowed_for_a_lean_still_takes_no_description_for_a_poor_view():
    assert any(STORED["every_allowance"]["learned"]["poor_view"]["signs"]["values"])
    assert not Model.from_data(STORED["every_allowance"]).learned.poor_view.signs.any()


def test_norms_of_format_1_keep_their_costs_and_are_told_from_todays():
    old = Norms.unpacked(STORED["norms"], answers=len(ANSWERS))
    new = Norms.unpacked(old.packed(), answers=len(ANSWERS))
    assert (old.from_format_1, new.from_format_1) == (True, False)
    assert old.cost.shape == (5,) and np.array_equal(old.cost, new.cost)


@pytest.mark.parametrize(("learned", "old"), [(True, True), (True, False), (False, True)])
def test_an_explanation_says_so_when_its_figures_did_not_set_the_rank(
    dept, monkeypatch, learned, old
):
    photos = [dept.book(look(*values)) for values in ((1, 5, 2, 4, 3, 3), (*ANSWERS, 3))]
    model = Model.from_data(STORED["every_allowance"])
    with monkeypatch.context() as first_release:
        first_release.setattr(Model, "to_data", lambda _: STORED["every_allowance"])
        if old:
            first_release.setattr(Norms, "packed", lambda _: STORED["norms"])
        if learned:
            trial = {"challenger_mean_rank": 1, "holder_mean_rank": 2, "targets": 50, "basis": {}}
            promote_model(dept.system, model=model, reason="Better", evidence=trial)
        session = dept.start_session().view(look(*ANSWERS)).finish().session

    assert session.search.result.photos == (photos[1].position, photos[0].position)
    showing, estimated = session.showings.get(photo=photos[1].id), learned and old
    reasons = leads.why_ranked(dept.act("investigator"), showing)
    assert {(each.feature.key, each.answer, *each.coded) for each in reasons} == set(
        zip(KEYS, ANSWERS, ANSWERS, strict=False)
    )
    assert {each.exact for each in reasons} == {not estimated}
    page = dept.browser("investigator").get(reverse("why-ranked", args=[showing.id]))
    assert (page.status_code, NOTICE in page.text) == (200, estimated)
