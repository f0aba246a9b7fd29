"""Reading a department's photos: in what order, and what staff are told."""

import errno
import re
from datetime import date, timedelta
from pathlib import Path

import pytest
from django.db import OperationalError
from django.utils import timezone
from psycopg.errors import DiskFull

from hosting.local import processes
from messaging import broker
from mugshots.predictions.models import Embedding, PhotoWork, Prediction
from mugshots.predictions.status import photo_model_status
from orders.operations import expungement, sealing
from photo_model import embedding, tasks
from tests.retrieval.test_searches import order
from tests.support.installation import wait_for
from tests.support.photo_departments import PhotoDepartment, fitted_department
from tests.support.photo_models import GREEN, plain


def status(photo_dept, later=timedelta()):
    return photo_model_status(photo_dept.department, at=timezone.now() + later)


def test_the_newest_photos_are_read_first_whatever_the_order_of_import(db, monkeypatch):
    monkeypatch.setattr(embedding, "_CHUNK", 1)
    photo_dept = PhotoDepartment()
    old, newest, new, undated = (
        photo_dept.book(booked_on=date(2001, 1, 1)),
        photo_dept.book(booked_on=date(2002, 1, 1), taken_on=date(2023, 1, 1)),
        photo_dept.book(booked_on=date(2020, 1, 1)),
        photo_dept.book(),
    )
    for done, photo in enumerate([newest, new, old, undated], start=1):
        photo_dept.work(seconds=0)
        assert Embedding.objects.filter(photo=photo).exists()
        found = status(photo_dept)
        assert (found.stage, found.done, found.total) == ("reading", done, 4)
    photo_dept.work()
    assert status(photo_dept).stage == "ready"
    assert "last reported" in status(photo_dept, later=timedelta(hours=1)).words


def test_staff_can_list_photos_with_no_face_until_an_order_covers_them(db, sighted_model):
    photo_dept = PhotoDepartment()
    face = photo_dept.upload(plain("grey"))
    blank, sealed, expunged = (photo_dept.upload(plain((red, *GREEN[1:]))) for red in (0, 9, 19))
    tasks.start_due_work()
    found = status(photo_dept)
    assert (found.done, found.faceless, found.unreadable) == (4, 3, 0) and "no face" in found.words
    assert list(Embedding.objects.exclude(vector=None).values_list("pk", flat=True)) == [face.id]
    sealing.seal(photo_dept.system, subject=sealed.booking_id, reference="24-17")
    expungement.expunge(photo_dept.system, subject=expunged.booking_id, reference="24-18")
    assert not Embedding.objects.filter(photo=expunged.id).exists()
    page = photo_dept.browser("administrator").get(found.faceless_url)
    assert list(page.context["cl"].result_list) == [blank]
    tasks.start_due_work()
    assert Embedding.objects.get(faceless=True).photo == blank


def test_a_photo_found_to_have_no_face_loses_its_prediction(db):
    photo_dept = fitted_department()
    (photo,) = photo_dept.enrol(1, coded=False)
    photo_dept.work()
    assert any(Prediction.objects.get(photo=photo).codes)
    Embedding.objects.filter(photo=photo).delete()
    photo_dept.encoder.shows_face = lambda embedding: False
    photo_dept.enrol(1, coded=False)
    assert photo_dept.work().finished
    assert not any(Prediction.objects.get(photo=photo).codes)


def full_database():
    error = OperationalError()
    error.__cause__ = DiskFull()
    return error


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space"), full_database()])
def test_a_full_disk_is_named_and_the_work_resumes(db, sighted_model, monkeypatch, error):
    def full(*_):
        raise error

    photo_dept = PhotoDepartment()
    coded = photo_dept.fill(3)
    with monkeypatch.context() as patch:
        patch.setattr(embedding, "_keep", full)
        tasks.start_due_work()
    assert "disk is full" in status(photo_dept).words
    assert set(order(photo_dept)) == {photo.id for photo in coded}
    tasks.start_due_work()
    assert status(photo_dept).stage == "ready"


def test_the_worker_holds_no_model_library_until_a_department_switches_on(
    sighted_model, start_processes, monkeypatch, tmp_path, settings
):
    monkeypatch.setenv("MUGBOOK_PHOTO_MODEL", str(sighted_model))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    photo_dept = PhotoDepartment(photo_model=False)
    photo_dept.upload(plain("grey"))
    # The worker deletes this row on its first turn.
    PhotoWork.objects.create(department=photo_dept.department)
    with start_processes(processes.photo_worker()) as (worker,):
        libraries = Path(f"/proc/{worker.popen.pid}/maps")
        broker.send("photos.start_due_work")
        wait_for(lambda: not PhotoWork.objects.exists(), seconds=300)
        assert not re.search("onnx|tokenizers|safetensors", libraries.read_text())
        photo_dept.set_policy(photo_model=True)
        photo_dept.department.refresh_from_db()
        broker.send("photos.start_due_work")
        wait_for(lambda: status(photo_dept).stage in ("ready", "problem"), seconds=300)
        assert "onnxruntime" in libraries.read_text()
    assert status(photo_dept).stage == "ready", (settings.HOME / "logs/photos.log").read_text()
    assert Embedding.objects.get().vector
