"""Which photo of a person a lineup uses: as in a viewing, the one nearest the incident."""

from collections.abc import Collection
from datetime import date
from math import inf
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from accounts.models import Department
from ledger.refusals import Conflict
from mugshots.queries import same_people
from retrieval.models import MatrixRow
from witnesses.events.viewings import Shown
from witnesses.models import Suspect

NO_PHOTO = "The gallery has no photo of this person that may be shown."


def showable_rows(department: Department) -> QuerySet[MatrixRow]:
    unflagged = dict.fromkeys(MatrixRow.barring_flags(department), False)
    return MatrixRow.objects.filter(department=department, **unflagged).exclude(shown_sha256="")


def shown_of(row: MatrixRow) -> Shown:
    return Shown(offender=row.offender, photo=row.photo_id, sha256=row.shown_sha256)


def nearest_rows(department: Department, people: Collection[UUID], day: date) -> list[MatrixRow]:
    """One for each of these people who has a photo. An undated one comes last."""
    rows = showable_rows(department).filter(photo__booking__offender__in=people)
    dated = rows.annotate(day=Coalesce("photo__taken_on", "photo__booking__booked_on"))
    nearest: dict[UUID, MatrixRow] = {}
    for row in sorted(dated, key=lambda r: (abs((r.day - day).days) if r.day else inf, -r.key)):
        nearest.setdefault(row.offender, row)
    return list(nearest.values())


def nearest_photo(department: Department, offender: UUID, day: date | None = None) -> Shown:
    """With no day, the newest."""
    rows = nearest_rows(department, same_people(department.id, [offender]), day or date.max)
    if not rows:
        raise Conflict(NO_PHOTO)
    return shown_of(rows[0])


def photo_of(suspect: Suspect) -> Shown:
    if suspect.shown_sha256:
        return Shown(offender=suspect.id, photo=suspect.id, sha256=suspect.shown_sha256)
    return nearest_photo(suspect.department, suspect.person, suspect.case.occurred_on)


def portrait_of(suspect: Suspect) -> str:
    """The hash of that photo, or "" for the placeholder."""
    try:
        return photo_of(suspect).sha256
    except Conflict:
        return ""
