"""Whether a photo that a case refers to may still be displayed, and under what name."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from accounts.models import Department
from mugshots.models import Offender, Photo
from mugshots.queries import holders, removals
from retrieval.queries import showable
from witnesses.events import Shown
from witnesses.models import Case, Showing, Suspect


def displayable(department: Department, photos: Collection[UUID]) -> set[UUID]:
    """Those that a witness may see now. In a lineup, a case's own photo has its suspect's id."""
    allowed = set(showable(department, photos))
    if others := set(photos) - allowed:
        own = Suspect.objects.filter(department=department, id__in=others, cleared=False)
        allowed.update(own.exclude(shown_sha256="").values_list("id", flat=True))
    return allowed


@dataclass(frozen=True)
class Face:
    """A photo in a case's record, as staff may see it today."""

    # Whom it is filed under now. None for someone never booked, and for a placeholder.
    offender: Offender | None = None
    name: str = ""
    # Why a placeholder stands here, with the order's reference.
    withheld: str = ""


def faces(department: UUID, photos: Collection[UUID], *, unseal: bool = False) -> dict[UUID, Face]:
    """By photo. `unseal` is for a disclosure under an order, and cannot undo an expungement."""
    found = {photo: Face(withheld="No longer held") for photo in photos}
    for photo, removal in removals(department, photos).items():
        found[photo] = Face(withheld=str(removal))
    held = (Photo.with_sealed if unseal else Photo.objects).filter(
        department=department, id__in=photos
    )
    for row in held.select_related("booking__offender"):
        found[row.id] = Face(row.booking.offender, row.booking.offender.name)
    for suspect in Suspect.objects.filter(department=department, id__in=photos):
        found[suspect.id] = _unbooked(suspect)
    return found


def suspect_faces(case: Case, *, unseal: bool = False) -> list[tuple[Suspect, Face]]:
    suspects = list(case.suspects.select_related("perpetrator").order_by("position"))
    booked = [suspect.offender for suspect in suspects if suspect.offender]
    gone, merged = removals(case.department_id, booked), holders(case.department_id, booked)
    held = (Offender.with_sealed if unseal else Offender.objects).in_bulk(
        [*booked, *merged.values()]
    )

    def face(suspect: Suspect) -> Face:
        if suspect.offender is None:
            return _unbooked(suspect)
        if person := held.get(merged.get(suspect.offender, suspect.offender)):
            return Face(person, person.name)
        return Face(withheld=str(gone.get(suspect.offender, "No longer held")))

    return [(suspect, face(suspect)) for suspect in suspects]


def _unbooked(suspect: Suspect) -> Face:
    return Face(name=suspect.name) if suspect.shown_sha256 else Face(withheld="Expunged")


def image_of(department: UUID, shown: Shown | Showing) -> str:
    """The hash of the very image that was shown, or "" for the placeholder."""
    return "" if faces(department, [shown.photo])[shown.photo].withheld else shown.sha256
