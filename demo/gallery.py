"""Invented people for the demo: a drawn portrait each, and a booking with errors and gaps."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from io import BytesIO
from random import Random
from uuid import UUID

from accounts.acts import Act
from analytics.core.simulator import Simulation
from analytics.core.studies.roster_files import age_of
from demo.portraits import draw_portrait
from mugshots import storage
from mugshots.core.limits import ADULT_AGE, OLDEST
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.images import read_image
from mugshots.operations.enrolment import Enrolment
from retrieval.core.roster_entries import RosterEntry, entries_of
from studies.operations import codings_by_photo

Face = dict[str, float]

# Surnames are assembled from parts, so that none is chosen to resemble a real person's.
_STEMS = "Alder Bram Cald Dun Ever Fen Gal Hal Jor Kel Lor Mar Nor Oren Pel Quil Ros Sal Tor Ul"
_ENDINGS = "ovane wick ado ington ari mere essa holt ovic anti brook umo field ez ara stow"
_GIVEN = (
    "Alex Ari Casey Dana Eden Jamie Jules Kai Lee Morgan Noor Quinn Remy Robin Sam Sasha Toni Val"
)
# Drawn by lot, with no bearing on the portrait. The last is small enough to be suppressed.
_GROUPS = {
    "Simulated group A": 50,
    "Simulated group B": 28,
    "Simulated group C": 15,
    "": 6.5,
    "Simulated group D": 0.5,
}
CHARGES = ("Burglary", "Theft", "Fraud", "Robbery", "Assault", "Criminal damage", "Vehicle theft")


@contextmanager
def arrivals(act: Act, simulation: Simulation) -> Iterator[Iterator[Enrolment]]:
    """The people in order. Their portraits are drawn ahead, while the caller does other work."""
    study = simulation.study
    keys = [scale.key for scale in study.scales]
    faces = [dict(zip(keys, face, strict=True)) for face in simulation.faces.tolist()]
    people = list(zip(faces, simulation.female.tolist(), strict=True))
    with (
        multiprocessing.get_context("fork").Pool(initializer=_work_in_the_background) as pool,
        # Or a sweep would take portraits that are drawn and not yet enrolled.
        storage.writing(act.department.id),
    ):
        work = [(act.department.id, *person, seed) for seed, person in enumerate(people)]
        yield (
            Enrolment(*_facts(number, entry, act.today), codings, *photo)
            for number, entry, codings, photo in zip(
                study.photo_names,
                entries_of(study.photos),
                codings_by_photo(act, study),
                pool.imap(_photograph, work, chunksize=4),
                strict=True,
            )
        )


def _work_in_the_background() -> None:
    """Signals are the parent's to handle, and so is the first call on the processor."""
    os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _photograph(work: tuple[UUID, Face, bool, int]) -> tuple[str, str]:
    department, face, female, seed = work
    file = BytesIO()
    draw_portrait(face, female=female, seed=seed).save(file, "JPEG", quality=94)
    file.seek(0)
    image = read_image(file)
    storage.keep(department, image)
    return image.original_sha256, image.shown_sha256


def _facts(number: str, entry: RosterEntry, today: date) -> tuple[OffenderDetails, BookingDetails]:
    random, age = Random(number), age_of(entry)
    # So that no one was a juvenile when they were booked.
    days_adult = round(((age or OLDEST) - ADULT_AGE) * 365.25)
    booked_on = today - timedelta(days=min(random.randint(5, 1400), days_adult + 5))
    born = age and today - timedelta(days=age * 365.25 + random.randint(10, 360))
    offender = OffenderDetails(
        person_id=number.replace("DEMO", "INVENTED"),
        surname=random.choice(_STEMS.split()) + random.choice(_ENDINGS.split()),
        given_names=random.choice(_GIVEN.split()),
        birth_date=born or None,
        sex=entry.sex,
        race=random.choices(list(_GROUPS), list(_GROUPS.values()))[0],
    )
    booking = BookingDetails.model_validate(entry.booking | {"booking_number": number})
    return offender, booking.model_copy(
        update={"booked_on": booked_on, "charges": random.choice(CHARGES)}
    )
