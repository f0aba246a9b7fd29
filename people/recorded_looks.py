"""How people look by their codings, predictions and roster, and how that fits a description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np

from accounts.models import Department
from mugshots.bulk_sql.lookups import Among
from mugshots.core.births import age_on
from mugshots.core.looks import LOOKS
from mugshots.core.packing import NOT_ASSESSED, to_levels
from mugshots.models import Catalogue
from mugshots.predictions.queries import codes_of
from mugshots.search.finding import Reason
from mugshots.search.people import Person
from people.descriptions import Looks, scale_in_words
from retrieval.core.matrix import from_code
from retrieval.core.model import Model
from retrieval.core.records import AGES, Codings
from retrieval.core.roster import Roster
from retrieval.core.roster_entries import RosterEntry, photos_of
from retrieval.particulars import Particulars, SeenMark
from retrieval.queries import searchable

# How far a record may be from a description, and still be said to fit it.
_YEARS, _CENTIMETRES = 5, 6
_MOST_NAMED = 4


class Face(NamedTuple):
    photo: UUID
    key: int
    # Packed.
    codings: list[str]


def faces_of(department: Department, people: Sequence[Person]) -> dict[UUID, list[Face]]:
    """Those that may be searched, the latest first."""
    bookings = [booking.id for person in people for booking in person.bookings]
    photos = searchable(department).filter(Among("booking", bookings)).order_by("-position")
    found = defaultdict(list)
    for booking, *face in photos.values_list("booking", "id", "position", "matrix_row__codings"):
        found[booking].append(Face._make(face))
    return {p.id: [face for booking in p.bookings for face in found[booking.id]] for p in people}


def looks_of(
    catalogue: Catalogue,
    department: Department,
    people: Sequence[Person],
    faces: dict[UUID, list[Face]],
    today: date,
) -> list[Looks]:
    """By the latest coded face, or else the latest. A coder's value comes before a prediction."""
    if not people:
        return []
    width, none = len(catalogue.keys), Face(UUID(int=0), 0, [])
    chosen = [max(faces[each.id], key=lambda f: bool(f.codings), default=none) for each in people]
    packed = "".join(c[:width].ljust(width, NOT_ASSESSED) for f in chosen for c in f.codings)
    owners = np.repeat(np.arange(len(people)), [len(face.codings) for face in chosen])
    levels = to_levels(np.frombuffer(packed.encode(), np.uint8)).reshape(-1, width)
    codings = Codings(owners, np.zeros_like(owners), levels)
    codes = Model.euclidean(width).encode(codings, len(people))
    predicted = codes_of(department, np.array([face.key for face in chosen]), width=width)
    if predicted is not None:
        codes = np.where(codes > 0, codes, predicted)
    entries = list(map(_roster_entry, people))
    Roster(tuple(catalogue.keys)).fold(codes, photos_of(entries), codings)
    rounded = (np.rint(from_code(codes)) * (codes > 0)).astype(int).tolist()
    slots = [(key, catalogue.slots[key]) for key in catalogue.in_use]
    return [
        Looks({key: row[at] for key, at in slots if row[at]}, _particulars(person, entry, today))
        for person, entry, row in zip(people, entries, rounded, strict=True)
    ]


def _roster_entry(person: Person) -> RosterEntry:
    """Each value from the latest booking that has one, and the marks of all."""

    def latest(name: str) -> Any:
        return next(filter(None, (getattr(booking, name) for booking in person.bookings)), None)

    return RosterEntry(
        sex=person.record.sex,
        height_cm=latest("height_cm"),
        weight_kg=latest("weight_kg"),
        looks={name: latest(name) or "" for name in LOOKS},
        marks=[*{(m.kind, m.place): None for each in person.bookings for m in each.listed_marks}],
    )


def _particulars(person: Person, entry: RosterEntry, today: date) -> Particulars:
    return Particulars(
        sex="M" if entry.sex == "M" else "F" if entry.sex == "F" else "",
        age=_age(person, today),
        height_cm=(entry.height_cm, entry.height_cm) if entry.height_cm else None,
        marks=tuple(SeenMark(kind=kind, place=place) for kind, place in entry.marks),
    )


def _age(person: Person, today: date) -> tuple[int, int] | None:
    """A year of birth, or an age stated at a booking, leaves two."""
    stated = (b.booked_on.year - b.age for b in person.bookings if b.booked_on and b.age)
    if born := person.record.birth_date:
        low = high = age_on(today, born)
    elif year := person.record.birth_year or next(stated, None):
        low, high = today.year - year - 1, today.year - year
    else:
        return None
    return (low, high) if AGES[0] <= low and high <= AGES[1] else None


def reasons(catalogue: Catalogue, wanted: Looks, recorded: Looks) -> list[Reason]:
    """What fits and what does not, the most telling first. The rest is not recorded."""
    fits: dict[bool, list[Particulars | str]] = {True: [], False: []}
    for what, agrees in _compared(wanted, recorded):
        fits[agrees].append(what)

    def said(what: Particulars | str) -> str:
        if isinstance(what, Particulars):
            return what.in_words()
        return scale_in_words(catalogue, what, recorded.answers[what])

    found = []
    for label, some in (("Fits", fits[True]), ("Differs", fits[False])):
        more = [f"and {len(some) - _MOST_NAMED} more"] * (len(some) > _MOST_NAMED)
        if some:
            found.append(Reason(label, "; ".join([*map(said, some[:_MOST_NAMED]), *more])))
    return found or [Reason("Not ruled out", "nothing that was described is recorded")]


def _compared(wanted: Looks, recorded: Looks) -> Iterator[tuple[Particulars | str, bool]]:
    """Each particular or scale of which both say something, and whether they agree."""
    said, held = wanted.particulars, recorded.particulars
    for mark in held.marks:
        if any(m.kind == mark.kind and m.place in ("", mark.place) for m in said.marks):
            yield Particulars(marks=(mark,)), True
    if said.sex and held.sex:
        yield Particulars(sex=held.sex), said.sex == held.sex
    for name, slack in (("age", _YEARS), ("height_cm", _CENTIMETRES)):
        if (ends := getattr(said, name)) and (own := getattr(held, name)):
            agrees = own[0] <= ends[1] + slack and own[1] >= ends[0] - slack
            yield Particulars.model_validate({name: own}), agrees
    shared = [key for key in wanted.answers if key in recorded.answers]
    for key in sorted(shared, key=lambda key: -abs(wanted.answers[key] - 3)):
        yield key, abs(wanted.answers[key] - recorded.answers[key]) <= 1
