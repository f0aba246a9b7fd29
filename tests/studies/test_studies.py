from dataclasses import astuple, replace

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.acts import Act
from accounts.models import Department
from analytics.core.simulator import simulate
from analytics.core.studies.folder import write_study
from ledger.models import Envelope
from ledger.refusals import Conflict
from mugshots.events.records import OffenderDetails
from mugshots.models import Coding, Photo
from mugshots.operations import offenders
from mugshots.queries import current_catalogue
from retrieval.core.records import Codings
from studies.operations import load_study, run_searches
from tests.support.drivers import picture
from tests.support.scripted import evidence_of


@pytest.fixture
def study():
    return simulate(photos=20, seed=1, train=5, test=5).study


def load(study, slug="study"):
    return load_study(study, slug=slug, at=timezone.now())


def test_loading_again_adds_only_new_codings(db, study):
    load(study)
    events = Envelope.objects.count()
    load(study)
    assert Envelope.objects.count() == events
    load(simulate(photos=20, seed=1, second_codings=0.5).study)
    assert (Photo.objects.count(), Coding.objects.count()) == (20, 30)


def test_a_study_never_mixes_with_a_real_gallery_or_another_study(dept, study):
    dept.book()
    with pytest.raises(Conflict, match="department of its own"):
        load(study, dept.slug)
    load(study)
    with pytest.raises(Conflict, match="another coding"):
        load(simulate(photos=20, seed=2).study)
    with pytest.raises(Conflict, match="load_study first"):
        run_searches(dept.system, study, split="test")


def test_a_study_stays_out_of_a_department_whose_roster_has_no_photos_yet(dept, study):
    offenders.register_offender(dept.system, details=OffenderDetails(surname="Real"))
    with pytest.raises(Conflict, match="department of its own"):
        load(study, dept.slug)


def test_an_empty_department_takes_the_studys_catalogue(dept, study):
    load(study, dept.slug)
    assert current_catalogue(dept.department.id).in_use == [scale.key for scale in study.scales]


def test_only_training_searches_are_evidence_and_each_only_once(db, study):
    department = load(study)
    for split in ("test", "train", "train"):
        run_searches(Act.by_system(department), study, split=split)
    evidence = evidence_of(department)
    assert (evidence.searches.answers == study.train.answers).all()
    assert (evidence.searches.target == study.train.target).all()
    assert evidence.searches.asked_blind.all()
    assert (evidence.codings.values == study.codings.values).all()


def test_evidence_keeps_the_order_in_which_the_studys_codings_were_made(db):
    study = simulate(photos=20, seed=1, second_codings=0.5).study
    order = [*range(20), *range(29, 19, -1)]
    made = Codings(*(column[order] for column in astuple(study.codings)))
    found = evidence_of(load(replace(study, codings=made))).codings
    assert (found.photo == made.photo).all() and (found.values == made.values).all()


@pytest.mark.parametrize("damage", ["value", "photo", "file"])
def test_a_malformed_folder_is_named_and_leaves_no_department(db, study, tmp_path, damage):
    folder = tmp_path / "study"
    write_study(study, folder)
    (folder / "photos").mkdir()
    (folder / "photos/p0001.jpg").write_bytes(picture()[: 100 if damage == "photo" else None])
    codings = folder / "codings.csv"
    if damage == "value":
        codings.write_text(codings.read_text().replace(",3,", ",9,", 1))
    if damage == "file":
        codings.unlink()
    with pytest.raises(CommandError, match=r"p0001\.jpg" if damage == "photo" else r"codings\.csv"):
        call_command("load_study", folder, "--department", "study")
    assert not Department.objects.exists()
