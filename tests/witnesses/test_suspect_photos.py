"""A suspect who was never booked is one person, whatever is done to their photo."""

from io import BytesIO

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw

from ledger.refusals import Conflict
from mugshots import storage
from mugshots.events.photos import Framing
from mugshots.images import read_image
from mugshots.operations import photos
from orders.operations.expungement import expunge
from tests.support.addresses import body
from tests.support.drivers import look, portrait
from tests.support.scenarios import DESCRIBED, files_of, text_of
from witnesses.models import Suspect
from witnesses.operations import suspect_photos, suspects
from witnesses.operations.overrides import NeedsOverride

SKIN = (200, 140, 110)


def snapshot(size, head):
    """A head against a plain wall."""
    picture, file = Image.new("RGB", size, "#c9ced4"), BytesIO()
    ImageDraw.Draw(picture).ellipse(head, fill=SKIN)
    picture.save(file, "PNG")
    return file.getvalue()


def upload(content):
    return SimpleUploadedFile("photo.png", content)


def share_of_skin(jpeg):
    pixels = np.asarray(Image.open(BytesIO(jpeg)), dtype=int)
    return (np.abs(pixels - SKIN).max(axis=2) < 20).mean()


def shown_once(scenario):
    """A suspect, and a lineup of them that the witness has seen."""
    dept = scenario.dept
    for _ in range(4):
        dept.book(DESCRIBED | look(4, 2, 4, 1, 1, 1), sex="M")
    suspect = dept.suspect(scenario.id, sex="M")
    return suspect, dept.present(scenario.lineup(suspect).id).acknowledge().finish(picked=1)


@pytest.mark.parametrize(
    ("size", "head"),
    [
        ((400, 150), (10, 20, 90, 130)),
        ((400, 150), (300, 20, 380, 130)),
        ((100, 400), (15, 10, 85, 100)),
    ],
)
def test_an_off_centre_upload_is_framed_on_the_person(dept, size, head):
    api, named = dept.api("investigator"), {"grounds": "Video", "name": "Una Booked"}
    data = named | {"case": dept.log_case(), "file": upload(snapshot(size, head))}
    suspect = api.post("/api/v1/suspects/", data, format="multipart").data["id"]
    assert share_of_skin(api.get(f"/api/v1/suspects/{suspect}/image/").content) > 0.35


def test_the_photo_can_be_cropped_and_replaced_by_api_and_keeps_every_file(dept):
    api, suspect = dept.api("investigator"), dept.suspect(dept.log_case())
    address, first = f"/api/v1/suspects/{suspect}", Suspect.objects.get().files
    api.post(f"{address}/rate/", {"looks": look(3)})
    assert api.post(f"{address}/reframe/", {"zoom": 2}).data["looks"] == look(3)
    new = {"file": upload(snapshot((80, 100), (10, 10, 70, 90))), "reason": "Clearer"}
    replaced = api.post(f"{address}/replace/", new, format="multipart").data
    assert (replaced["looks"], replaced["framing"]) == ({}, None)
    assert share_of_skin(api.get(f"{address}/image/").content) > 0.35
    files = Suspect.objects.get().files
    assert len(files) == 5
    assert set(first) < set(files)


@pytest.mark.parametrize(("name", "seed"), [("BOOKED, Úna", 2), ("Someone Else", 1)])
def test_naming_them_again_by_name_or_by_photo_is_refused_with_the_remedy(dept, name, seed):
    case = dept.log_case()
    suspect = dept.suspect(case, image=portrait(1))
    again = {"grounds": "Video", "name": name, "file": upload(portrait(seed).original)}
    page = body(dept.browser("investigator").post(f"/cases/{case}/suspects/new/", again))
    assert "Una Booked is already a suspect" in page
    assert f"/suspects/{suspect}/crop/" in page
    assert f"/suspects/{suspect}/replace/" in page
    assert Suspect.objects.count() == 1


@pytest.mark.parametrize("change", ["crop", "replace", "clear and name again"])
def test_rule_14_holds_across_a_suspects_photos(scenario, change):
    (suspect, first), dept, act = shown_once(scenario), scenario.dept, scenario.act
    seen = first.session.showings.get(photo=suspect).sha256
    if change == "crop":
        suspect_photos.reframe_photo(act, suspect=suspect, framing=Framing(zoom=1.05))
    elif change == "replace":
        suspect_photos.replace_photo(act, suspect=suspect, image=portrait(500), reason="Clearer")
    else:
        suspects.clear_suspect(act, suspect=suspect, reason="Wrong photo")
        suspect = dept.suspect(scenario.id, sex="M")
    lineup = scenario.lineup(suspect)
    assert lineup.members[0].sha256 != seen
    with pytest.raises(NeedsOverride, match="already been shown the suspect"):
        dept.present(lineup.id)
    assert f"photos/{seen}.jpg" in files_of(scenario.pack())


def test_a_lineup_is_not_presented_with_a_photo_since_changed_nor_changed_under_way(scenario):
    dept = scenario.dept
    suspect = dept.suspect(scenario.id, sex="M")
    draft = scenario.lineup(suspect)
    suspect_photos.reframe_photo(scenario.act, suspect=suspect, framing=Framing(zoom=1.05))
    with pytest.raises(Conflict, match="photo has changed"):
        dept.present(draft.id)
    dept.present(scenario.lineup(suspect).id)
    with pytest.raises(Conflict, match="under way"):
        suspect_photos.reframe_photo(scenario.act, suspect=suspect, framing=Framing())


def test_rule_19_an_expunged_photo_is_refused_as_a_suspects(dept):
    photo, case = dept.book(), dept.log_case()
    suspect = dept.suspect(case, name="Other")
    files = [storage.read(dept.department.id, each) for each in photo.files]
    expunge(dept.act("supervisor"), subject=photo.booking.offender_id, reference="E-1")
    for image in (read_image(BytesIO(each)) for each in files):
        with pytest.raises(Conflict, match="expunged"):
            dept.suspect(case, image=image)
        with pytest.raises(Conflict, match="expunged"):
            suspect_photos.replace_photo(
                dept.act("investigator"), suspect=suspect, image=image, reason="Clearer"
            )


def test_a_pack_holds_an_earlier_photo_that_was_shown_until_that_file_is_expunged(scenario):
    dept, first = scenario.dept, portrait(90)
    suspect = dept.suspect(scenario.id, image=first, sex="M")
    suspects.rate_suspect(scenario.act, suspect=suspect, looks=look(4, 2, 4, 3, 3, 3))
    viewer = dept.present(scenario.lineup(suspect).id)
    viewer.acknowledge()
    viewer.finish(picked=1)
    shown = f"photos/{Suspect.objects.get().shown_sha256}.jpg"
    suspect_photos.replace_photo(scenario.act, suspect=suspect, image=portrait(91), reason="Newer")
    assert shown in files_of(scenario.pack())

    booking = dept.book().booking
    photos.add_photo(dept.system, booking=booking.id, image=first)
    expunge(
        dept.act("supervisor"), subject=booking.offender_id, reference="E-1", despite_hold="Yes"
    )
    pack = scenario.pack()
    held = [name for name in files_of(pack) if name.startswith("photos/")]
    assert (len(held), shown in held) == (5, False)
    assert "Expunged" in text_of(pack.report)
