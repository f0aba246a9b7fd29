import csv
import json
from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from analytics.core.rows import take
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study, write_study
from mugshots.models import Photo
from retrieval import measuring
from retrieval.particulars import Particulars
from studies.operations import load_study
from tests.support.drivers import portrait
from witnesses.queries.filler_search import Brief, FillerSearch
from witnesses.queries.nearest_photos import nearest_photo


def folder_of(path, *, coded):
    study = simulate(photos=36, seed=2, train=0, test=10).study
    write_study(study if coded else replace(study, codings=take(study.codings, slice(0))), path)
    (path / "photos").mkdir(exist_ok=True)
    for seed, name in enumerate(study.photo_names):
        (path / "photos" / f"{name}.jpg").write_bytes(portrait(seed).original)
    return path


def suggested(folder, *options):
    out, report = folder.parent / "lineups.csv", StringIO()
    call_command("evaluate", folder, "--json", "--lineups", out, *options, stdout=report)
    assert out.read_text().startswith("search,suspect,filler\n")
    found = {}
    for row in csv.DictReader(out.read_text().splitlines()):
        found.setdefault((row["search"], row["suspect"]), []).append(row["filler"])
    assert json.loads(report.getvalue())["lineups"] == {"searches": 10, "built": len(found)}
    return found


@pytest.mark.parametrize("coded", [True, False])
def test_evaluate_writes_the_fillers_that_the_live_builder_suggests(db, tmp_path, coded):
    folder = folder_of(tmp_path / "study", coded=coded)
    if not coded:
        # The department below has the photo model off.
        (folder / "phrases.csv").unlink()
    written, study = suggested(folder), read_study(folder)
    department = load_study(study, slug="study", at=timezone.now())
    measuring.catch_up(department, seconds=9)
    photos = {each.booking.booking_number: each for each in Photo.objects.select_related("booking")}
    names, live = {each.id: name for name, each in photos.items()}, {}
    for row, search_name in enumerate(study.test_names):
        suspect = study.photo_names[study.test.target[row]]
        answers = zip(study.scales, study.test.answers[row].tolist(), strict=True)
        brief = Brief(
            department,
            nearest_photo(department, photos[suspect].booking.offender_id),
            description={scale.key: level for scale, level in answers if level},
            particulars=Particulars.of(study.test.said[row]),
        )
        chosen = (search := FillerSearch(brief)).suggested(5)
        found = search.assess(chosen)
        covers_will_do = set(found.reasons) <= {flag.sentence for flag in found.flags}
        if len(chosen) == 5 and covers_will_do:
            live[search_name, suspect] = [names[each.photo] for each in chosen]
    assert written == live and len(live) > 0 and (len(live) < 10 or not coded)


def test_lineups_of_uncoded_pictures_use_the_photo_model_unasked(tmp_path, sighted_model):
    found = suggested(folder := folder_of(tmp_path / "study", coded=False))
    assert found == suggested(folder, "--photos")
    (folder / "phrases.csv").unlink()
    assert found != suggested(folder)
    assert found and all(len({suspect, *fillers}) == 6 for (_, suspect), fillers in found.items())


def test_a_file_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    write_study(simulate(photos=10, seed=1, train=0, test=2).study, tmp_path / "study")
    with pytest.raises(CommandError, match="cannot be written"):
        call_command("evaluate", tmp_path / "study", "--lineups", tmp_path / "no" / "such.csv")
