"""Profiles and tattoos stay with their booking, and out of the gallery."""

from io import BytesIO, StringIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from ledger import replay
from ledger.refusals import Conflict
from mugshots import storage
from mugshots.core.photo_kinds import PhotoKind
from mugshots.events.photos import PhotoAdded
from mugshots.images import read_image
from mugshots.importing.photo_labels import alphabet, kind_of
from mugshots.importing.staging import Folder
from mugshots.models import Booking, Coverage, DepthTally, Duplicate, Photo, Tombstone
from mugshots.operations import photos
from mugshots.operations.imports import photos as importing
from mugshots.operations.imports.exported_events import import_events
from mugshots.operations.imports.runs import Run
from orders.operations import expungement, sealing
from retrieval.queries import searchable, showable
from tests.mugshots.test_exports import exported
from tests.mugshots.test_photo_matching import REPORTED, pictures
from tests.support.drivers import DepartmentDriver, look, picture
from tests.support.importing import Importer
from witnesses.models import Suspect
from witnesses.queries.nearest_photos import photo_of

pytest_plugins = ["tests.support.importing"]

NAMES = {
    "face": (
        *("412.jpg", "412_F.jpg", "front/412.jpg", "Riverside/412.jpg", "East Side Jail/412.jpg"),
        *("front and side/412.jpg", "profiles/front/412.jpg", "Sides_Mark_L_412.jpg"),
        *("412 SIDES, Mark.jpg", "412/1.jpg", "R0012345.jpg", "x9l2k7rQ.jpg"),
    ),
    "profile": (
        *("412_L.jpg", "412-r.JPG", "412_R_2.jpg", "L_412.jpg", "412.side.jpg", "side/412.jpg"),
        *("412 left profile.png", "412_RightProfile.jpg", "Side Views/2024/412.jpg", "R/412.jpg"),
        *(
            "412/left.jpg",
            "Sides_Mark_412_L.jpg",
            "412_LP.jpg",
            "412L.jpg",
            "county_profiles/412.jpg",
        ),
    ),
    "mark": ("412_tattoo_left_arm.jpg", "tattoos/front/412.jpg", "SMT/412_1.jpg", "412 scar2.jpg"),
    "other": ("412_back.jpg", "fingerprints/412.jpg"),
}


def labels(dept):
    held = Photo.with_sealed.filter(department=dept.department)
    return sorted(held.values_list("booking__booking_number", "kind"))


@pytest.mark.parametrize(("name", "kind"), [(n, k) for k, some in NAMES.items() for n in some])
def test_a_files_name_and_folders_say_what_it_shows(name, kind):
    assert kind_of(name, number="412", person="Sides Mark Lee") == kind


def test_a_letter_of_the_booking_number_or_of_an_index_is_not_a_side():
    assert kind_of("24-R-412.jpg", number="24-R-412") == "face"
    assert kind_of("L/412.jpg", indexes=alphabet(["K/411.jpg", "L/412.jpg"])) == "face"
    assert kind_of("L/412.jpg", indexes=alphabet(["F/412.jpg", "L/412.jpg"])) == "profile"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (["side-views-a.csv", "side-views-a.zip"], "photos: 2 added, 2 kept out of searches"),
        (["nist-profile-a.an2"], "photos: 1 added, 2 kept out of searches"),
    ],
)
def test_the_summary_counts_faces_alone_as_added(dept, files, said):
    table, *archive = (REPORTED / name for name in files)
    out, options = StringIO(), [f"--photos={each}" for each in archive]
    call_command("import_roster", table, *options, department=dept.slug, stdout=out)
    assert said in out.getvalue()
    assert Photo.objects.filter(kind="profile").count() == 2
    assert set(searchable(dept.department)) == set(Photo.objects.filter(kind="face"))


def test_a_rosters_columns_say_what_each_photo_shows(dept, load):
    text = "Booking,Photo,View,Side photo,Tattoo photo\n1,a.jpg,Front,b.jpg,c.jpg\n1,d.jpg,Left,,\n"
    counts = load(text + "2,e_R.jpg,,,", pictures("a.jpg", "b.jpg", "c.jpg", "d.jpg", "e_R.jpg"))
    assert counts == {"created": 2, "photos_added": 1, "photos_other": 4}
    assert [kind for _, kind in labels(dept)] == ["face", "mark", *["profile"] * 3]


def test_a_whole_folder_of_side_views_is_labelled(dept, load, tmp_path):
    load("Booking\n1\n")
    (tmp_path / "side").mkdir()
    (tmp_path / "side/1.jpg").write_bytes(picture())
    call_command("import_roster", photos=tmp_path / "side", department=dept.slug)
    assert labels(dept) == [("1", "profile")]


def test_only_a_face_is_searched_coded_shown_or_compared(dept, load):
    files = pictures("1.jpg", "1_L.jpg") | {"2_tattoo.jpg": picture(0), "3_L.jpg": picture(1)}
    load("Booking\n1\n2\n3\n", files | {"4.jpg": b""})
    load("Booking\n4\n", {"4.jpg": picture(1)})
    faces = set(Photo.objects.filter(kind="face").values_list("id", flat=True))
    assert len(faces) == 2
    assert set(showable(dept.department, Photo.objects.values_list("id", flat=True))) == faces
    assert set(Coverage.objects.filter(codable=True).values_list("photo", flat=True)) == faces
    assert DepthTally.objects.get().photos == 2
    assert not Duplicate.objects.exists()
    case, first = dept.log_case(), Photo.objects.get(booking__booking_number="1", kind="face")
    assert photo_of(Suspect.objects.get(id=dept.suspect(case, first))).photo == first.id
    with pytest.raises(Conflict, match="no photo"):
        dept.suspect(case, Photo.objects.get(kind="mark"))
    assert replay.differences() == {}


