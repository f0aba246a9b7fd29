"""Whom a case's ids stand for today, by name and face, under any seal or expungement."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import Department
from mugshots.core.photo_kinds import PhotoKind
from mugshots.models import Offender, Photo
from mugshots.queries import holders, removals
from retrieval.queries import showable
from witnesses.events.viewings import Shown
from witnesses.models import Case, Lineup, Override, Showing, Suspect, WitnessSession
from witnesses.queries.damaged_photos import NOT_SERVED, not_served
from witnesses.terms import Verdict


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
    # For a case's own photo, the hashes of its versions and changed copies that are still held.
    files: tuple[str, ...] | None = None

    @property
    def address(self) -> str:
        return reverse("person", args=[self.offender.id]) if self.offender else ""

    def as_shown(self, sha256: str) -> "Face":
        """An earlier version of a case's own photo may be expunged while a later one stays."""
        return self if self.files is None or sha256 in self.files else Face(withheld="Expunged")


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


def person_faces(
    department: UUID, people: Collection[UUID], *, unseal: bool = False
) -> dict[UUID, Face]:
    """By the id of an offender, or of a suspect who was never booked."""
    unbooked = Suspect.objects.filter(department=department, id__in=people)
    found = faces(department, list(unbooked.values_list("id", flat=True)))
    gone, merged = removals(department, people), holders(department, people)
    offenders = (Offender.with_sealed if unseal else Offender.objects).filter(department=department)
    held = offenders.in_bulk([*people, *merged.values()])
    for id in set(people) - set(found):
        if person := held.get(merged.get(id, id)):
            found[id] = Face(person, person.name)
        else:
            found[id] = Face(withheld=str(gone.get(id, "No longer held")))
    return found


def suspect_faces(case: Case, *, unseal: bool = False) -> list[tuple[Suspect, Face]]:
    suspects = list(case.suspects.select_related("perpetrator").order_by("position"))
    known = person_faces(case.department_id, [each.person for each in suspects], unseal=unseal)
    return [(suspect, known[suspect.person]) for suspect in suspects]


def _unbooked(suspect: Suspect) -> Face:
    if not suspect.shown_sha256:
        return Face(withheld="Expunged")
    made = (each.copies for each in Lineup.objects.filter(suspect=suspect).exclude(files=[]))
    copies = [copy for each in made for copy, original in each.items() if original in suspect.files]
    return Face(name=suspect.name, files=(*suspect.files, *copies))


def faces_shown(department: UUID, shown: Sequence[Shown | Showing]) -> list[Face]:
    """In the same order, each for the very image that was shown."""
    known = faces(department, [each.photo for each in shown])
    unseen = not_served(department, shown)
    return [
        Face(withheld=NOT_SERVED) if each in unseen else known[each.photo].as_shown(each.sha256)
        for each in shown
    ]


def image_of(department: UUID, shown: Shown | Showing) -> str:
    """Its hash, or "" for the placeholder."""
    return "" if faces_shown(department, [shown])[0].withheld else shown.sha256


@dataclass(frozen=True)
class PersonShown:
    """As a form shows someone on whom it acts."""

    name: str
    # An address, or "" if there is no photo to show.
    image: str
    note: str = ""
    # Of their own page, if they are in the gallery.
    address: str = ""


def named(face: Face) -> str:
    return f"[{face.withheld}]" if face.withheld else face.name


def pick_of(session: WitnessSession) -> Showing | None:
    """The photo picked in a viewing."""
    return session.showings.filter(verdict=Verdict.PICKED).first() if session.picked else None


def put_forward(session: WitnessSession) -> UUID | None:
    """The lineup's suspect, or whoever the picked photo is now known to be of."""
    if session.is_lineup:
        return session.lineup.suspect.person
    pick = pick_of(session)
    photo = pick and Photo.with_sealed.filter(id=pick.photo).select_related("booking").first()
    return photo.booking.offender_id if photo else session.picked


def suspect_person(suspect: Suspect) -> PersonShown:
    return _suspect_shown(suspect, person_faces(suspect.department_id, [suspect.person]))


def _suspect_shown(suspect: Suspect, known: Mapping[UUID, Face]) -> PersonShown:
    face, image = known[suspect.person], reverse("suspect-image", args=[suspect.id])
    return PersonShown(
        named(face), image, f"Suspected as {suspect.perpetrator.title}", face.address
    )


def with_suspects(overrides: QuerySet[Override]) -> list[tuple[Override, PersonShown | None]]:
    """Each with the person whose lineup it is for, if it is for one."""
    related = ("case", "witness", "requested_by", "decided_by", "suspect__perpetrator")
    rows = list(overrides.select_related(*related))
    people = {each.suspect.person for each in rows if each.suspect}
    known = person_faces(rows[0].department_id, people) if people else {}
    return [(each, _suspect_shown(each.suspect, known) if each.suspect else None) for each in rows]


def person_of(case: Case, id: UUID, note: str = "") -> PersonShown:
    """With their latest photo, for staff to recognise. It is never what a witness is shown."""
    face = person_faces(case.department_id, [id])[id]
    if face.offender is None:
        image = "" if face.withheld else reverse("suspect-image", args=[id])
    else:
        photos = Photo.objects.filter(booking__offender=face.offender, kind=PhotoKind.FACE)
        photo = photos.exclude(shown_sha256="").order_by("withdrawn", "-position").first()
        image = reverse("photo", args=[photo.id]) if photo else ""
    return PersonShown(named(face), image, note, face.address)
