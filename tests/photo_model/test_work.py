"""The photo model in a department, with an encoder that needs no extra."""

import numpy as np
import pytest
from django.core.files.storage import default_storage

from analytics.operations.nightly import run_nightly
from ledger import queries as ledger
from ledger import replay
from mugshots import storage
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.photos import Framing
from mugshots.models import Coding, Rater
from mugshots.operations import catalogue, codings, photos
from mugshots.predictions import queries
from mugshots.predictions.models import Embedding, PhotoWork, Prediction, Predictor
from mugshots.queries import current_catalogue
from orders.operations import expungement, sealing
from photo_model import embedding, encoder, tasks
from photo_model.model_files import Unavailable
from retrieval import operations as ranking
from retrieval.explanations import explain
from retrieval.searches import Description
from tests.retrieval.test_searches import order, search
from tests.support.drivers import INCIDENT, look
from tests.support.photo_departments import PhotoDepartment, fitted_department
from tests.support.pixels import Pixels, banded
from tests.support.tampering import sql
from workbench.queue import Queue

STRIKING = (5, 1, 5, 1)


@pytest.fixture
def photo_dept(db):
    return fitted_department()


@pytest.fixture
def newcomer(photo_dept):
    photo = photo_dept.upload(banded(STRIKING))
    photo_dept.work()
    return photo


def leads(photo_dept, photo):
    """Everyone is ranked, but only its prediction puts a striking photo first."""
    return order(photo_dept, look(*STRIKING))[0] == photo.id


def vector_of(photo):
    return Embedding.objects.filter(photo=photo.id).values_list("vector", flat=True).first()


def test_an_uncoded_photo_becomes_searchable_and_the_search_names_the_photo_model(photo_dept):
    photo = photo_dept.upload(banded(STRIKING))
    assert not leads(photo_dept, photo)
    photo_dept.work()
    result = search(photo_dept, look(*STRIKING))
    assert (result.photos[0], result.coverage.uncoded) == (photo.position, 0)
    assert result.predictions == "photos-1"
    assert not photo.codings.exists() and not Rater.objects.exists()
    seen = [key for key, each in Predictor.objects.get().agreement.items() if each["earned"]]
    assert sorted(seen) == sorted(look(*STRIKING))
    assert replay.differences() == {}


def test_with_no_phrases_a_few_codings_are_enough_to_begin(db):
    photo_dept = PhotoDepartment()
    photo_dept.enrol(10, coded=False)
    assert photo_dept.work().finished and not Predictor.objects.exists()
    assert search(photo_dept).predictions == ""
    photo_dept.enrol(25, noise=0.2)
    photo_dept.work()
    assert search(photo_dept).predictions == "photos-1"


def test_work_that_is_cut_short_resumes_with_coded_photos_first_and_repeats_nothing(db):
    photo_dept = PhotoDepartment()
    coded = photo_dept.enrol(60)
    photo_dept.enrol(30, coded=False)
    work = photo_dept.work(seconds=0)
    assert (work.finished, work.progress["embedded"], work.progress["photos"]) == (0, 25, 90)
    assert Embedding.objects.filter(photo__in=coded).count() == 25
    while not photo_dept.work(seconds=0).finished:
        pass
    position = photo_dept.position
    assert photo_dept.work().progress["predicted"] == photo_dept.encoder.embedded == 90
    assert photo_dept.position == position


def test_a_coded_photos_prediction_is_the_one_held_out(photo_dept):
    held_out = dict(Embedding.objects.values_list("photo", "held_out"))
    assert dict(Prediction.objects.values_list("photo", "codes")) == held_out


def test_a_second_photo_of_one_person_stays_out_of_the_fit(db):
    photo_dept = PhotoDepartment()
    first, *_ = photo_dept.enrol(60)
    photo_dept.book(look(1, 2, 3), offender=first.booking.offender_id)
    photo_dept.work()
    assert Predictor.objects.get().photos == 60


