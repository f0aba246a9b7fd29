"""Whom casework's ids stand for today, by name and face, under any seal or expungement."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from mugshots.core.photo_kinds import PhotoKind
from mugshots.models import Photo
from witnesses.models import Case, Override, Showing, Suspect, WitnessSession
from witnesses.queries.faces import Face, faces, person_faces
from witnesses.terms import Verdict


@dataclass(frozen=True)
class PersonShown:
    """As a form shows someone on whom it acts."""

    name: str
    # An address, or "" if there is no photo to show.
    image: str
    note: str = ""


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


def face_in(session: WitnessSession, person: UUID, *, unseal: bool = False) -> Face:
    """Naming the pick would tell whose a sealed photo is, though their other bookings stay."""
    if (pick := pick_of(session)) and person in (session.picked, put_forward(session)):
        face = faces(session.department_id, [pick.photo], unseal=unseal)[pick.photo]
        if face.withheld:
            return face
    return person_faces(session.department_id, [person], unseal=unseal)[person]


def suspect_person(suspect: Suspect) -> PersonShown:
    face = person_faces(suspect.department_id, [suspect.person])[suspect.person]
    image = reverse("suspect-image", args=[suspect.id])
    return PersonShown(named(face), image, f"Suspected as {suspect.perpetrator.title}")


def with_suspects(overrides: QuerySet[Override]) -> list[tuple[Override, PersonShown | None]]:
    """Each with the person whose lineup it is for, if it is for one."""
    related = ("case", "witness", "requested_by", "decided_by", "suspect__perpetrator")
    return [
        (each, suspect_person(each.suspect) if each.suspect else None)
        for each in overrides.select_related(*related)
    ]


def person_of(case: Case, id: UUID, note: str = "") -> PersonShown:
    """With their latest photo, for staff to recognise. It is never what a witness is shown."""
    face = person_faces(case.department_id, [id])[id]
    if face.offender is None:
        image = "" if face.withheld else reverse("suspect-image", args=[id])
    else:
        photos = Photo.objects.filter(booking__offender=face.offender, kind=PhotoKind.FACE)
        photo = photos.exclude(shown_sha256="").order_by("withdrawn", "-position").first()
        image = reverse("photo", args=[photo.id]) if photo else ""
    return PersonShown(named(face), image, note)
