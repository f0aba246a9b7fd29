"""No stored file outlives its record, and none that a record needs is lost."""

import os
import signal
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.files.storage import default_storage
from django.db import transaction

from ledger import store
from ledger.refusals import Conflict, Invalid
from mugshots import storage, tasks
from mugshots.events.photos import Framing
from mugshots.images import read_image
from mugshots.importing.folders import File
from mugshots.importing.photo_claims import PhotoClaims
from mugshots.importing.staging import Folder
from mugshots.models import Photo
from mugshots.operations import photos
from mugshots.operations.imports.exported_events import import_events
from mugshots.operations.imports.photos import import_photos
from mugshots.operations.imports.runs import Run
from orders.operations import expungement, sealing
from tests.mugshots.test_exports import exported
from tests.support.drivers import DepartmentDriver, picture
from witnesses.models import Suspect

pytest_plugins = ["tests.support.importing"]


def folder_of(department):
    return Path(default_storage.path(str(department)))


def stored(department):
    return {path.name for path in folder_of(department).glob("*/*")}


def needed(dept):
    rows = (m._base_manager.filter(department=dept.department) for m in (Photo, Suspect))
    return {file for some in rows for row in some for file in row.files}


def strays(dept):
    return stored(dept.department.id) - needed(dept)


def image(seed):
    return read_image(BytesIO(picture(seed)))


def run_in(dept, **options):
    return Run(dept.system, Folder.of(dept.department.id, uuid4()), **options)


def file_for(photo):
    return [File(f"{photo.booking.booking_number}.jpg", lambda: picture(1))]


def failing(*args, **kwargs):
    raise RuntimeError


@pytest.mark.parametrize("writer", ["upload", "reframe", "suspect", "import", "events"])
def test_a_writer_that_fails_leaves_no_file_and_takes_none(dept, load, monkeypatch, writer):
    photo, case, other = dept.book(), dept.log_case(), DepartmentDriver()
    paths = [load.saved(name, exported(dept, name)) for name in ("events", "photos")]
    write = {
        "upload": lambda: photos.add_photo(dept.system, booking=photo.booking_id, image=image(1)),
        "reframe": lambda: photos.reframe_photo(
            dept.system, photo=photo.id, framing=Framing(turns=1)
        ),
        "suspect": lambda: dept.suspect(case),
        "import": lambda: import_photos(run_in(dept), file_for(photo), PhotoClaims()),
        "events": lambda: import_events(run_in(other), *paths),
    }[writer]
    monkeypatch.setattr(store, "project", failing)
    with pytest.raises(RuntimeError):
        write()
    assert (stored(dept.department.id), stored(other.department.id)) == (set(photo.files), set())


def test_a_failure_after_the_event_leaves_no_file(dept, monkeypatch):
    booking = dept.book().booking_id
    monkeypatch.setattr(photos, "find_duplicates", failing)
    with pytest.raises(RuntimeError):
        photos.add_photo(dept.system, booking=booking, image=image(1))
    assert not strays(dept)


def test_a_stopped_import_leaves_no_file(dept):
    def stop(*progress):
        raise Invalid("The import was discarded.")

    with pytest.raises(Invalid):
        import_photos(run_in(dept, progress=stop), file_for(dept.book()), PhotoClaims())
    assert not strays(dept)


def test_files_of_a_transaction_that_was_rolled_back_later_are_swept(dept):
    booking = dept.book().booking_id
    storage.sweep(dept.department.id)
    with suppress(RuntimeError), transaction.atomic():
        photos.add_photo(dept.system, booking=booking, image=image(1))
        failing()
    tasks.tend_imports()
    assert not strays(dept)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("recorded", [True, False], ids=["department", "department rolled back"])
def test_files_of_a_killed_writer_are_swept(dept, recorded):
    department, kept = dept.department.id if recorded else uuid4(), image(1)
    storage.sweep(department)
    if not (child := os.fork()):
        try:
            with storage.writing(department) as keep:
                keep(kept)
                os.kill(os.getpid(), signal.SIGKILL)
        finally:
            os._exit(1)
    os.waitpid(child, 0)
    assert len(stored(department)) == 2
    tasks.tend_imports()
    assert not stored(department)


def test_a_sweep_takes_old_strays_and_drafts_and_nothing_that_a_record_needs(dept):
    department, sealed, reframed = dept.department.id, dept.book(), dept.book()
    photos.reframe_photo(dept.system, photo=reframed.id, framing=Framing(turns=1))
    sealing.seal(dept.system, subject=sealed.booking_id, reference="S")
    dept.suspect(dept.log_case())
    storage.keep(department, image(1))
    (folder_of(department) / sealed.original_sha256[:2] / "tmpdraft").write_bytes(picture(2))
    assert len(strays(dept)) == 3
    storage.sweep_if_due(department)
    assert (stored(department), len(needed(dept))) == (needed(dept), 7)


def test_an_expungement_takes_strays_too(dept, django_capture_on_commit_callbacks):
    booking = dept.book().booking_id
    storage.keep(dept.department.id, image(1))
    with django_capture_on_commit_callbacks(execute=True):
        expungement.expunge(dept.system, subject=booking, reference="E")
    assert not stored(dept.department.id)


def test_neither_a_sweep_nor_a_failed_upload_takes_a_file_from_a_live_import(dept):
    department, photo = dept.department.id, dept.book()

    def meanwhile(*progress):
        assert len(strays(dept)) == 2
        storage.sweep(department)
        with suppress(RuntimeError), storage.keeping(department, image(1)):
            failing()

    import_photos(run_in(dept, progress=meanwhile), file_for(photo), PhotoClaims())
    assert (stored(department), len(needed(dept))) == (needed(dept), 4)


def test_an_expunged_image_is_refused_wherever_it_is_uploaded(dept):
    booking = dept.book().booking_id
    photos.add_photo(dept.system, booking=booking, image=image(1))
    expungement.expunge(dept.system, subject=booking, reference="E")
    with pytest.raises(Conflict, match="expunged"):
        dept.suspect(dept.log_case(), image=image(1))
    with pytest.raises(Conflict, match="expunged"):
        photos.add_photo(dept.system, booking=dept.book().booking_id, image=image(1))
    assert not strays(dept)