def test_more_codings_or_another_image_model_bring_a_new_version(photo_dept):
    photo_dept.enrol(7)
    photo_dept.work()
    assert Predictor.objects.count() == 1
    photo_dept.enrol(1)
    photo_dept.work()
    assert queries.newest_predictor(photo_dept.department.id).photos == 88
    photo_dept.encoder = Pixels(version="bands-2")
    photo_dept.work()
    assert (photo_dept.encoder.embedded, search(photo_dept).predictions) == (88, "photos-3")


def test_a_past_search_is_explained_by_the_prediction_that_it_used(photo_dept, newcomer):
    answers = look(*STRIKING, 3)
    description = Description(current_catalogue(photo_dept.department.id), INCIDENT, answers)
    result = search(photo_dept, answers)
    before = explain(description, result, newcomer)
    said = {reason.feature.key: reason.predicted for reason in before}
    assert said.pop("ears") is None and said == pytest.approx(look(*STRIKING), abs=0.5)
    photos.reframe_photo(photo_dept.system, photo=newcomer.id, framing=Framing(turns=2))
    photo_dept.work()
    assert order(photo_dept, answers)[0] != newcomer.id
    assert explain(description, result, newcomer) == before


def test_a_reframed_photo_is_not_predicted_by_weights_that_learned_its_coding(photo_dept):
    photo = photo_dept.coded[0]
    photos.reframe_photo(photo_dept.system, photo=photo.id, framing=Framing(zoom=1.1))
    photo_dept.work()
    assert not any(Prediction.objects.get(photo=photo).codes)
    assert photo.id in order(photo_dept)


def test_a_feature_added_later_leaves_predictions_working(photo_dept, newcomer):
    added = CatalogueEntry(key="extra", label="Extra", low="a", high="b")
    catalogue.add_feature(photo_dept.system, feature=added)
    codings.record_coding(photo_dept.system, photo=photo_dept.coded[0].id, values={"extra": 2})
    assert photo_dept.work().finished
    assert order(photo_dept, look(*STRIKING))[0] == newcomer.id


def test_switching_off_stops_predictions_at_once_and_destroys_the_embeddings(photo_dept, newcomer):
    assert leads(photo_dept, newcomer)
    photo_dept.set_policy(photo_model=False)
    assert not leads(photo_dept, newcomer) and search(photo_dept).predictions == ""
    tasks.start_due_work()
    assert not Embedding.objects.exists() and not PhotoWork.objects.exists()
    photo_dept.set_policy(photo_model=True)
    assert leads(photo_dept, newcomer)


def test_an_analysts_choice_of_ranker_stands_until_it_is_released(photo_dept, newcomer):
    ranking.choose_ranker(photo_dept.system, name="euclidean", reason="As in the paper")
    photo_dept.work()
    assert not leads(photo_dept, newcomer) and search(photo_dept).predictions == ""
    ranking.release_holds(photo_dept.system)
    photo_dept.work()
    assert leads(photo_dept, newcomer)


def test_the_nightly_run_blends_predictions_in_and_its_measures_do_not_change(db):
    runs = []
    for switched_on in (False, True):
        photo_dept = PhotoDepartment(photo_model=switched_on)
        for photo in photo_dept.enrol(120, noise=1):
            truth = photo_dept.encoder.embed(default_storage.open(name_of(photo))) * 255 / 40
            second = np.rint(photo_dept.rng.normal(truth[:4], 1)).clip(1, 5).astype(int).tolist()
            codings.record_coding(photo_dept.act("coder"), photo=photo.id, values=look(*second))
        if switched_on:
            photo_dept.work()
        sql("ANALYZE")
        runs.append(run_nightly(photo_dept.system))
    assert runs[0].report["features"] == runs[1].report["features"]
    off, on = (run.model_trial["challenger_mean_rank"] for run in runs)
    assert on < 0.9 * off


def name_of(photo):
    return storage.name_of(photo.department_id, photo.shown_sha256)


