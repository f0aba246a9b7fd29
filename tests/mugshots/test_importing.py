import json
from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from ledger import replay
from ledger.refusals import Invalid
from messaging import broker
from mugshots.importing.rosters import Options
from mugshots.importing.staging import Folder
from mugshots.models import Booking, Coding, Duplicate, Import, Offender, Photo
from mugshots.operations import photos
from mugshots.operations.imports import jobs, rosters
from tests.support.addresses import body
from tests.support.drivers import look, picture
from tests.support.importing import ROSTERS, transaction, zipped

pytest_plugins = ["tests.support.importing"]

CLEAN = (ROSTERS / "clean.csv").read_bytes()
HEADER = "Booking,SID,Name,DOB,Booked,Hair\n"


def test_the_same_bookings_again_change_nothing_in_whatever_form(dept, load):
    assert load(CLEAN, {"00412.jpg": picture()}) == {"created": 5, "photos_added": 1}
    before = dept.position
    assert load(CLEAN, {"00412.jpg": picture()}) == {"unchanged": 5, "photos_unchanged": 1}
    assert load((ROSTERS / "typed-by-hand.xlsx").read_bytes()) == {"unchanged": 5}
    assert load(CLEAN.replace(b"\n00", b"\n")) == {"unchanged": 5}
    assert (dept.position, Offender.objects.count()) == (before, 4)
    assert replay.differences() == {}


def test_a_later_file_updates_and_neither_a_blank_nor_an_absence_removes(load):
    load(CLEAN)
    assert load("Booking,Hair,Eyes\n00413,Grey,\n") == {"updated": 1}
    assert Booking.objects.values_list("hair", "eyes").get(booking_number="00413") == ("GRY", "HAZ")
    assert Booking.objects.count() == 5


def test_a_persons_latest_booking_gives_their_name_whatever_the_order_of_rows(load):
    text = HEADER + "2,A,Married,,2024-01-01,\n1,A,Maiden,1990-01-01,2020-01-01,\n"
    assert (load(text), load(text)) == ({"created": 2}, {"unchanged": 2})
    assert Offender.objects.values_list("surname", "birth_date").get() == (
        "Married",
        date(1990, 1, 1),
    )


def test_people_are_never_joined_by_name_but_listed_for_review(load):
    text = HEADER + '1,,"Muñoz, José",1990-01-01\n2,,"MUNOZ, JOSE A",1990-01-01\n3,,Other\n'
    load(text, {"2.jpg": picture(), "3.jpg": picture()})
    assert Offender.objects.count() == 3
    assert sorted(Duplicate.objects.values_list("why", flat=True)) == ["name", "photo"]


def test_each_rejected_row_is_reported_in_a_file_that_can_be_fixed_and_sent_again(load):
    rows = ["1,A,Ash,1990-01-01", ",B,=Birch", "3,A,Cedar,1970-05-05", "2.02E+11,D,Deal", "1,A,Ash"]
    assert load("Title\n" + HEADER + "\n".join(rows)) == {"created": 1, "rejected": 3}
    reasons = load.reasons()
    assert list(reasons) == [4, 5, 6]
    assert ("missing" in reasons[4], "another name" in reasons[5], "rounded" in reasons[6]) == (
        True,
    ) * 3
    report = load.run.folder.report("rows").read_text("utf-8")
    assert '"\'=Birch"' in report
    fixed = report.replace('"","B"', '"2","B"').replace('"A"', '"C"').replace("2.02E+11", "4")
    assert load(fixed) == {"created": 3}
    assert Offender.objects.get(person_id="B").surname == "=Birch"


def test_a_photo_column_replaces_file_names_and_every_stray_file_is_reported(load):
    text = "Booking,Photo\n1,C:\\jail\\a\\2.JPG\n2,gone.jpg\n3,3.jpg\n"
    files = {"a/2.jpg": picture(1), "b/2.jpg": picture(2), "3.jpg": picture(3)[:300], "x.txt": b"x"}
    counts = load(text, files | {"__MACOSX/._3.jpg": b"", "Thumbs.db": b""})
    assert counts == {"created": 3, "photos_added": 1, "photos_rejected": 4}
    assert Photo.objects.get().booking.booking_number == "1"
    assert [reason[-22:] for reason in load.reasons("photos").values()] == [
        "There is no such file.",
        "EG 2000 or HEIC image.",
        "no row names this one.",
        "no row names this one.",
    ]


def test_a_photo_moved_to_the_right_person_is_not_brought_back_by_the_same_files(dept, load):
    load(CLEAN, {"00412.jpg": picture()})
    right = Booking.objects.get(booking_number="00413")
    photos.move_photo(dept.system, photo=Photo.objects.get().id, booking=right.id)
    assert load(None, {"00412.jpg": picture()}) == {"photos_unchanged": 1}
    assert Photo.objects.get().booking == right


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"../1.jpg": b""}), "leaves its folder"),
        (zipped({"/etc/1.jpg": b""}), "leaves its folder"),
        (zipped({"1.jpg": picture()})[:-30], "whole ZIP"),
    ],
    ids=["parent", "absolute", "truncated"],
)
def test_a_bad_archive_is_refused_before_anything_is_imported(load, archive, cause):
    with pytest.raises(Invalid, match=cause):
        load(CLEAN, archive)
    assert not Booking.objects.exists()


