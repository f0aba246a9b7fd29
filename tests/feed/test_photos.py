"""Photos that come before or after their rows go to the right person, or to no one."""

from mugshots.models import Photo
from mugshots.predictions.models import Embedding
from tests.support.drivers import picture
from tests.support.importing import zipped
from tests.support.jail import Jail
from tests.support.photo_departments import PhotoDepartment

pytest_plugins = ["tests.support.jail"]
PLAIN, NAMING = "Booking,Last name\n", "Booking,Last name,Photo\n"


def test_a_photo_named_by_number_may_come_days_before_or_after_its_row(jail):
    jail.send({"101.jpg": 1, "101_left.jpg": 3})
    assert jail.waiting == ["101.jpg", "101_left.jpg"]
    jail.look(days=3)
    jail.send({"r.csv": PLAIN + "101,Ames\n102,Bell\n"})
    jail.look(days=3)
    jail.send({"Bell_102.jpg": 2, "101.jpg": 1, "102.png": b"\x89PNG\r\n\x1a\nIEND\xaeB`\x82"})
    assert (jail.photos, jail.waiting) == ({("101", 1), ("101", 3), ("102", 2)}, [])
    assert Photo.objects.filter(kind="profile").count() == len(jail.reasons("photos")) == 1


def test_a_photo_that_a_row_names_may_come_before_or_after_it(jail):
    jail.send({"IMG_1.jpg": 1})
    rows = "101,Ames,C:\\p\\IMG_1.jpg\n102,Bell,IMG_2.jpg\n103,Cole,f83920174.jpg\n"
    jail.send({"r.csv": NAMING + rows})
    jail.look(hours=5)
    jail.send({"img_2.JPG": 2})
    jail.look(days=3)
    jail.send({"f83920174.jpg": 3})
    assert jail.photos == {("101", 1), ("102", 2), ("103", 3)}


def test_a_name_used_again_each_night_never_gives_anyone_anothers_face(jail):
    jail.send({"r.csv": NAMING + "101,Ames,1.jpg\n102,Bell,2.jpg\n", "1.jpg": 1})
    jail.look(days=1)
    # Bell's photo never came. Tonight's come first, after a repeat of last night's.
    jail.send({"1.jpg": 1})
    jail.send({"1.jpg": 3, "2.jpg": 4})
    assert jail.photos == {("101", 1)}
    jail.send({"r.csv": NAMING + "103,Cole,1.jpg\n104,Dunn,2.jpg\n"})
    assert jail.photos == {("101", 1), ("103", 3), ("104", 4)}


def test_two_nights_that_come_together_keep_their_own_photos(jail):
    def night(row, seed):
        return zipped({"r.csv": NAMING + row, "1.jpg": picture(seed)})

    jail.send({"a.zip": night("101,Ames,1.jpg\n", 1), "b.zip": night("102,Bell,1.jpg\n", 2)})
    assert jail.photos == {("101", 1), ("102", 2)}


def test_a_photo_that_two_people_claim_goes_to_neither(jail):
    jail.send({"r.csv": NAMING + "101,Ames,x.jpg\n102,Bell,x.jpg\n", "x.jpg": 1})
    assert (jail.photos, jail.waiting) == (set(), ["x.jpg"])


def test_where_rows_name_photos_by_other_numbers_a_name_is_no_booking_number(jail):
    jail.send({"r.csv": NAMING + "101,Ames,907.jpg\n"})
    jail.send({"101.jpg": 2})
    jail.send({"r.csv": NAMING + "102,Bell,101.jpg\n"})
    assert jail.photos == {("102", 2)}


def test_the_photo_of_a_stranger_with_a_used_number_does_not_go_to_its_holder(jail):
    head = "Booking,Last name,First name,Sex,DOB\n"
    jail.send({"r.csv": head + "101,Ames,Al,M,1960-01-20\n"})
    jail.drop({"101.jpg": 2})
    jail.look()
    # The roster is still being copied when its photo is ready.
    jail.drop({"r.csv": head + "101,Zhou,Mei,F,1995-05-20\n"})
    jail.look(minutes=1), jail.look(minutes=1)
    assert (jail.photos, jail.waiting) == (set(), [])
    assert jail.reasons("photos") == ["Its row in the roster was rejected."]


def test_a_second_photo_for_an_old_booking_waits_for_the_nights_rows(jail):
    head = "Booking,Last name,First name,Sex,DOB\n"
    rows = "101,Ames,Al,M,1960-01-20\n102,Bell,Bo,M,1961-01-20\n"
    jail.send({"r.csv": head + rows, "101.jpg": 1, "102.jpg": 2})
    jail.look(days=2)
    jail.send({"101.jpg": 3, "102.jpg": 4})
    jail.send({"r.csv": head + "101,Zhou,Mei,F,1995-05-20\n"})
    jail.look(hours=12)
    assert (jail.photos, jail.waiting) == ({("101", 1), ("102", 2), ("102", 4)}, [])


def test_a_photo_that_a_held_file_mentions_waits_with_it_and_others_go_on(jail):
    jail.send({"r.csv": PLAIN + "101,Ames\n102,Bell\n"})
    jail.send({"r.csv": "Ref,Last name,Photo\n500,Cole,101.jpg\n", "101.jpg": 1, "102.jpg": 2})
    assert (jail.photos, jail.waiting) == ({("102", 2)}, ["101.jpg"])


def test_the_photo_of_a_rejected_row_waits_for_its_correction(jail):
    jail.send({"r.csv": NAMING + "101,Ames,a.jpg,stray\n", "a.jpg": 1})
    jail.look(days=2)
    jail.send({"r.csv": NAMING + "101,Ames,a.jpg\n"})
    assert jail.photos == {("101", 1)}


def test_the_photo_model_picks_up_what_the_feed_brings(db):
    dept = PhotoDepartment()
    dept.work()
    Jail(dept).send({"r.csv": PLAIN + "101,Ames\n", "101.jpg": 1})
    dept.work()
    assert Embedding.objects.get().photo_id == Photo.objects.get().id
