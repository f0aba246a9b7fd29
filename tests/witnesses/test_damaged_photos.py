"""A photo's file is missing or altered, at each moment at which it could be read."""

from io import BytesIO
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from ledger.refusals import Conflict
from messaging.broker import WorkerSilent
from mugshots import damage_notes, exports, file_checks, images, storage
from orders.operations.expungement import expunge
from orders.operations.sealing import seal
from tests.support.drivers import look, picture
from tests.support.scenarios import files_of, place_of, text_of
from witnesses.models import Lineup, Suspect, WitnessSession
from witnesses.operations import drills
from witnesses.operations.session_guards import as_witness
from witnesses.queries.damaged_photos import NOT_SERVED
from witnesses.queries.faces import faces_shown


def file_of(photo, copy="shown"):
    name = storage.name_of(photo.department_id, getattr(photo, f"{copy}_sha256"))
    return Path(default_storage.path(name))


def alter(photo, copy="shown"):
    """Puts another face in its place, and returns what was there."""
    before = file_of(photo, copy).read_bytes()
    file_of(photo, copy).write_bytes(picture(99))
    return before


def health(dept):
    """Without the second that it would wait for a ranking worker."""
    with patch("messaging.broker.call", side_effect=WorkerSilent):
        return dept.browser("administrator").get(reverse("dashboard-health")).text


@pytest.mark.parametrize("damage", [alter, lambda photo: file_of(photo).unlink()])
def test_staff_get_a_placeholder_and_health_names_the_file_until_it_is_put_back(dept, damage):
    photo = dept.book()
    good = file_of(photo).read_bytes()
    damage(photo)
    for reply in (
        dept.browser("everything").get(reverse("photo", args=[photo.id])),
        dept.api("everything").get(f"/api/v1/photos/{photo.id}/image/"),
    ):
        assert (reply.status_code, reply.content) == (200, images.placeholder())
    page, banner = health(dept), "Health</a> names it"
    assert all(text in page for text in (str(photo), photo.shown_sha256, "1 damaged", banner))
    file_of(photo).write_bytes(good)
    assert "No damage found" in health(dept)


def test_verification_finds_an_unread_original_and_a_suspects_photo_but_no_expunged_file(dept):
    photo, sealed, gone = dept.book(), dept.book(), dept.book()
    case = dept.log_case()
    dept.suspect(case)
    own = Suspect.objects.get(case=case)
    alter(photo, "original")
    for each in (sealed, gone, own):
        file_of(each).unlink()
    seal(dept.system, subject=sealed.booking_id, reference="1")
    assert len(file_checks.check_all()) == 4
    expunge(dept.system, subject=gone.booking.offender_id, reference="2")
    assert gone.shown_sha256 not in damage_notes.noted(dept.department.id)
    found = {(each.photo, each.problem) for each in file_checks.check_all()}
    assert found == {(photo.id, "altered"), (sealed.id, "missing"), (None, "missing")}
    page = health(dept)
    assert "3 damaged" in page
    assert not any(text in page for text in (str(sealed), sealed.shown_sha256, own.shown_sha256))


def test_an_export_of_photos_is_whole_and_says_what_it_left_out(dept):
    bad, good = dept.book(), dept.book()
    alter(bad, "original")
    _, chunks = exports.start(dept.act("everything"), "photos")
    with ZipFile(BytesIO(b"".join(chunks))) as archive:
        assert archive.namelist() == [f"{good.original_sha256}.jpg", exports.LEFT_OUT]
        assert bad.original_sha256 in archive.read(exports.LEFT_OUT).decode()


def test_a_viewing_passes_over_a_damaged_photo_and_does_not_record_it_as_shown(scenario):
    alter(scenario.culprit)
    viewer = scenario.viewing()
    assert {each.photo for each in viewer.on_page} == {
        photo.id for photo in (*scenario.fitting, scenario.unlike)
    }
    assert viewer.answer().session.stage == "confidence"


def test_a_viewing_waits_while_the_storage_has_failed(scenario):
    kept = {photo: alter(photo) for photo in scenario.fitting}
    viewer = scenario.dept.start_session(scenario.witness)
    with pytest.raises(Conflict, match="cannot be shown now"):
        viewer.view()
    for photo, content in kept.items():
        file_of(photo).write_bytes(content)
    assert len(viewer.view().on_page) == 9


def test_a_photo_damaged_on_an_open_page_cannot_be_picked_and_the_record_says_so(scenario):
    viewer, lost = scenario.viewing(), scenario.fitting[0]
    place = place_of(viewer, scenario.culprit)
    image, good = viewer.step.photos[place - 1].image, alter(scenario.culprit)
    page = viewer.browser().get(reverse("witness-image", args=[viewer.id, image]))
    file_of(scenario.culprit).write_bytes(good)
    api = viewer.api().get(f"/api/v1/witness/images/{image}/")
    assert page.content == api.content == images.placeholder()
    assert [each.place for each in viewer.step.photos if not each.available] == [place]
    with pytest.raises(Conflict, match="no longer available"):
        viewer.answer("picked", picked=place)
    showings = viewer.on_page
    viewer.finish()
    assert faces_shown(lost.department_id, showings)[place - 1].withheld == NOT_SERVED

    file_of(lost).unlink()
    pack = scenario.pack()
    text, files = text_of(pack.report), files_of(pack)
    assert text.count(f"was given a placeholder for photo {place} of page 1") == 1
    assert NOT_SERVED in text
    assert "File since lost or altered" in text
    assert sum(name.startswith("photos/") for name in files) == 7


def test_a_lineup_with_a_damaged_photo_does_not_start(scenario):
    lineup = scenario.lineup()
    alter(scenario.culprit)
    with pytest.raises(Conflict, match="suspect's photo could not be shown"):
        scenario.dept.present(lineup.id)
    assert scenario.dept.browser("investigator").get(lineup.get_absolute_url()).status_code == 200


@pytest.mark.parametrize("page_recorded", [False, True])
def test_a_lineup_is_void_if_a_photo_is_damaged_before_the_witness_has_it(scenario, page_recorded):
    lineup = scenario.lineup()
    viewer = scenario.dept.present(lineup.id)
    if page_recorded:
        image = viewer.acknowledge().step.photos[place_of(viewer, scenario.culprit) - 1].image
        alter(scenario.culprit)
        reply = viewer.api().get(f"/api/v1/witness/images/{image}/")
        assert reply.content == images.placeholder()
    else:
        alter(scenario.culprit)
        assert viewer.acknowledge().session.photos_seen == 0
    lineup = Lineup.objects.get(id=lineup.id)
    assert (lineup.outcome, viewer.step.kind) == ("void", "finished")
    assert "(the suspect) could not be shown" in lineup.void_reason


def test_a_drill_does_not_begin_with_a_damaged_target(dept):
    photo = dept.book(look(1))
    act = dept.act("everything")
    drill = act.find(WitnessSession, drills.start_drill(act, photo=photo.id))
    alter(photo)
    with pytest.raises(Conflict, match="no longer available"):
        drills.show_target(as_witness(act, drill))
