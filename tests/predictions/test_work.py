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
from photo_model.extra import Unavailable
from retrieval import operations as ranking
from retrieval.explanations import explain
from retrieval.searches import Description
from tests.retrieval.test_searches import order, search
from tests.support.pixels import Pixels, banded
from tests.support.station import INCIDENT, look
from tests.support.studio import Studio, fitted_studio
from tests.support.tampering import sql
from workbench.queue import Queue

STRIKING = (5, 1, 5, 1)


@pytest.fixture
def studio(db):
    return fitted_studio()


@pytest.fixture
def newcomer(studio):
    photo = studio.upload(banded(STRIKING))
    studio.work()
    return photo


def vector_of(photo):
    return Embedding.objects.filter(photo=photo.id).values_list("vector", flat=True).first()


def test_an_uncoded_photo_becomes_searchable_and_the_search_names_the_photo_model(studio):
    photo = studio.upload(banded(STRIKING))
    assert search(studio).coverage.uncoded == 1
    studio.work()
    result = search(studio, look(*STRIKING))
    assert (result.photos[0], result.coverage.uncoded) == (photo.position, 0)
    assert result.predictions == "photos-1"
    assert not photo.codings.exists() and not Rater.objects.exists()
    seen = [key for key, each in Predictor.objects.get().agreement.items() if each["earned"]]
    assert sorted(seen) == sorted(look(*STRIKING))
    assert replay.differences() == {}


def test_nothing_is_predicted_until_fifty_people_are_coded(db):
    studio = Studio()
    studio.enrol(49)
    assert studio.work().finished and not Predictor.objects.exists()
    assert search(studio).predictions == ""
    studio.enrol(1)
    assert studio.work().progress["predicted"] == 50


def test_work_that_is_cut_short_resumes_with_coded_photos_first_and_repeats_nothing(db):
    studio = Studio()
    coded = studio.enrol(60)
    studio.enrol(30, coded=False)
    work = studio.work(seconds=0)
    assert (work.finished, work.progress["embedded"], work.progress["photos"]) == (0, 25, 90)
    assert Embedding.objects.filter(photo__in=coded).count() == 25
    while not studio.work(seconds=0).finished:
        pass
    position = studio.position
    assert studio.work().progress["predicted"] == studio.encoder.embedded == 90
    assert (studio.position, Predictor.objects.count()) == (position, 1)


def test_a_coded_photos_prediction_is_the_one_held_out(studio):
    held_out = dict(Embedding.objects.values_list("photo", "held_out"))
    assert dict(Prediction.objects.values_list("photo", "codes")) == held_out


def test_a_second_photo_of_one_person_stays_out_of_the_fit(db):
    studio = Studio()
    first, *_ = studio.enrol(60)
    studio.book(look(1, 2, 3), offender=first.booking.offender_id)
    studio.work()
    assert Predictor.objects.get().photos == 60


def test_more_codings_or_another_image_model_bring_a_new_version(studio):
    studio.enrol(7)
    studio.work()
    assert Predictor.objects.count() == 1
    studio.enrol(1)
    studio.work()
    assert queries.newest_predictor(studio.department.id).photos == 88
    studio.encoder = Pixels(version="bands-2")
    studio.work()
    assert (studio.encoder.embedded, search(studio).predictions) == (88, "photos-3")


def test_a_past_search_is_explained_by_the_prediction_that_it_used(studio, newcomer):
    answers = look(*STRIKING, 3)
    description = Description(current_catalogue(studio.department.id), INCIDENT, answers)
    result = search(studio, answers)
    before = explain(description, result, newcomer)
    said = {reason.feature.key: reason.predicted for reason in before}
    assert said.pop("ears") is None and said == pytest.approx(look(*STRIKING), abs=0.5)
    photos.reframe_photo(studio.system, photo=newcomer.id, framing=Framing(turns=2))
    studio.work()
    assert order(studio, answers)[0] != newcomer.id
    assert explain(description, result, newcomer) == before


def test_a_reframed_photo_is_not_predicted_by_weights_that_learned_its_coding(studio):
    photo = studio.coded[0]
    photos.reframe_photo(studio.system, photo=photo.id, framing=Framing(zoom=1.1))
    studio.work()
    assert not any(Prediction.objects.get(photo=photo).codes)
    assert photo.id in order(studio)


def test_a_feature_added_later_leaves_predictions_working(studio, newcomer):
    added = CatalogueEntry(key="extra", label="Extra", low="a", high="b")
    catalogue.add_feature(studio.system, feature=added)
    codings.record_coding(studio.system, photo=studio.coded[0].id, values={"extra": 2})
    assert studio.work().finished
    assert order(studio, look(*STRIKING))[0] == newcomer.id


def test_switching_off_stops_predictions_at_once_and_destroys_the_embeddings(studio, newcomer):
    assert newcomer.id in order(studio)
    studio.set_policy(photo_model=False)
    assert newcomer.id not in order(studio) and search(studio).predictions == ""
    tasks.start_due_work()
    assert not Embedding.objects.exists() and not PhotoWork.objects.exists()
    studio.set_policy(photo_model=True)
    assert newcomer.id in order(studio)


