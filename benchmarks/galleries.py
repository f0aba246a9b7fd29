"""Large simulated galleries, made through the ledger. Import it inside `harness.installation`."""

from datetime import date, timedelta
from random import Random

import psycopg

from accounts.acts import Act
from analytics.core.simulator import simulate
from mugshots import storage
from mugshots.events.records import BookingDetails, Mark, OffenderDetails
from mugshots.models import Photo
from mugshots.operations.enrolment import Enrolment, enrol
from studies.operations import codings_by_photo
from tests.support.drivers import portrait

BLOCK = 50_000
CHUNK = 2_000
IMAGES = 200
_SYLLABLES = [
    consonant + "aeiou"[index % 5] for index, consonant in enumerate("bcdfghklmnprstvwxyzq")
]
# A few names, charges and marks are very common, as in a real gallery, and the rest are rare.
_SURNAMES = ("Smith", "Garcia", "Johnson", "Clark", "O'Brien", "Nguyen")
_GIVEN = ("James", "Michael", "Jose", "Robert", "Maria", "David", "Anthony", "Luis", "Kevin", "Ann")
_CHARGES = ("THEFT", "ASSAULT", "DUI", "ROBBERY", "BURGLARY", "POSSESSION OF COCAINE", "TRESPASS")
_TATTOOS = ("a cross", "a rose", "a skull", "spider web", "three dots", "praying hands")


def grow(act: Act, photos: int) -> None:
    """Add coded people until the department has this many photos. They share a few images."""
    images = [portrait(seed) for seed in range(IMAGES)]
    for image in images:
        storage.keep(act.department.id, image)
    hashes = [(image.original_sha256, image.shown_sha256) for image in images]
    while (present := Photo.objects.filter(department=act.department).count()) < photos - 1:
        study = simulate(photos=min(BLOCK, photos - present), seed=present, train=0, test=0).study
        codings, random = codings_by_photo(act, study), Random(present)
        people = [
            Enrolment(*_record(number, random), each, *hashes[number % IMAGES])
            for number, each in enumerate(codings, start=present)
        ]
        for start in range(0, len(people), CHUNK):
            enrol(act, people=people[start : start + CHUNK])


def settle(owner_url: str) -> None:
    """What autovacuum would have done by the time that anyone used the gallery."""
    with psycopg.connect(owner_url, autocommit=True) as owner:
        owner.execute("VACUUM ANALYZE")
        owner.execute("CHECKPOINT")


def _record(number: int, random: Random) -> tuple[OffenderDetails, BookingDetails]:
    booked_on = date(2024, 12, 1) - timedelta(days=random.randrange(7000))

    def name(common: tuple[str, ...], share: float, syllables: int) -> str:
        rare = "".join(random.choices(_SYLLABLES, k=syllables)).capitalize()
        return random.choice(common) if random.random() < share else rare

    tattoo = Mark(
        kind="tattoo", place=random.choice(("arm", "neck")), description=random.choice(_TATTOOS)
    )
    offender = OffenderDetails(
        person_id=f"P{number}",
        surname=name(_SURNAMES, 0.06, 4),
        given_names=name(_GIVEN, 0.3, 3),
        birth_date=booked_on - timedelta(days=random.randrange(19 * 366, 60 * 365)),
        sex="F" if random.random() < 0.15 else "M",
    )
    booking = BookingDetails(
        booking_number=f"B{number}",
        booked_on=booked_on,
        height_cm=random.randint(150, 200),
        charges="; ".join(random.sample(_CHARGES, random.randint(1, 2))),
        marks=[tattoo] * (random.random() < 0.3),
    )
    return offender, booking