def test_other_pictures_are_sealed_and_expunged_like_any_photo(dept, load):
    load("Booking\n1\n", pictures("1_L.jpg", "1_scar.jpg"))
    booking, files = Booking.objects.get().id, [f for p in Photo.objects.all() for f in p.files]
    sealing.seal(dept.system, subject=booking, reference="S")
    assert (Photo.objects.count(), Photo.with_sealed.count()) == (0, 2)
    expungement.expunge(dept.system, subject=booking, reference="E")
    assert Tombstone.objects.count() == 4
    for file in files:
        with pytest.raises(FileNotFoundError):
            storage.read(dept.department.id, file)


def test_labels_survive_both_forms_of_export(dept, load, tmp_path):
    load("Booking\n1\n", pictures("1.jpg", "1_L.jpg", "1_scar.jpg", "1_2.jpg"))
    photos.relabel_photo(dept.system, photo=Photo.objects.filter(kind="face")[0].id, kind="other")
    by_table, by_events = Importer(DepartmentDriver(), tmp_path), DepartmentDriver()
    by_table(exported(dept, "bookings"), exported(dept, "photos"))
    paths = [load.saved(name, exported(dept, name)) for name in ("events", "photos")]
    import_events(Run(by_events.system, Folder.of(by_events.department.id, uuid4())), *paths)
    expected = [("1", kind) for kind in sorted(PhotoKind)]
    assert labels(by_table.dept) == labels(by_events) == expected


def test_an_import_labels_a_photo_that_had_none_but_never_undoes_a_correction(
    dept, load, monkeypatch
):
    def unlabelled(task):
        return PhotoAdded(**added(task).model_dump(exclude={"kind"}))

    files, added = pictures("side/1.jpg"), importing._added
    with monkeypatch.context() as patch:
        patch.setattr(importing, "_added", unlabelled)
        load("Booking\n1\n", files)
    assert labels(dept) == [("1", "face")]
    assert (load(None, files), labels(dept)) == ({"photos_other": 1}, [("1", "profile")])
    photos.relabel_photo(dept.system, photo=Photo.objects.get().id, kind=PhotoKind.FACE)
    assert (load(None, files), labels(dept)) == ({"photos_unchanged": 1}, [("1", "face")])


def test_the_api_labels_on_upload_and_relabels(dept):
    api, face = dept.api("supervisor"), dept.book(look(1, 2))

    def upload(seed, name, **fields):
        fields |= {"booking": face.booking_id, "file": SimpleUploadedFile(name, picture(seed))}
        return api.post("/api/v1/photos/", fields, format="multipart").data["kind"]

    assert [upload(1, "a.jpg"), upload(2, "a_L.jpg"), upload(3, "a.jpg", kind="mark")] == [
        *("face", "profile", "mark")
    ]
    address = f"/api/v1/photos/{face.id}/"
    assert api.patch(address, {"kind": "profile"}).data["kind"] == "profile"
    assert api.patch(address, {"taken_on": "2020-01-01"}).data["kind"] == "profile"
    assert not showable(dept.department, [face.id])
    assert len(api.get("/api/v1/photos/?kind=profile").data["results"]) == 2
    assert api.patch(address, {"kind": "face", "expected_version": 1}).status_code == 409
    assert api.patch(address, {"kind": "nose"}).status_code == 400
    assert dept.api("coder").patch(address, {"kind": "face"}).status_code == 403
    api.patch(address, {"kind": "face"})
    assert showable(dept.department, [face.id])
    assert replay.differences() == {}


def test_the_admin_labels_on_upload_and_relabels(dept):
    browser, booking = dept.browser("supervisor"), dept.book().booking_id
    file = SimpleUploadedFile("a.jpg", picture(1))
    browser.post("/admin/mugshots/photo/add/", {"booking": booking, "file": file, "kind": "mark"})
    photo = Photo.objects.get(kind="mark")
    assert "Scar, mark or tattoo" in browser.get(f"/admin/mugshots/booking/{booking}/change/").text
    assert str(photo) not in browser.get("/admin/mugshots/photo/?coded=no").text
    browser.post(f"/admin/mugshots/photo/{photo.id}/change/", {"taken_on": "2020-01-01"})
    assert Photo.objects.get(id=photo.id).kind == "mark"
    browser.post(f"/admin/mugshots/photo/{photo.id}/change/", {"kind": "face"})
    assert photo in searchable(dept.department)
    history = browser.get(f"/admin/mugshots/photo/{photo.id}/history/").text
    assert "relabelled from “Scar, mark or tattoo” to “Face, from the front”" in history


def test_a_photo_that_becomes_a_face_is_checked_for_duplicates(dept):
    image = read_image(BytesIO(picture()))
    photos.add_photo(dept.system, booking=dept.book().booking_id, image=image)
    there = dept.book().booking_id
    twin = photos.add_photo(dept.system, booking=there, image=image, kind=PhotoKind.PROFILE)
    assert not Duplicate.objects.exists()
    photos.relabel_photo(dept.system, photo=twin, kind=PhotoKind.FACE)
    assert Duplicate.objects.get().why == "photo"
