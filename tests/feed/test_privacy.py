"""The feed keeps no more than an upload does, and obeys orders."""

from datetime import timedelta

from django.utils import timezone

from mugshots.importing.rosters import Options
from mugshots.models import Booking, Import
from mugshots.operations.imports import jobs, rosters
from orders.operations import expungement, sealing
from tests.support.drivers import picture

pytest_plugins = ["tests.support.jail"]
HEAD = "Booking,SID,Last name,First name,Charges,Photo\n"
QUILL = "9001,S9001,Quillfeather,Zed,THEFT,q.jpg\n"
DOUBTFUL = HEAD.replace("\n", ",DOB\n")


def booked(jail):
    jail.send({"r.csv": HEAD + QUILL, "q.jpg": 9})
    return Booking.objects.get(booking_number="9001").offender_id


def expunge(jail, person):
    expungement.expunge(jail.dept.act("supervisor"), subject=person, reference="O-1")


def test_a_finished_import_leaves_no_file_and_no_name(jail):
    jail.send({"Quillfeather.csv": HEAD + QUILL, "q.jpg": 9})
    assert jail.photos == {("9001", 9)}
    assert not jail.files_holding("Quillfeather", picture(9))


def test_whatever_waits_goes_with_its_name_after_thirty_days(jail):
    waiting = {"Quillfeather.jpg": 9, "Quillfeather.pdf": "%PDF-1\n", "Quillfeather.part": QUILL}
    jail.send(waiting | {"Quillfeather/r.csv": DOUBTFUL + QUILL.replace("\n", ",03/04/1990\n")})
    jail.look(days=29)
    assert (len(jail.held), len(jail.waiting), len(jail.left)) == (2, 1, 1)
    jail.ahead += timedelta(days=1, hours=1)
    jobs.tend(at=jail.now)
    jail.look()
    assert not jail.files_holding("Quillfeather", picture(9))
    assert "No row claimed it" in jail.reasons("photos")[0]


def test_an_expungement_reaches_what_waits_and_spares_everyone_else(jail):
    person = booked(jail)
    rows = [
        "9001,S9001,Quillfeather,Zed,THEFT,other.jpg,03/04/1990",
        "9002,S9002,Ames,Al,FIGHT WITH ZED QUILLFEATHER,a.jpg,05/06/1990",
        ",,Quillfeather,Zed,,,",
    ]
    jail.send(
        {"Quillfeather_9001.csv": DOUBTFUL + "\n".join(rows) + "\n", "x.pdf": "%PDF-Quillfeather\n"}
        | {"other.jpg": 8, "Zed_Quillfeather.jpg": 7, "copy.jpg": 9, "a.jpg": 1}
    )
    assert (len(jail.held), len(jail.waiting)) == (2, 4)
    expunge(jail, person)
    assert not jail.files_holding("Quillfeather", "QUILLF", "S9001", *map(picture, (7, 8, 9)))
    jail.look()
    (held,) = jail.held
    assert "row 3" in held.problem
    jobs.confirm(jail.dept.system, job=held.job.id, options=Options(date_order="dmy"))
    jail.look()
    assert (jail.bookings(), jail.photos) == ({"9002": "Ames"}, {("9002", 1)})


def test_an_abandoned_copy_in_the_watched_folder_goes_after_an_expungement(jail):
    person = booked(jail)
    jail.send({"r.csv.part": HEAD + QUILL})
    jail.look(hours=2)
    assert jail.left
    expunge(jail, person)
    jail.look()
    assert not jail.files_holding("Quillfeather")


def test_a_file_that_an_expungement_interrupts_is_taken_up_again(jail, monkeypatch):
    person, batches = booked(jail), rosters.batches

    def interrupted(readings):
        for number, batch in enumerate(batches(readings, 1)):
            if number == 1:
                expunge(jail, person)
            yield batch

    with monkeypatch.context() as patch:
        patch.setattr(rosters, "batches", interrupted)
        jail.send({"r.csv": f"{HEAD}1,S1,Ames,,,\n{QUILL}2,S2,Bell,,,b.jpg\n", "b.jpg": 2})
    assert jail.bookings() == {"1": "Ames"}
    assert not jail.files_holding("Quillfeather")
    jail.look()
    assert (jail.bookings(), jail.photos) == ({"1": "Ames", "2": "Bell"}, {("2", 2)})
    assert set(Import.objects.values_list("state", flat=True)) == {"finished"}


def test_a_file_dropped_again_brings_back_no_expunged_person(jail):
    expunge(jail, booked(jail))
    doubtful = DOUBTFUL + QUILL.replace("\n", ",03/04/1990\n") + "2,S2,Bell,,,,05/06/1990\n"
    jail.send({"r.csv": HEAD + QUILL, "q.jpg": 8, "9001.jpg": 7, "x.jpg": 9, "d.csv": doubtful})
    assert (Booking.with_sealed.count(), jail.waiting, len(jail.held)) == (0, [], 1)
    assert not jail.files_holding("Quillfeather", *map(picture, (7, 8, 9)))


def test_a_sealed_person_stays_sealed_and_unnamed(jail):
    sealing.seal(jail.dept.act("supervisor"), subject=booked(jail), reference="O-1")
    jail.send({"r.csv": HEAD + QUILL.replace("THEFT", "DUI"), "9001.jpg": 8})
    jail.send({"Quillfeather.jpg": 7, "Quillfeather.csv": QUILL})
    assert (jail.bookings(), jail.photos) == ({}, set())
    assert Booking.with_sealed.get().charges == "THEFT"
    shown = jail.dept.api("administrator").get("/api/v1/feed/")
    assert (shown.json()["files_held"], shown.json()["photos_waiting"]) == (1, 1)
    assert b"Quillfeather" not in shown.content


def test_a_worker_killed_as_an_import_ends_leaves_no_upload(jail):
    jail.drop({"r.csv": HEAD + QUILL})
    jail.look(), jail.look(commit=False, minutes=1)
    assert jail.files_holding("Quillfeather")
    jobs.tend(at=timezone.now())
    assert not jail.files_holding("Quillfeather")
