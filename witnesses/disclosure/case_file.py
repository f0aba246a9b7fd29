"""What a pack's report is written from: what was recorded, and never a coding or a model."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.utils import translation

from accounts.acts import Act
from ledger.models import Envelope
from witnesses import events
from witnesses.disclosure.redaction import Redactor
from witnesses.models import Case, Showing, Witness, WitnessSession
from witnesses.queries.faces import faces, suspect_faces

Facts = list[tuple[str, str]]


class CaseFile:
    def __init__(
        self, act: Act, case: Case, envelopes: Sequence[Envelope], *, redacted: bool, order: str
    ) -> None:
        self.act, self.case, self.envelopes = act, case, envelopes
        self.redacted, self.order = redacted, order
        self.records = [record for envelope in envelopes if (record := envelope.record())]
        named = (events.WitnessAdded, events.WitnessCorrected)
        self.typed = Redactor(
            r.event.details for r in self.records if redacted and isinstance(r.event, named)
        )
        self.witnesses = list(case.witnesses.order_by("position"))
        self.sessions = list(case.sessions.order_by("position"))
        self.showings = list(
            Showing.objects.filter(session__case=case).order_by("position", "place")
        )
        shown = [showing.photo for showing in self.showings]
        self.faces = faces(case.department_id, shown, unseal=bool(order))
        self.suspects = dict(suspect_faces(case, unseal=bool(order)))

    @property
    def images(self) -> set[str]:
        return {s.sha256 for s in self.showings if s.sha256 and not self.faces[s.photo].withheld}

    def own(self, session: WitnessSession, kind: type) -> list[Any]:
        return [r for r in self.records if r.stream == session.id and isinstance(r.event, kind)]

    def facts(self, facts: dict[str, str]) -> Facts:
        return [(label, self.typed(value)) for label, value in facts.items() if value]

    def name(self, witness: Witness) -> str:
        return f"Witness {self.witnesses.index(witness) + 1}" if self.redacted else witness.name

    def when(self, moment: datetime | None) -> str:
        if moment is None:
            return ""
        local = moment.astimezone(self.act.department.zone)
        return f"{local.day} {local:%b %Y, %H:%M:%S}"


def language_name(code: str) -> str:
    return str(translation.get_language_info(code)["name"])