def test_an_analysts_choice_of_ranker_stands_until_it_is_released(studio, newcomer):
    ranking.choose_ranker(studio.system, name="euclidean", reason="As in the paper")
    studio.work()
    assert newcomer.id not in order(studio) and search(studio).predictions == ""
    ranking.release_holds(studio.system)
    studio.work()
    assert newcomer.id in order(studio)


def test_the_nightly_run_blends_predictions_in_and_its_measures_do_not_change(db):
    runs = []
    for switched_on in (False, True):
        studio = Studio(photo_model=switched_on)
        for photo in studio.enrol(120, noise=1):
            truth = studio.encoder.embed(default_storage.open(name_of(photo))) * 255 / 40
            second = np.rint(studio.rng.normal(truth[:4], 1)).clip(1, 5).astype(int).tolist()
            codings.record_coding(studio.act("coder"), photo=photo.id, values=look(*second))
        if switched_on:
            studio.work()
        sql("ANALYZE")
        runs.append(run_nightly(studio.system))
    assert runs[0].report["features"] == runs[1].report["features"]
    off, on = (run.model_trial["challenger_mean_rank"] for run in runs)
    assert on < 0.9 * off and runs[1].model_trial["won"]


def name_of(photo):
    return storage.name_of(photo.department_id, photo.shown_sha256)


def test_sealing_hides_the_photo_and_destroys_its_embedding_until_it_is_unsealed(studio, newcomer):
    sealing.seal(studio.system, subject=newcomer.booking_id, reference="24-17")
    assert newcomer.id not in order(studio)
    studio.work()
    assert vector_of(newcomer) is None
    sealing.unseal(studio.system, subject=newcomer.booking_id, reference="24-18")
    studio.work()
    assert vector_of(newcomer) and newcomer.id in order(studio)


def test_expungement_takes_the_embedding_the_prediction_and_the_weights_fitted_on_them(studio):
    photo = studio.coded[0]
    preview = expungement.preview(studio.system, subject=photo.booking_id)
    assert (preview.destroyed["embeddings"], preview.destroyed["model codings"]) == (1, 1)
    expungement.expunge(studio.system, subject=photo.booking_id, reference="24-17")
    assert not Embedding.objects.filter(photo=photo.id).exists()
    assert not Prediction.objects.filter(photo=photo.id).exists()
    assert not any(each.record() for each in ledger.history(studio.department.id, [photo.id]))
    assert PhotoWork.objects.get().weights is None
    studio.work()
    assert queries.newest_predictor(studio.department.id).photos == 79
    assert replay.differences() == {}


def test_a_photo_expunged_while_it_is_being_embedded_leaves_no_embedding(studio, monkeypatch):
    photo, made = studio.upload(banded(STRIKING)), embedding._vector

    def expunged_meanwhile(*arguments):
        vector = made(*arguments)
        expungement.expunge(studio.system, subject=photo.booking_id, reference="24-17")
        return vector

    monkeypatch.setattr(embedding, "_vector", expunged_meanwhile)
    studio.work()
    assert Embedding.objects.count() == 80


def test_a_missing_file_is_counted_and_stops_nothing(studio):
    lost, sound = studio.enrol(2, coded=False)
    default_storage.delete(name_of(lost))
    work = studio.work()
    assert work.finished and work.progress["unreadable"] == 1
    assert sound.id in order(studio) and lost.id not in order(studio)


def test_the_workbench_serves_lessons_first_and_a_far_coding_to_a_second_coder(studio, newcomer):
    studio.set_policy(second_coding_every=0)
    for photo in queries.due_a_second_look(studio.department):
        codings.record_coding(studio.system, photo=photo, values=look(3, 3, 3, 3, 3, 3))
    studio.enrol(20, coded=False)
    studio.work()

    def next_for(name):
        return Queue(studio.department, quick=False).next_for(studio.user("coder", name))[0]

    assert next_for("first") == queries.most_instructive(studio.department)[0]
    assert not queries.due_a_second_look(studio.department)
    careless = studio.act("coder", "first")
    coding = codings.record_coding(careless, photo=newcomer.id, values=look(1, 5, 1, 5, 3, 3))
    studio.work()
    assert next_for("second") == newcomer.id != next_for("first")
    assert Coding.objects.get(id=coding).values == look(1, 5, 1, 5, 3, 3)
    codings.correct_coding(careless, coding=coding, values=look(*STRIKING))
    studio.work()
    assert not queries.due_a_second_look(studio.department)


def test_an_unavailable_model_is_reported_and_searches_go_on(studio, newcomer, monkeypatch):
    def unavailable():
        raise Unavailable("Install it.")

    monkeypatch.setattr(encoder, "configured", unavailable)
    tasks.start_due_work()
    assert PhotoWork.objects.get().problem == "Install it."
    assert newcomer.id in order(studio)
    assert studio.work().problem == ""
