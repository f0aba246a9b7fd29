"""Searching on the catalogue's phrases, with few codings or none."""

import json
from dataclasses import replace

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.acts import Act
from analytics.core.named_columns import BadFile
from analytics.core.rows import take
from analytics.core.studies.folder import read_study
from analytics.models import NightlyRun
from analytics.operations.nightly import run_nightly
from mugshots.events.photos import Framing
from mugshots.operations import catalogue, photos
from mugshots.predictions import queries
from mugshots.predictions.models import Embedding, PhotoWork, Prediction, Predictor
from mugshots.queries import current_catalogue
from orders.operations import expungement
from photo_model.core.phrases import Phrases
from photo_model.core.regression import predict_gallery
from photo_model.work import work_for
from retrieval.core.matrix import from_code
from studies.core.evaluation import Pictures, evaluate
from studies.operations import load_study, run_searches
from tests.retrieval.test_searches import order, search
from tests.support.drivers import KEYS, look
from tests.support.photo_departments import SEEN, PhotoDepartment
from tests.support.pixels import Pixels, band_phrases, banded

FACES = np.random.default_rng(0).uniform(1, 5, (80, 5))


def study_in(folder, *, coded=0, phrases=None, searches=80):
    """Pictures show the first four of five features, and the last one's phrases are nonsense."""
    rng = np.random.default_rng(1)

    def view(row):
        return ",".join(map(str, np.rint(rng.normal(FACES[row], 0.6)).clip(1, 5).astype(int)))

    said = [f"f{band},a dark band {band},a bright band {band}" for band in range(4)]
    keys = ",".join(f"f{slot}" for slot in range(5))
    files = {
        "features": ["key,label,low,high", *(f"f{slot},F{slot},low,high" for slot in range(5))],
        "phrases": ["key,low,high", *(phrases or [*said, "f4,a tea lover,a coffee lover"])],
        "searches": [f"search,target,split,{keys}"]
        + [f"s{row},p{row:02},test,{view(row)}" for row in range(searches)],
        "codings": [f"photo,rater,{keys}", *(f"p{row:02},,{view(row)}" for row in range(coded))],
    }
    (folder / "photos").mkdir(parents=True)
    for name, lines in files.items():
        (folder / f"{name}.csv").write_text("\n".join(lines))
    for row, face in enumerate(FACES):
        (folder / f"photos/p{row:02}.png").write_bytes(banded(face[:4]))
    return read_study(folder)


def pictures_of(study):
    files = (study.photo_files[name] for name in study.photo_names)
    return Pictures(dict(enumerate(map(Pixels().embed, files))), Pixels().embed_texts)


def predictions(study, coded):
    evidence = replace(study.evidence(), codings=take(study.codings, slice(coded)))
    phrases = Phrases.of(study.scales, Pixels().embed_texts)
    return predict_gallery(evidence, pictures_of(study).embeddings, phrases)[0]


def test_a_study_with_no_coding_is_ranked_on_its_phrases_and_other_scores_are_null(tmp_path):
    study = study_in(tmp_path)
    result = evaluate(study, select=2, questions=3, pictures=pictures_of(study))
    assert result["rankers"].pop("learned_with_photos")["mean_rank"] < 6
    assert set(result["rankers"].values()) == {None} and result["selection"] is None
    assert result["interview"]["mean_rank"] < 20
    assert evaluate(study, questions=3)["interview"] is None


def test_phrases_that_the_model_cannot_see_predict_nothing(tmp_path):
    assert predictions(study_in(tmp_path), 0).any(axis=0).tolist() == [True] * 4 + [False]


def test_codings_outweigh_wrong_phrases_step_by_step(tmp_path):
    study = study_in(tmp_path, coded=80, phrases=["f0,a dark band 1,a bright band 1"])
    errors = []
    for coded in (0, 1, 10, 40):
        codes = predictions(study, coded)[:, 0]
        errors.append(np.mean((np.where(codes, from_code(codes), 3) - FACES[:, 0])[40:] ** 2))
    assert errors[1] == pytest.approx(errors[0], rel=0.35)
    assert errors[0] > errors[2] > errors[3] and errors[3] < 0.2


@pytest.mark.parametrize(
    ("row", "message"), [("nose,a,b", "not a feature"), ("f0,a pale face,", "one end")]
)
def test_a_phrase_for_no_feature_or_for_one_end_only_is_refused(tmp_path, row, message):
    with pytest.raises(BadFile, match=message):
        study_in(tmp_path, phrases=[row])


