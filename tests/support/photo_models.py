"""Fixtures for the photo model, which keep a test away from the machine's own caches."""

from io import BytesIO

import pytest
from huggingface_hub import constants
from PIL import Image

from photo_model import encoder
from tests.photo_model import tiny_models

GREEN = (0, 255, 0)


def plain(colour):
    """A picture of one colour. To the sighted model any grey is a face, and green is none."""
    file = BytesIO()
    Image.new("RGB", (40, 50), colour).save(file, "PNG")
    return file.getvalue()


@pytest.fixture
def no_kept_phrases(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    yield
    encoder.unload()


@pytest.fixture
def sighted_model(no_kept_phrases, tmp_path, settings):
    """The server is set to use the tiny model that sees how light a picture is."""
    settings.PHOTO_MODEL = tiny_models.save(tmp_path / "sighted", tiny_models.sighted_weights())
    settings.PHOTO_THREADS = 1
    return tmp_path / "sighted"
