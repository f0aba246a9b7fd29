"""Which records are one person, when one of them is a suspect who was never booked."""

import re
from collections.abc import Collection
from uuid import UUID

from mugshots.core.keys import folded
from mugshots.models import Offender, Photo
from mugshots.queries import same_people
from witnesses.models import Case, Suspect
from witnesses.queries.links import records_in


def unbooked_as(case: Case, name: str, files: Collection[str]) -> list[Suspect]:
    """The never-booked suspects who have this name, or ever had one of these files.

    They are this case's, and those of any case that shares a witness with it.
    """
    words = _words(name)
    cases = Case.objects.filter(id=case.id).values("id").union(records_in(case.id).values("case"))
    return [
        each
        for each in Suspect.objects.filter(case__in=cases, offender=None).order_by("position")
        if (words and words == _words(each.name)) or not set(files).isdisjoint(each.files)
    ]


def identities(suspect: Suspect) -> set[UUID]:
    """Every id under which a witness of this case may have been shown the suspect."""
    people = same_people(suspect.department_id, [suspect.person])
    photos = Photo.with_sealed.filter(department=suspect.department_id)
    if suspect.offender:
        held = photos.filter(booking__offender__in=people).values_list("files", flat=True)
        files = [file for each in held for file in each]
        names = [each.name for each in Offender.with_sealed.filter(id__in=people)]
        return people | {
            each.id for name in names for each in unbooked_as(suspect.case, name, files)
        }
    twins = [suspect, *unbooked_as(suspect.case, suspect.name, suspect.files)]
    copied = photos.filter(files__overlap=[file for each in twins for file in each.files])
    booked = list(copied.values_list("booking__offender", flat=True))
    return {each.id for each in twins} | same_people(suspect.department_id, booked)


def _words(name: str) -> list[str]:
    """In any order, since a surname may be written first or last."""
    return sorted(filter(None, map(folded, re.split(r"[\s,-]+", name))))
