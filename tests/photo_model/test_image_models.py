"""With the `photos` extra and real weights."""

import json
import os
from functools import cache
from importlib import import_module
from io import BytesIO

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from analytics.core.simulator import simulate
from analytics.core.studies.folder import write_study
from demo.portraits import draw_portrait
from hosting.local import processes
from messaging import broker
from mugshots.predictions.models import PhotoWork
from photo_model import extra
from photo_model.encoder import Encoder
from tests.photo_model import tiny_models
from tests.support.installation import wait_for
from tests.support.photo_departments import PhotoDepartment
from tests.support.pixels import banded

SMALL = "facebook/dinov2-small"
# The first numbers of the mean patch token of `tiny_models.pattern()`, in 32-bit floats, as
# Transformers 5.27 computes them on PyTorch 2.13.
REFERENCE = {
    "siglip": [-0.92, -0.74, 1.19, 0.69, 0.12, -1.19, 0.53, 0.92],
    "dinov2": [0.0, -0.81, -0.08, -0.13, 0.11, -0.98, -0.39, 0.85],
    SMALL: [-1.75, 0.17, -0.08, -1.93, -1.04, -0.01, 0.49, -0.39],
}


@pytest.fixture
def photos_extra():
    if not extra.installed():
        (pytest.fail if os.environ.get("MUGBOOK_REQUIRE_PHOTOS") else pytest.skip)(
            "the `photos` extra is not installed"
        )


@pytest.fixture
def tiny(photos_extra, tmp_path):
    save_file = import_module("safetensors.numpy").save_file
    return {
        name: tiny_models.save(name, tmp_path / name, save_file) for name in tiny_models.CONFIGS
    }


def file_of(picture):
    file = BytesIO()
    picture.save(file, "PNG")
    return file


@pytest.mark.parametrize("model", REFERENCE)
def test_the_graph_computes_what_the_published_model_does(tiny, model):
    embedding = Encoder(tiny.get(model, model), threads=1).embed(
        file_of(Image.fromarray(tiny_models.pattern()))
    )
    assert embedding[:8] == pytest.approx(REFERENCE[model], abs=0.3 if model == SMALL else 0.05)


def test_the_version_follows_the_weights_and_not_their_folder(tiny, tmp_path):
    both = Encoder(f"{tiny['siglip']}, {tiny['dinov2']}", threads=1)
    moved = (tmp_path / "siglip").rename(tmp_path / "elsewhere")
    assert Encoder(f"{moved},{tiny['dinov2']}", threads=1).version == both.version
    assert Encoder(str(moved), threads=1).version != both.version
    assert both.embed(BytesIO(banded([1, 2]))).shape == (3 * tiny_models.WIDTH,)


@pytest.mark.parametrize(
    ("config", "cause"),
    [(None, "config.json"), ('{"model_type": "bert"}', "bert model"), ("{", "Expecting")],
)
def test_a_model_that_cannot_be_loaded_is_named_with_the_cause(
    photos_extra, tmp_path, config, cause
):
    if config:
        (tmp_path / "config.json").write_text(config)
    with pytest.raises(extra.Unavailable, match=f"{tmp_path} could not.*{cause}.*MUGBOOK_PHOTO"):
        Encoder(str(tmp_path), threads=1)


@cache
def simulation():
    return simulate(photos=90, seed=0, train=0, test=90)


def face(row):
    keys = [scale.key for scale in simulation().study.scales]
    return dict(zip(keys, simulation().faces[row].tolist(), strict=True))


@cache
def portrait(row):
    file = BytesIO()
    draw_portrait(face(row), female=bool(simulation().female[row]), seed=row).save(file, "JPEG")
    return file.getvalue()


def blank(row):
    return banded([])


@pytest.fixture
def study(tmp_path):
    """Writes a study of ninety people, of whom the last twenty are uncoded."""

    def write(draw=portrait):
        write_study(simulation().study, folder := tmp_path / "study")
        lines = (folder / "codings.csv").read_text().splitlines(keepends=True)
        (folder / "codings.csv").write_text("".join(lines[:71]))
        (folder / "photos").mkdir()
        for row, name in enumerate(simulation().study.photo_names):
            (folder / f"photos/{name}.jpg").write_bytes(draw(row))
        return folder

    return write


def test_evaluate_finds_uncoded_portraits_with_the_real_model(
    photos_extra, study, settings, capsys
):
    settings.PHOTO_MODEL, settings.PHOTO_THREADS = SMALL, 1
    call_command("evaluate", study(), "--photos", "--json")
    result = json.loads(capsys.readouterr().out)
    assert (result["searches"], result["photo_model"]["searches"]) == (70, 90)
    assert result["rankers"]["learned_with_photos"]["mean_rank"] < 15
    # Chance is 45.5, and a photo that cannot be ranked would count as 80.5.
    assert result["photo_model"]["uncoded_targets"]["mean_rank"] < 35
    assert result["photo_model"]["agreement"]["hair_length"]["earned"] > 0


def test_evaluate_names_a_damaged_photo(tiny, study, settings):
    settings.PHOTO_MODEL, folder = tiny["siglip"], study(blank)
    (folder / "photos/p0003.jpg").write_bytes(b"not a photo")
    with pytest.raises(CommandError, match=r"photos/p0003\.jpg is not a whole image"):
        call_command("evaluate", folder, "--photos")


def test_without_the_extra_the_message_says_what_to_install(study, settings, monkeypatch, capsys):
    monkeypatch.setattr(extra, "PACKAGES", ("a_package_that_is_not_installed",))
    settings.PHOTO_MODEL, folder = "one that no test has loaded", study(blank)
    with pytest.raises(CommandError, match=r"needs the `photos` extra.*\[photos\]"):
        call_command("evaluate", folder, "--photos")
    call_command("evaluate", folder)
    assert "20 more searches have an uncoded target" in capsys.readouterr().out


def test_a_witness_finds_an_uploaded_photo_that_nobody_has_coded(
    photos_extra, start_processes, monkeypatch
):
    monkeypatch.setenv("MUGBOOK_PHOTO_MODEL", SMALL)
    monkeypatch.setenv("MUGBOOK_PHOTO_THREADS", "1")
    photo_dept = PhotoDepartment(scales=simulation().study.scales, page_size=4)
    codings = simulation().study.codings.values
    photo_dept.enrol_pictures([(portrait(row), codings[row]) for row in range(70)])
    photo = photo_dept.upload(portrait(70))
    with start_processes(processes.photo_worker()):
        broker.send("photos.start_due_work")
        wait_for(PhotoWork.objects.filter(heard_at__isnull=False).exists, seconds=300)
    work = PhotoWork.objects.get()
    assert (work.problem, work.progress["predicted"]) == ("", 71)

    viewer = photo_dept.start_session().view({key: round(value) for key, value in face(70).items()})
    (place,) = (showing.place for showing in viewer.on_page if showing.photo == photo.id)
    viewer.finish(picked=place)
    assert not photo.codings.exists()
    assert viewer.session.searches.get().ranked["predictions"] == "photos-1"
