import errno
import json
import logging

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from hosting.logs import JsonLines
from mugshots.models import Photo
from tests.support.drivers import picture


def test_a_logged_exception_keeps_its_type_and_place_but_not_its_text(caplog):
    name = "Zyzzyva"
    try:
        raise KeyError(name)
    except KeyError as error:
        logging.getLogger("celery").exception("Task raised %r", error)
    line = JsonLines().format(caplog.records[0])
    assert name not in line
    (logged,) = json.loads(line)["errors"]
    assert (logged["type"], __file__ in logged["stack"][0]) == ("KeyError", True)


@pytest.mark.parametrize(("number", "status"), [(errno.ENOSPC, 507), (errno.EIO, 500)])
def test_a_failed_write_is_a_plain_message_and_records_nothing(dept, monkeypatch, number, status):
    def fail(*_):
        raise OSError(number, "the disk's own words")

    booking, api = dept.book().booking_id, dept.api("administrator")
    monkeypatch.setattr(default_storage, "_save", fail)
    api.raise_request_exception = False
    upload = {"booking": booking, "file": SimpleUploadedFile("a.jpg", picture(10**6))}
    response = api.post("/api/v1/photos/", upload, format="multipart")
    assert (response.status_code, Photo.objects.count()) == (status, 1)
    assert "own words" not in response.json()["detail"]
