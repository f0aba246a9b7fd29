"""What a roster says of ages and identifiers holds once it is imported."""

from mugshots.models import Offender, Photo
from tests.support.drivers import picture
from tests.support.rosters import REPORTED

pytest_plugins = ["tests.support.importing"]

ROSTER = """Booking,Age,YOB,Booked,Juvenile
101,17.25,,2013-05-02,
102,22,1996,2013-05-02,
103,21,,2013-05-02,
104,under 18,,2013-05-02,
105,,,2013-05-02,Y
106,48,1970,2013-05-02,N
"""


def test_a_juvenile_is_held_back_however_the_roster_shows_it(load):
    load(ROSTER, {f"{number}.jpg": picture(number) for number in range(101, 107)})
    held_back = Photo.objects.values_list("booking__booking_number", "matrix_row__juvenile")
    assert dict(held_back) == {str(number): number < 106 for number in range(101, 107)}


def test_a_stand_in_id_joins_no_one(load):
    assert load((REPORTED / "placeholder-id-a.csv").read_bytes()) == {"created": 3}
    assert list(Offender.objects.values_list("person_id", flat=True)) == [""] * 3
