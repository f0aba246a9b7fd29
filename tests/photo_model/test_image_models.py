"""The encoder: what it computes, and what it keeps."""

from io import BytesIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from PIL import Image, ImageDraw

from analytics.core.simulator import simulate
from analytics.core.studies.folder import write_study
from demo.portraits import draw_portrait
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from photo_model.encoder import Encoder
from photo_model.model_files import DEFAULT_MODEL, Unavailable
from tests.photo_model import tiny_models
from tests.support.photo_models import plain

TEXT = "A pale face, not dark."
# The first numbers for `tiny_models.pattern()` and for TEXT in lower case, in 32-bit floats, as
# Transformers 5.17 computes them on PyTorch 2.13.
TINY_POOLED = [0.43, -0.93, 1.26, 0.29, 2.55, 0.93, 0.66, 0.18]
TINY_TEXT = [0.95, -1.09, 0.06, 0.24, -0.4, 2.9, 0.34, 0.17]
# For the real model, the largest numbers by their places.
REAL_POOLED = {215: 6.64, 242: 6.92, 308: -1.64, 345: 1.97, 630: 1.7, 752: 1.8}
REAL_TEXT = {4: 7.75, 100: 5.02, 305: 1.39, 434: -6.23, 626: 6.68, 653: -14.29}


@pytest.fixture
def tiny(no_kept_phrases, tmp_path):
    return tiny_models.save(tmp_path / "tiny", tiny_models.random_weights())


def file_of(picture):
    file = BytesIO()
    picture.save(file, "PNG")
    return file


def vectors(encoder):
    pooled = encoder.embed(file_of(Image.fromarray(tiny_models.pattern())))
    return pooled, encoder.embed_texts([TEXT])[0]


def test_both_towers_compute_what_transformers_does(tiny):
    pooled, text = vectors(Encoder(tiny, threads=1))
    assert pooled[:8] == pytest.approx(TINY_POOLED, abs=0.05)
    assert text[:8] == pytest.approx(TINY_TEXT, abs=0.05)


def test_the_real_model_agrees_with_transformers_and_tells_a_face_from_a_placeholder(
    no_kept_phrases,
):
    encoder = Encoder(DEFAULT_MODEL, threads=1)
    pooled, text = vectors(encoder)
    assert {at: pooled[at] for at in REAL_POOLED} == pytest.approx(REAL_POOLED, rel=0.1)
    assert {at: text[at] for at in REAL_TEXT} == pytest.approx(REAL_TEXT, rel=0.1)
    usual = {scale.key: scale.usual_level or 3 for scale in DEFAULT_CATALOGUE}
    placeholder = Image.new("RGB", (240, 300), "lightgrey")
    ImageDraw.Draw(placeholder).text((30, 110), "NO PHOTO\nAVAILABLE", "black", font_size=32)
    assert encoder.shows_face(encoder.embed(file_of(draw_portrait(usual, female=False, seed=0))))
    assert not encoder.shows_face(encoder.embed(file_of(placeholder)))


def test_the_version_follows_the_weights_and_not_their_folder(tiny, sighted_model, tmp_path):
    version = Encoder(tiny, threads=1).version
    moved = (tmp_path / "tiny").rename(tmp_path / "elsewhere")
    assert Encoder(str(moved), threads=1).version == version
    assert Encoder(str(sighted_model), threads=1).version != version


def test_only_a_new_phrase_needs_the_text_tower_even_after_a_restart(tiny, tmp_path):
    pale, dark = Encoder(tiny, threads=1).embed_texts(["pale", "dark"])
    restarted = Encoder(tiny, threads=1)
    (tmp_path / "tiny/tokenizer.json").write_text("{")
    assert np.array_equal(restarted.embed_texts(["Dark", "pale", "dark"]), [dark, pale, dark])
    with pytest.raises(Unavailable, match="could not be loaded"):
        restarted.embed_texts(["fair"])


def test_the_text_tower_is_loaded_once_for_a_run_of_new_phrases(tiny, tmp_path):
    encoder = Encoder(tiny, threads=1)
    pale = encoder.embed_texts(["pale"])
    (tmp_path / "tiny/tokenizer.json").write_text("{")
    assert not np.array_equal(encoder.embed_texts(["dark"]), pale)
    encoder.unload_text_tower()
    with pytest.raises(Unavailable, match="could not be loaded"):
        encoder.embed_texts(["fair"])


def test_a_phrase_that_cannot_be_kept_is_still_read(tiny, tmp_path):
    (tmp_path / "assets").write_text("A file, where a folder is needed.")
    assert Encoder(tiny, threads=1).embed_texts(["pale"]).shape == (1, tiny_models.WIDTH)


def test_a_phrase_longer_than_the_model_reads_is_cut_short(tiny):
    most = "pale " * (tiny_models.TOKENS - 1)
    whole, cut = Encoder(tiny, threads=1).embed_texts([most, f"{most} dark face"])
    assert np.array_equal(whole, cut)


def test_evaluate_names_a_damaged_photo(sighted_model, tmp_path):
    study = simulate(photos=60, seed=0, train=0, test=5).study
    write_study(study, folder := tmp_path / "study")
    (folder / "photos").mkdir()
    for name in study.photo_names:
        (folder / f"photos/{name}.jpg").write_bytes(plain("grey"))
    (folder / "photos/p0003.jpg").write_bytes(b"not a photo")
    with pytest.raises(CommandError, match=r"photos/p0003\.jpg is not a whole image"):
        call_command("evaluate", folder, "--photos")
