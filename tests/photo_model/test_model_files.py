"""Switching on: the download, a closed network, a full disk, and settings that have aged."""

import os
import shutil
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from django.utils import timezone
from huggingface_hub import constants

from mugshots.predictions.status import photo_model_status
from photo_model import encoder, model_files, tasks, work
from tests.support.photo_departments import PhotoDepartment
from tests.support.photo_models import plain


@pytest.fixture
def hub(sighted_model, settings, tmp_path, monkeypatch):
    """A stand-in for Hugging Face on loopback, which has the default model while it is `open`."""

    class Files(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests += 1
            content = (sighted_model / self.path.rpartition("/")[2]).read_bytes()
            self.send_response(200 if server.open else 403)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content) * server.open))
            self.end_headers()
            return content * server.open

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Files) as server:
        server.open, server.requests = True, 0
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(model_files, "folder_to_fill", lambda: tmp_path / "photo-model")
        settings.PHOTO_MODEL = ""
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def photo_dept(db):
    photo_dept = PhotoDepartment()
    photo_dept.upload(plain("grey"))
    return photo_dept


def status(photo_dept):
    return photo_model_status(photo_dept.department, at=timezone.now())


def after_a_turn(photo_dept):
    tasks.start_due_work()
    return status(photo_dept)


def test_switching_on_downloads_once_and_reports_the_bytes(
    hub, photo_dept, sighted_model, monkeypatch
):
    report, seen = work.report_download, []

    def watched(*arguments):
        report(*arguments)
        seen.append(status(photo_dept))

    monkeypatch.setattr(work, "report_download", watched)
    assert status(photo_dept).stage == "starting"
    assert after_a_turn(photo_dept).stage == "ready"
    sizes = [(sighted_model / name).stat().st_size for name in model_files.FILES[1:]]
    assert {(each.stage, each.total) for each in seen} == {("downloading", sum(sizes))}
    assert seen[0].done <= sizes[0] < seen[-1].done == sum(sizes)
    encoder.unload()
    hub.requests = 0
    assert after_a_turn(photo_dept).stage == "ready" and not hub.requests


def test_nothing_is_downloaded_until_a_department_switches_on(hub, dept):
    assert after_a_turn(dept).stage == "off" and not hub.requests


def test_a_closed_network_is_told_which_folder_to_fill(hub, photo_dept, sighted_model):
    hub.open, folder = False, model_files.folder_to_fill()
    found = after_a_turn(photo_dept)
    assert found.stage == "problem" and "Searches go on" in found.words
    assert all(str(part) in found.words for part in (folder, *model_files.FILES))
    shutil.copytree(sighted_model, folder, ignore=shutil.ignore_patterns("tokenizer.json"))
    assert "lacks tokenizer.json" in after_a_turn(photo_dept).words
    shutil.copy(sighted_model / "tokenizer.json", folder)
    assert after_a_turn(photo_dept).stage == "ready"


def test_a_download_that_would_fill_the_disk_is_not_begun(hub, photo_dept, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8))
        assert f"{tmp_path / 'hub'} is too full" in after_a_turn(photo_dept).words
    assert not list(tmp_path.glob("hub/**/model.safetensors"))
    (blobs,) = tmp_path.glob("hub/*/blobs")
    (abandoned := blobs / "killed.incomplete").touch()
    os.utime(abandoned, (0, 0))
    assert after_a_turn(photo_dept).stage == "ready" and not abandoned.exists()


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("google/siglip-base-patch16-224,facebook/dinov2-small", "now uses one. Unset MUGBOOK_"),
        ("/no/such/folder", "/no/such/folder, does not exist"),
    ],
)
def test_a_setting_that_cannot_work_is_explained(hub, photo_dept, settings, setting, words):
    settings.PHOTO_MODEL = setting
    assert words in after_a_turn(photo_dept).words and not hub.requests


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("config.json", '{"model_type": "dinov2"}', "not that of a SigLIP model"),
        ("config.json", "{", "not that of a SigLIP model"),
        ("model.safetensors", "cut short", "Replace its files"),
        ("tokenizer.json", "{", "Replace its files"),
    ],
)
def test_a_wrong_or_damaged_file_is_explained(photo_dept, sighted_model, name, content, words):
    (sighted_model / name).write_text(content)
    found = after_a_turn(photo_dept)
    assert words in found.words and str(sighted_model) in found.words