def test_sealing_hides_the_photo_and_destroys_its_embedding_until_it_is_unsealed(
    photo_dept, newcomer
):
    sealing.seal(photo_dept.system, subject=newcomer.booking_id, reference="24-17")
    assert newcomer.id not in order(photo_dept)
    photo_dept.work()
    assert vector_of(newcomer) is None
    sealing.unseal(photo_dept.system, subject=newcomer.booking_id, reference="24-18")
    photo_dept.work()
    assert vector_of(newcomer) and newcomer.id in order(photo_dept)


def test_expungement_takes_the_embedding_the_prediction_and_the_weights_fitted_on_them(photo_dept):
    photo = photo_dept.coded[0]
    preview = expungement.preview(photo_dept.system, subject=photo.booking_id)
    assert (preview.destroyed["embeddings"], preview.destroyed["model codings"]) == (1, 1)
    expungement.expunge(photo_dept.system, subject=photo.booking_id, reference="24-17")
    assert not Embedding.objects.filter(photo=photo.id).exists()
    assert not Prediction.objects.filter(photo=photo.id).exists()
    assert not any(each.record() for each in ledger.history(photo_dept.department.id, [photo.id]))
    assert PhotoWork.objects.get().weights is None
    photo_dept.work()
    assert queries.newest_predictor(photo_dept.department.id).photos == 79
    assert replay.differences() == {}


def test_a_photo_expunged_while_it_is_being_embedded_leaves_no_embedding(photo_dept, monkeypatch):
    photo, made = photo_dept.upload(banded(STRIKING)), embedding._vector

    def expunged_meanwhile(*arguments):
        vector = made(*arguments)
        expungement.expunge(photo_dept.system, subject=photo.booking_id, reference="24-17")
        return vector

    monkeypatch.setattr(embedding, "_vector", expunged_meanwhile)
    photo_dept.work()
    assert Embedding.objects.count() == 80


def test_a_missing_file_is_counted_and_stops_nothing(photo_dept):
    lost, sound = photo_dept.enrol(2, coded=False)
    default_storage.delete(name_of(lost))
    work = photo_dept.work()
    assert work.finished and work.progress["unreadable"] == 1
    assert list(Prediction.objects.filter(photo__in=[lost, sound])) == [Prediction(photo=sound)]


def test_the_workbench_serves_lessons_first_and_a_far_coding_to_a_second_coder(
    photo_dept, newcomer
):
    photo_dept.set_policy(second_coding_every=0)
    for photo in queries.due_a_second_look(photo_dept.department):
        codings.record_coding(photo_dept.system, photo=photo, values=look(3, 3, 3, 3, 3, 3))
    photo_dept.enrol(20, coded=False)
    photo_dept.work()

    def next_for(name):
        return Queue(photo_dept.department, quick=False).next_for(photo_dept.user("coder", name))[0]

    assert next_for("first") == queries.most_instructive(photo_dept.department)[0]
    assert not queries.due_a_second_look(photo_dept.department)
    careless = photo_dept.act("coder", "first")
    coding = codings.record_coding(careless, photo=newcomer.id, values=look(1, 5, 1, 5, 3, 3))
    photo_dept.work()
    assert next_for("second") == newcomer.id != next_for("first")
    assert Coding.objects.get(id=coding).values == look(1, 5, 1, 5, 3, 3)
    codings.correct_coding(careless, coding=coding, values=look(*STRIKING))
    photo_dept.work()
    assert not queries.due_a_second_look(photo_dept.department)


def test_an_unavailable_model_is_reported_and_searches_go_on(photo_dept, newcomer, monkeypatch):
    def unavailable(progress):
        raise Unavailable("Install it.")

    monkeypatch.setattr(encoder, "configured", unavailable)
    tasks.start_due_work()
    assert PhotoWork.objects.get().problem == "Install it."
    assert leads(photo_dept, newcomer)
    assert photo_dept.work().problem == ""