def test_only_a_transactions_face_enters_the_gallery(load):
    images = [("TATTOO", picture(1), "TAT NECK"), ("FACE", picture(2), "")]
    counts = load(zipped({"a.an2": transaction("T1", {}, images), "notes.txt": b"x"}))
    assert counts == {
        "created": 1,
        "flagged": 1,
        "rejected": 1,
        "photos_added": 1,
        "photos_other": 1,
    }
    photo = Photo.objects.get(kind="face")
    assert photo.taken_on == date(2020, 1, 2)
    assert photo.booking.marks == [{"kind": "tattoo", "place": "neck", "description": "TAT NECK"}]


def test_codings_import_once_and_a_raters_new_values_correct_their_old(dept, load):
    number = dept.book().booking.booking_number
    text = f"Booking no;Coder;Nose;chin;Notes\n{number};Ann;4;\n{number};Bo;6;1\nnone;Ann;1;1\n"
    assert load(text, kind="codings") == {"created": 1, "rejected": 2}
    assert load(text, kind="codings") == {"unchanged": 1, "rejected": 2}
    assert Coding.objects.get().values == look(4, None)
    assert load(text.replace(";4;", ";2,0;-"), kind="codings")["updated"] == 1
    assert Coding.objects.get().values == look(2, None)
    assert load(text.replace(";4;", ";–;5"), kind="codings")["updated"] == 1
    assert Coding.objects.get().values == look(2, 5)


def upload(api, content, name="roster.csv"):
    sent = api.post(
        "/api/v1/imports/", {"file": SimpleUploadedFile(name, content)}, format="multipart"
    )
    return f"/api/v1/imports/{sent.data['id']}/"


def test_the_api_previews_asks_what_is_ambiguous_and_remembers_the_answers(dept):
    api, text = dept.api("supervisor"), b"Ref,DOB\n1,03/04/1990\n,\n,x\n"
    address = upload(api, text)
    assert "booking number" in api.post(f"{address}preview/").data["problem"]
    options = {"columns": {"Ref": "booking_number"}}
    assert "day and month order" in api.post(f"{address}confirm/", options).data["detail"]
    options["date_order"] = "dmy"
    assert api.post(f"{address}preview/", options).data["counts"] == {"created": 1, "rejected": 1}
    assert not Booking.objects.exists()
    job = api.post(f"{address}confirm/", options | {"remember": True}).data["id"]
    jobs.carry_out(Import.objects.get(id=job).id)
    assert (api.get(address).data["state"], api.get(address).data["done"]) == ("finished", 2)
    assert '4,"The booking number is missing."' in body(api.get(f"{address}rejected/")).replace(
        '"4"', "4"
    )
    assert Offender.objects.get().birth_date == date(1990, 4, 3)
    again = api.post(f"{upload(api, text)}preview/").data
    assert (again["problem"], again["counts"]["unchanged"]) == (None, 1)
    assert dept.api("investigator").get(address).status_code == 403


def test_an_import_whose_worker_died_is_sent_again_and_goes_on(dept, monkeypatch):
    act, sent = dept.act("supervisor"), []
    text = "Booking\n" + "\n".join(map(str, range(1, 601)))
    job = jobs.upload(act, kind="roster", file=SimpleUploadedFile("a", text.encode()), photos=None)
    jobs.confirm(act, job=job, options=Options())
    plan = rosters.ImportPlan

    def dying(department, batch):
        if Booking.objects.exists():
            raise SystemExit
        return plan(department, batch)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(rosters, "ImportPlan", dying)
        jobs.carry_out(job)
    earlier = Booking.objects.count()
    assert 0 < earlier < 600
    monkeypatch.setattr(broker, "send", lambda *message: sent.append(message))
    jobs.tend(at=timezone.now())
    assert sent == [("mugshots.run_import", str(job))]
    jobs.carry_out(job)
    assert (Import.objects.get().counts["created"], Booking.objects.count()) == (600 - earlier, 600)


def test_an_upload_that_no_one_confirms_is_deleted_after_thirty_days(dept):
    act = dept.act("supervisor")
    job = jobs.upload(act, kind="roster", file=SimpleUploadedFile("a", CLEAN), photos=None)
    folder = Folder.of(dept.department.id, job)
    jobs.tend(at=timezone.now() + timedelta(days=29))
    assert folder.upload("table")
    jobs.tend(at=timezone.now() + timedelta(days=31))
    assert (folder.path.exists(), Import.objects.get().state) == (False, "discarded")


def test_the_command_takes_a_folder_of_photos_and_prints_its_counts_alone(dept, tmp_path):
    (tmp_path / "photos/2024").mkdir(parents=True)
    (tmp_path / "photos/2024/00413.JPE").write_bytes(picture())
    (tmp_path / "outside.jpg").write_bytes(picture(1))
    (tmp_path / "photos/00414.jpg").symlink_to(tmp_path / "outside.jpg")
    out, options = StringIO(), ["--department", dept.slug, "--photos", tmp_path / "photos"]
    call_command("import_roster", ROSTERS / "clean.csv", "--json", *options, stdout=out)
    assert json.loads(out.getvalue()) == {
        "created": 5,
        "updated": 0,
        "unchanged": 0,
        "rejected": 0,
        "photos_added": 1,
        "photos_unchanged": 0,
        "photos_rejected": 1,
    }