@pytest.mark.parametrize("coded", [0, 25])
def test_the_live_path_agrees_with_evaluate(db, tmp_path, coded):
    study = study_in(tmp_path, coded=coded, searches=12)
    department = load_study(study, slug="study", at=timezone.now())
    department.photo_model = True
    department.save()
    work_for(department, Pixels(), seconds=60)
    live = run_searches(Act.by_system(department), study, split="test")
    expected = evaluate(study, pictures=pictures_of(study))["rankers"]["learned_with_photos"]
    assert np.mean(live) == pytest.approx(expected["mean_rank"], abs=0.2)


def test_drills_teach_the_model_with_no_coding_as_they_do_in_evaluate(db, tmp_path):
    study = study_in(tmp_path, phrases=["f0,a dark band 1,a bright band 1"], searches=20)
    study = replace(study, train=study.test, train_names=study.test_names)
    department = load_study(study, slug="study", at=timezone.now())
    department.photo_model = True
    department.save()
    work_for(department, Pixels(), seconds=60)
    run_searches(Act.by_system(department), study, split="train")
    PhotoWork.objects.update(finished=0)
    work_for(department, Pixels(), seconds=60)
    live = [bytes(each.codes)[0] for each in Prediction.objects.order_by("key")]
    assert np.corrcoef(live, FACES[:, 0])[0, 1] > 0.6
    assert live == pytest.approx(predictions(study, 0)[:, 0].tolist(), abs=7)


def reword(photo_dept, key, **changes):
    entries = current_catalogue(photo_dept.department.id).entries
    changed = entries | {key: entries[key].model_copy(update=changes)}
    catalogue.publish_features(photo_dept.system, features=list(changed.values()))


@pytest.fixture
def uncoded(db):
    photo_dept = PhotoDepartment()
    for band, key in enumerate(KEYS[:SEEN]):
        reword(photo_dept, key, **band_phrases(band))
    photo_dept.enrol(39, coded=False)
    (photo_dept.newest,) = photo_dept.enrol_pictures([(banded([5, 1, 5, 1]), None)])
    return photo_dept


def test_the_newest_photos_are_ranked_before_the_rest_are_read(uncoded):
    assert not uncoded.work(seconds=0).finished
    assert search(uncoded).predictions == "photos-1"
    assert order(uncoded, look(5, 1, 5, 1))[0] == uncoded.newest.id
    assert queries.most_instructive(uncoded.department).count() == Prediction.objects.count() < 40


def test_a_nightly_run_with_no_coding_keeps_the_ranker_and_its_page_opens(uncoded):
    uncoded.work()
    assert run_nightly(uncoded.system).status == NightlyRun.Status.COMPLETED
    assert order(uncoded, look(5, 1, 5, 1))[0] == uncoded.newest.id
    page = uncoded.browser("analyst").get(reverse("admin:retrieval_modelversion_changelist"))
    assert "learned-1" in page.content.decode()


@pytest.mark.parametrize("coded", [1, 2, 5])
def test_the_very_first_codings_break_no_option_of_evaluate(tmp_path, coded):
    study = study_in(tmp_path, coded=coded, searches=10)
    result = evaluate(study, select=2, questions=2, pictures=pictures_of(study))
    assert json.loads(json.dumps(result, allow_nan=False))["searches"] == coded


def test_a_reworded_or_switched_off_phrase_takes_effect_by_itself(uncoded):
    def first_code():
        uncoded.work()
        return bytes(Prediction.objects.get(photo=uncoded.newest).codes)[0]

    assert from_code(first_code()) > 4
    reword(uncoded, KEYS[0], **band_phrases(1))
    assert 1 <= from_code(first_code()) < 2
    reword(uncoded, KEYS[0], phrases_off=True)
    assert first_code() == 0
    reword(uncoded, KEYS[0], label="Another label")
    uncoded.work()
    assert Predictor.objects.count() == 3


def test_an_uncoded_photo_that_is_reframed_is_predicted_again(uncoded):
    uncoded.work()
    photos.reframe_photo(uncoded.system, photo=uncoded.newest.id, framing=Framing(zoom=1.1))
    uncoded.work()
    assert any(Prediction.objects.get(photo=uncoded.newest).codes)


def test_weights_fitted_on_an_uncoded_photo_do_not_survive_its_expungement(uncoded):
    uncoded.work()
    expungement.expunge(uncoded.system, subject=uncoded.newest.booking_id, reference="24-17")
    assert PhotoWork.objects.get().weights is None
    assert uncoded.work().weights and Embedding.objects.count() == 39
