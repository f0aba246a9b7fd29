"""What a pack's report is written from: what was recorded, and never a coding or a model."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from typing import Any, TypeVar
from uuid import UUID

from django.utils import translation

from accounts import customs
from accounts.acts import Act
from accounts.models import DepartmentRecord
from ledger.models import Envelope
from ledger.redaction import replace_texts
from ledger.typed_text import retyped, texts_in
from mugshots import storage
from mugshots.images import placeholder
from mugshots.models import Photo
from web import pdf
from witnesses.disclosure.redaction import Redaction
from witnesses.models import Case, Lineup, Perpetrator, Showing, Suspect, Witness, WitnessSession
from witnesses.queries.adjudications import latest_finding
from witnesses.queries.damaged_photos import NOT_SERVED, not_served
from witnesses.queries.exposures import exposure_rows
from witnesses.queries.faces import Face, faces, suspect_faces
from witnesses.queries.opening import Quoted
from witnesses.queries.timeline import Narrator
from witnesses.queries.typed_text import rows_of

Facts = list[tuple[str, str]]
R = TypeVar("R", bound=DepartmentRecord)


class CaseFile:
    """In a redacted pack, the typed text of its records and rows is as it may go out."""

    def __init__(
        self,
        act: Act,
        case: Case,
        envelopes: Sequence[Envelope],
        *,
        redaction: Redaction | None,
        order: str,
    ) -> None:
        self.act, self.envelopes = act, envelopes
        self.redaction, self.order = redaction, order
        instead = redaction.instead if redaction else {}
        self.records = [
            replace(record, event=retyped(record.event, instead))
            for envelope in envelopes
            if (record := envelope.record())
        ]
        self._rows = _linked([row for some in rows_of(case) for row in some.order_by("position")])
        self._statements = {each.id: each.statements for each in self.every(WitnessSession)}
        for row in self._rows.values():
            replace_texts(row, instead)
        (self.case,), self.witnesses = self.every(Case), self.every(Witness)
        for number, witness in enumerate(self.witnesses if redaction else (), start=1):
            witness.name, witness.contact = f"Witness {number}", "Hidden"
        self.sessions = self.every(WitnessSession)
        self.showings = list(
            Showing.objects.filter(session__case=case)
            .select_related("page")
            .order_by("position", "place")
        )
        self._not_served = not_served(case.department_id, self.showings)
        self._is_sound = cache(partial(storage.is_sound, case.department_id))
        shown = [showing.photo for showing in self.showings]
        self.faces = {
            photo: self._named(photo, face)
            for photo, face in faces(case.department_id, shown, unseal=bool(order)).items()
        }
        self.suspects: dict[Suspect, Face] = {
            self._rows[suspect.id]: self._named(suspect.id, face)
            for suspect, face in suspect_faces(case, unseal=bool(order))
        }
        names, roles = {each.id: each.name for each in self.witnesses}, self.every(Perpetrator)
        self.narrator = Narrator(self.case, names, roles, self.suspects, unseal=bool(order))

    def every(self, model: type[R]) -> list[R]:
        """The case's rows of one kind, oldest first. A query would give the text unredacted."""
        return [row for row in self._rows.values() if isinstance(row, model)]

    def _named(self, id: UUID, face: Face) -> Face:
        """The name of someone never booked was typed into the case."""
        typed = face.name and not face.offender
        return replace(face, name=self._rows[id].name) if typed else face

    def quote(self, session: WitnessSession, proposal: Quoted) -> str:
        """A proposal's offsets are into the statement as typed, which a mark would shift."""
        if self.redaction is None:
            return proposal.words
        typed = self._statements[session.id][proposal.statement]["text"]
        return self.redaction.excerpt(typed, proposal.start, proposal.end)

    def exposures(self, witness: Witness, before: datetime | None = None) -> Facts:
        """What they were shown in their other cases."""
        hide = self.redaction.whole if self.redaction else str
        return exposure_rows(
            self.act,
            witness,
            self.suspects,
            self.when,
            before=before,
            unseal=bool(self.order),
            hide=hide,
        )

    def face_in(self, showing: Showing) -> Face:
        if showing in self._not_served:
            return Face(withheld=NOT_SERVED)
        face = self.faces[showing.photo].as_shown(showing.sha256)
        if face.withheld or self._is_sound(showing.sha256):
            return face
        return replace(face, withheld="File since lost or altered")

    def image_of(self, showing: Showing) -> str:
        """The hash of the very image that was shown, or "" for the placeholder."""
        return "" if self.face_in(showing).withheld else showing.sha256

    def original_of(self, showing: Showing, lineup: Lineup) -> str:
        """The hash of a changed photo as it was before, or "" for the placeholder."""
        original = lineup.original_of(showing)
        withheld = self.faces[showing.photo].as_shown(original).withheld
        return "" if withheld or not self._is_sound(original) else original

    def showings_of(self, session: WitnessSession) -> list[Showing]:
        return [each for each in self.showings if each.session_id == session.id]

    def booking_numbers(self, showings: Sequence[Showing]) -> dict[UUID, str]:
        """By photo, and of none that is withheld."""
        shown = [each.photo for each in showings if not self.face_in(each).withheld]
        return dict(Photo.objects.filter(id__in=shown).values_list("id", "booking__booking_number"))

    def images_in(self, content: Any) -> dict[str, bytes]:
        """The files of every photo that a report's content refers to, by hash."""
        wanted = sorted(
            {text for path, text in texts_in(content) if path.endswith(".image")} - {""}
        )
        return {sha256: storage.read(self.act.department.id, sha256) for sha256 in wanted}

    def as_pdf(self, template: str, content: dict[str, Any]) -> bytes:
        images = self.images_in(content) | {"": placeholder()}
        return pdf.render(["witnesses/parts.typ", template], content, images, self.act.at)

    def own(self, session: WitnessSession, kind: type) -> list[Any]:
        return [r for r in self.records if r.stream == session.id and isinstance(r.event, kind)]

    def facts(self, facts: dict[str, str]) -> Facts:
        return [(label, value) for label, value in facts.items() if value]

    def when(self, moment: datetime | None) -> str:
        if moment is None:
            return ""
        local = moment.astimezone(self.act.department.zone)
        return customs.current().moment(local)


def _linked(rows: list[Any]) -> dict[UUID, Any]:
    """By id, with each one's relations leading to the others rather than to the database."""
    by_id = {row.id: row for row in rows}
    for row in rows:
        for field in row._meta.concrete_fields:
            if field.is_relation and (other := by_id.get(getattr(row, field.attname))):
                setattr(row, field.name, other)
    return by_id


def language_name(code: str) -> str:
    return str(translation.get_language_info(code)["name"])


def found_later(suspect: Suspect) -> str:
    """By any session about their perpetrator, so that no pick of them is read without it."""
    found = str(latest_finding(suspect.perpetrator, [suspect.person]))
    return f" (found later: {found.lower()})" * bool(found)
