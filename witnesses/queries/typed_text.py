"""Where a case or a drill holds text that someone typed, in its events and in its rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from ledger.blackouts import texts_in
from ledger.models import Envelope
from ledger.queries import history
from witnesses.models import COLUMNS_OF_TEXT, Case, WitnessSession
from witnesses.queries.access import case_streams

# A drill has no case, so it stands for itself.
Subject = Case | WitnessSession

# Paths within a payload. Everything else is an id, a key or Mugbook's own wording.
TYPED = {
    *("reason", "grounds", "basis", "label", "name", "order", "taken_by", "text", "words"),
    *(f"details.{f}" for f in ("number", "offence", "place", "summary", "name", "contact")),
    *(f"conditions.{f}" for f in ("view", "present", "interpreter", "recording")),
    *(f"conditions.{f}" for f in ("why_not_blind", "why_no_recording")),
}


@dataclass(frozen=True)
class Passage:
    envelope: Envelope
    path: str
    text: str

    @property
    def where(self) -> str:
        what = self.envelope.type.partition(".")[2]
        field = self.path.rpartition(".")[2]
        return f"Event {self.envelope.position} ({what}: {field})".replace("_", " ")


def passages(subject: Subject) -> list[Passage]:
    """From the ledger, which also holds wording that was later corrected."""
    streams = case_streams(subject) if isinstance(subject, Case) else [subject.id]
    return [
        Passage(envelope, path, text)
        for envelope in history(subject.department_id, streams)
        if (record := envelope.record())
        for path, text in texts_in(record.event.model_dump(mode="json"))
        if text and path in TYPED
    ]


def projected_texts(subject: Subject) -> Iterator[tuple[UUID, str, str]]:
    """Each as its row's id, its path in the row, and the text."""
    for model, columns in COLUMNS_OF_TEXT.items():
        own = isinstance(subject, model)
        if own or isinstance(subject, Case):
            rows = model._default_manager.filter(**{"id" if own else "case": subject.id})
            for row in rows.order_by("position").values("id", *columns):
                yield from ((row["id"], path, text) for path, text in texts_in(row))
