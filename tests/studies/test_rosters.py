"""A study's roster, from its files to the live path."""

import numpy as np
import pytest
from django.utils import timezone

from accounts.acts import Act
from analytics.core.named_columns import BadFile
from analytics.core.roster_fit import fit_roster
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study, write_study
from analytics.operations.nightly import run_nightly
from retrieval.core.roster import Errors
from retrieval.queries import roster_at
from studies.core.evaluation import evaluate
from studies.operations import load_study, run_searches


@pytest.fixture
def folder(tmp_path):
    write_study(simulate(photos=40, seed=2, train=5, test=4).study, tmp_path / "study")
    return tmp_path / "study"


def test_the_nightly_run_refits_the_roster_from_drills_as_evaluate_does(db, folder):
    study = read_study(folder)
    act = Act.by_system(load_study(study, slug="rosters", at=timezone.now()))
    run_searches(act, study, split="train")
    assert run_nightly(act).status == "completed"
    errors = roster_at(act.department.id, None, width=90).errors
    assert Errors() != errors == fit_roster(study.evidence()).errors
    ranks = run_searches(act, study, split="test")
    assert np.mean(ranks) == pytest.approx(evaluate(study)["rankers"]["learned"]["mean_rank"])


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("roster.csv", "photo,age\np0001,400\n", "age"),
        ("roster.csv", "photo,marks\np0001,tattoo elbow\n", "marks"),
        ("roster.csv", "photo,sex\nstranger,M\n", "photo"),
        ("search_facts.csv", "search,height_cm\ntest0001,190 to 170\n", "height_cm"),
    ],
)
def test_a_bad_cell_is_named(folder, name, text, column):
    (folder / name).write_text(text)
    with pytest.raises(BadFile, match=f"{name}, line 2, column {column}"):
        read_study(folder)
