"""Large simulated galleries, made through the ledger. Import it inside `harness.installation`."""

from datetime import date, timedelta
from random import Random

import psycopg

from accounts.acts import Act
from analytics.core.simulator import simulate
from analytics.operations.studies import codings_by_photo
from mugshots.events import BookingDetails, OffenderDetails
from mugshots.models import Photo
from mugshots.operations.enrolment import Enrolment, enrol

BLOCK = 50_000
CHUNK = 2_000
_SYLLABLES = [
    "ba",
    "ce",
    "di",
    "fo",
    "gu",
    "ha",
    "ke",
    "li",
    "mo",
    "nu",
    "pa",
    "re",
    "si",
    "to",
    "vu",
    "wa",
    "xe",
    "yi",
    "zo",
    "qu",
]


def grow(act: Act, photos: int) -> None:
    """Add coded people, with no images, until the department has this many photos."""
    while (present := Photo.objects.filter(department=act.department).count()) < photos - 1:
        study = simulate(photos=min(BLOCK, photos - present), seed=present, train=0, test=0).study
        codings, random = codings_by_photo(act, study), Random(present)
        people = [_person(present + index, each, random) for index, each in enumerate(codings)]
        for start in range(0, len(people), CHUNK):
            enrol(act, people=people[start : start + CHUNK])


def settle(owner_url: str) -> None:
    """What autovacuum would have done by the time that anyone used the gallery."""
    with psycopg.connect(owner_url, autocommit=True) as owner:
        owner.execute("VACUUM ANALYZE")
        owner.execute("CHECKPOINT")


def _person(number: int, codings: list, random: Random) -> Enrolment:
    booked_on = date(2024, 12, 1) - timedelta(days=random.randrange(7000))
    offender = OffenderDetails(
        person_id=f"P{number}",
        surname="".join(random.choices(_SYLLABLES, k=4)).capitalize(),
        given_names="Simulated",
        birth_date=booked_on - timedelta(days=random.randrange(19 * 366, 60 * 365)),
        sex="F" if random.random() < 0.15 else "M",
    )
    booking = BookingDetails(
        booking_number=f"B{number}", booked_on=booked_on, height_cm=random.randint(150, 200)
    )
    return Enrolment(offender, booking, codings)
