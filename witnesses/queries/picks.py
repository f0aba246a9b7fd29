"""Whom witness sessions put forward, for any number of them in a fixed number of queries."""

from collections.abc import Collection
from uuid import UUID

from mugshots.models import Photo
from witnesses.models import Showing, WitnessSession
from witnesses.queries.faces import Face, faces, person_faces
from witnesses.terms import Verdict


class Picks:
    """`face_in` can be asked about `people`, and about whomever a session's finding is about."""

    def __init__(
        self,
        department: UUID,
        sessions: Collection[WitnessSession],
        people: Collection[UUID] = (),
        *,
        unseal: bool = False,
    ) -> None:
        ids = [each.id for each in sessions if each.picked]
        picked = Showing.objects.filter(session__in=ids, verdict=Verdict.PICKED)
        self._photos = dict(picked.values_list("session", "photo"))
        self._faces = faces(department, self._photos.values(), unseal=unseal)
        held = Photo.with_sealed.filter(id__in=self._photos.values())
        self._owners = dict(held.values_list("id", "booking__offender"))
        about = [each.finding_about for each in sessions if each.finding_about]
        self._people = person_faces(department, [*people, *about], unseal=unseal)

    def face(self, session: WitnessSession) -> Face:
        """Of the photo picked."""
        return self._faces[self._photos[session.id]]

    def person(self, session: WitnessSession) -> UUID | None:
        """Whom the photo picked is now known to be of."""
        return self._owners.get(self._photos.get(session.id), session.picked)  # type: ignore[arg-type]

    def face_in(self, session: WitnessSession, person: UUID) -> Face:
        """Naming the pick would tell whose a sealed photo is, though their other bookings stay."""
        is_pick = session.id in self._photos and person in (session.picked, self.person(session))
        return (
            self.face(session) if is_pick and self.face(session).withheld else self._people[person]
        )
