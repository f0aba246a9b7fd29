"""Chunked bodies under the real web server, large uploads, and text that is not text."""

import json
import socket
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlencode

import pytest
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.utils import timezone

from accounts.operations import tokens
from hosting.http import chunked_bodies
from hosting.local import processes
from mugshots.importing.staging import Folder
from mugshots.models import Offender
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver

JSON, FORM = "application/json; charset=utf-8", "application/x-www-form-urlencoded"


def chunks(data, size=50_000):
    parts = (data[start : start + size] for start in range(0, len(data), size))
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts)


def test_gunicorn_reads_chunked_bodies_and_refuses_long_ones_without_waiting_for_their_end(
    start_processes,
):
    dept = DepartmentDriver()
    person, user = dept.book().booking.offender_id, dept.user("supervisor")
    staff = {"Authorization": f"Bearer {tokens.issue_token(user, at=timezone.now())[0]}"}
    listener = socket.create_server(("127.0.0.1", 0))

    def send(method, path, kind, data, headers=staff, end=b"0\r\n\r\n"):
        connection = HTTPConnection(*listener.getsockname(), timeout=60)
        headers = headers | {"Content-Type": kind, "Transfer-Encoding": "chunked"}
        connection.request(method, path, chunks(data) + end, headers)
        with connection.getresponse() as reply:
            return reply.status, reply.read().decode()

    with listener, start_processes(processes.web(f"fd://{listener.fileno()}", [listener.fileno()])):
        record = f"/api/v1/offenders/{person}/"
        assert send("PATCH", record, JSON, '{"surname": "Peña"}'.encode())[0] == 200
        assert send("PATCH", record, JSON, b"")[0] == 200
        assert send("PATCH", record, JSON, b'{"surname": "Cut"}', end=b"zz\r\n")[0] == 400
        assert Offender.objects.get(id=person).surname == "Peña"

        for rows in (1, 3000):
            table = b"Booking,Notes\n" + b"".join(b"%d,%s\n" % (n, b"x" * 999) for n in range(rows))
            form = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("a.csv", table)})
            status, reply = send("POST", "/api/v1/imports/", MULTIPART_CONTENT, form)
            assert status == 201, reply
            folder = Folder.of(dept.department.id, json.loads(reply)["id"])
            assert folder.upload("table").read_bytes() == table

        form = {"username": "nobody", "password": "wrong", "csrfmiddlewaretoken": "a" * 32}
        cookie = {"Cookie": "csrftoken=" + "a" * 32}
        assert (
            'value="nobody"' in send("POST", "/sign-in/", FORM, urlencode(form).encode(), cookie)[1]
        )

        endless = {"data": b" " * 2_650_000, "end": b""}
        assert send("PATCH", record, JSON, **endless)[0] == 413
        assert send("POST", "/sign-in/", MULTIPART_CONTENT, **endless, headers={})[0] == 413
        assert send("POST", "/api/v1/imports/", MULTIPART_CONTENT, **endless, headers={})[0] == 401


def test_a_chunked_upload_past_the_limit_is_refused_and_not_cut_short(monkeypatch):
    monkeypatch.setattr(chunked_bodies, "MAX_UPLOAD_BYTES", 3_000_000)
    form = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("a", bytes(3_000_000))})
    environ = {"REQUEST_METHOD": "POST", "CONTENT_TYPE": MULTIPART_CONTENT}
    environ |= {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": BytesIO(form)}
    with pytest.raises(RequestDataTooBig):
        chunked_bodies.ChunkedRequest(environ).FILES.get("file")


def test_a_large_upload_waits_in_a_file_with_no_name(settings, tmp_path):
    settings.HOME = settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    content = b"x" * 3_000_000
    request = RequestFactory().post("/", {"file": SimpleUploadedFile("a.csv", content)})
    with request.FILES["file"] as upload:
        assert (upload.read(), upload.size, list(tmp_path.iterdir())) == (content, len(content), [])


@pytest.mark.parametrize(
    ("query", "header"),
    [
        ("?search=%00", "a"),
        ("?search=a%ED%A0%BD", "a"),
        ("?%ed%b0%80=1", "a"),
        ("", "a\0"),
        ("", "\ud83d"),
        ("", "\xed\xa0\xbd"),
    ],
    ids=ascii,
)
def test_broken_text_in_a_query_or_a_header_is_refused_in_words(dept, query, header):
    for client, path in (
        (dept.api("supervisor"), "/api/v1/cases/"),
        (dept.browser("supervisor"), "/cases/"),
    ):
        reply = client.get(path + query, headers={"Idempotency-Key": header})
        assert (reply.status_code, "surrogate" in body(reply)) == (400, True)


def test_a_surrogate_in_a_multipart_field_is_refused_and_a_whole_pair_is_text(dept):
    api = dept.api("supervisor")
    form = encode_multipart(BOUNDARY, {"kind": "HALF"}).replace(b"HALF", b"\xed\xa0\xbd")
    reply = api.generic("POST", "/api/v1/imports/", form, MULTIPART_CONTENT)
    assert (reply.status_code, "surrogate" in reply.data["fields"]["kind"][0]) == (400, True)
    reply = api.post("/api/v1/offenders/", r'{"surname": "\ud842\udfb7"}', content_type=JSON)
    assert reply.data["surname"] == "\U00020bb7"
