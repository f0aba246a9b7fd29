"""A study folder, through the real ledger, operations and workers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

import numpy as np
from django.db import transaction

from accounts.acts import Act
from accounts.events import Policy
from accounts.models import Department
from analytics.core.studies.roster_files import STUDY_DATE, STUDY_DAY, age_of
from analytics.core.studies.study import Study
from ledger.refusals import Conflict, Invalid
from mugshots import storage
from mugshots.core import packing
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.images import Image, read_image
from mugshots.models import Offender, Photo
from mugshots.operations.catalogue import entries_of, open_department, publish_features
from mugshots.operations.codings import enrol_rater
from mugshots.operations.enrolment import Enrolment, enrol, enrolled_id
from mugshots.queries import current_catalogue
from retrieval.core.photo_measures import measure
from retrieval.core.records import UNKNOWN_RATER
from retrieval.core.roster_entries import RosterEntry
from retrieval.core.roster_entries import entries_of as roster_entries
from retrieval.particulars import Particulars
from witnesses.operations.drills import run_study_search

CHUNK = 2000


def load_study(study: Study, *, slug: str, at: datetime) -> Department:
    """All or nothing. Loading a study again adds only what is new in it."""
    with TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        # Every image is read before anything is kept, so that a bad one leaves no trace.
        spool = {name: Path(folder, str(index)) for index, name in enumerate(study.photo_files)}
        list(pool.map(_prepare, study.photo_files.values(), spool.values()))
        with ExitStack() as stack, transaction.atomic():
            department = Department.objects.filter(slug=slug).first() or open_department(
                slug=slug, policy=Policy(name=slug), at=at, scales=study.scales
            )
            act = Act(department, None, at)
            _make_room(act, study)
            # Left after the commit, until which no one else can see a new department's records.
            keep_image = stack.enter_context(storage.writing(department.id))

            def keep(name: str) -> tuple[str, str]:
                if name not in spool:
                    return "", ""
                image = Image(study.photo_files[name].read_bytes(), spool[name].read_bytes())
                keep_image(image)
                return image.original_sha256, image.shown_sha256

            people = [
                Enrolment(OffenderDetails(sex=entry.sex), _booking(name, entry), (), *hashes)
                for name, entry, hashes in zip(
                    study.photo_names,
                    roster_entries(study.photos),
                    pool.map(keep, study.photo_names),
                    strict=True,
                )
            ]
            for start in range(0, len(people), CHUNK):
                enrol(act, people=people[start : start + CHUNK])
            _code_in_order(act, study, people)
    return department


def measure_photos(study: Study) -> dict[int, bytes]:
    """By row, and framed as a department would hold them."""
    with ThreadPoolExecutor() as pool:
        measures = pool.map(lambda file: measure(_read(file).shown), study.pictured.values())
        return dict(zip(study.pictured, measures, strict=True))


def _booking(name: str, entry: RosterEntry) -> BookingDetails:
    age = age_of(entry)
    dated = {"age": age, "booked_on": STUDY_DATE} if age else {}
    return BookingDetails.model_validate(entry.booking | dated | {"booking_number": name})


def _code_in_order(act: Act, study: Study, people: Sequence[Enrolment]) -> None:
    """The nightly run's trials depend on which codings came first, as those of `evaluate` do."""
    codings, made = list(codings_by_photo(act, study)), Counter[int]()
    batch: dict[int, Enrolment] = {}
    for photo, run in groupby(study.codings.photo.tolist()):
        if photo in batch or len(batch) == CHUNK:
            enrol(act, people=list(batch.values()))
            batch = {}
        made[photo] += len(list(run))
        batch[photo] = replace(people[photo], codings=codings[photo][: made[photo]])
    enrol(act, people=list(batch.values()))


def codings_by_photo(act: Act, study: Study) -> Iterator[list[tuple[UUID | None, str]]]:
    """Each photo's codings in turn, packed for the department's catalogue. Enrols the raters."""
    raters: dict[int, UUID | None] = {UNKNOWN_RATER: None}
    raters |= {key: enrol_rater(act, name=name) for key, name in enumerate(study.rater_names)}
    catalogue, codings = current_catalogue(act.department.id), study.codings
    slots = [catalogue.slots[scale.key] for scale in study.scales]
    order = np.argsort(codings.photo, kind="stable")
    for rows in np.split(
        order, np.bincount(codings.photo, minlength=len(study.photo_names)).cumsum()[:-1]
    ):
        levels = np.zeros((len(rows), max(slots) + 1), dtype=np.uint8)
        levels[:, slots] = codings.values[rows]
        yield [
            (raters[codings.rater[row]], packing.from_levels(each))
            for row, each in zip(rows, levels, strict=True)
        ]


def run_searches(
    act: Act, study: Study, *, split: str, limit: int | None = None
) -> list[float | None]:
    """Each search as a drill. Returns the targets' ranks: None for one that is not ranked."""
    train = split == "train"
    searches = (study.train if train else study.test)[:limit]
    names = study.train_names if train else study.test_names
    keys = [scale.key for scale in study.scales]
    photos = [
        enrolled_id(act.department.id, "photo", study.photo_names[row]) for row in searches.target
    ]
    loaded = Photo.objects.filter(id__in=photos).count() == len(set(photos))
    if not loaded or not set(keys) <= set(current_catalogue(act.department.id).in_use):
        raise Conflict(f"This study is not in {act.department.slug}. Run load_study first.")
    return [
        run_study_search(
            act,
            name=name,
            photo=photo,
            answers={key: value or None for key, value in zip(keys, answers.tolist(), strict=True)},
            trains=train,
            particulars=Particulars.of(said),
            incident=STUDY_DATE if day == STUDY_DAY else None,
        )
        for name, photo, answers, said, day in zip(
            names, photos, searches.answers, searches.said, searches.incident, strict=False
        )
    ]


def _prepare(source: Path, shown: Path) -> None:
    shown.write_bytes(_read(source).shown)


def _read(source: Path) -> Image:
    try:
        with source.open("rb") as file:
            return read_image(file)
    except Invalid as error:
        raise Invalid(f"photos/{source.name}: {error}") from error


def _make_room(act: Act, study: Study) -> None:
    """A study's people must never mix with a real gallery, or with another study's."""
    department, catalogue = act.department, current_catalogue(act.department.id)
    present = set(Offender.with_sealed.filter(department=department).values_list("id", flat=True))
    entries = {entry.key: entry for entry in entries_of(study.scales)}
    own = (enrolled_id(department.id, "offender", name) for name in study.photo_names)
    if present and (present.difference(own) or set(entries) != set(catalogue.in_use)):
        raise Conflict(
            f"{department.slug} already holds people or features that are not this study's. "
            "Load the study into a department of its own."
        )
    if not present:
        retired = {
            key: entry.model_copy(update={"retired": True})
            for key, entry in catalogue.entries.items()
        }
        publish_features(act, features=list((retired | entries).values()))
