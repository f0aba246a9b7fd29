"""Where a case or a drill holds text that someone typed, in its events and in its rows."""

from dataclasses import dataclass

from django.db.models import QuerySet

from ledger.models import Envelope
from ledger.queries import history
from ledger.typed_text import typed_texts
from witnesses.models import Case, Perpetrator, WitnessSession
from witnesses.queries.access import STREAMED, case_streams

# A drill has no case, so it stands for itself.
Subject = Case | WitnessSession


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
        for path, text in typed_texts(record.event)
    ]


def rows_of(subject: Subject) -> list[QuerySet]:
    """All that can hold a copy of its typed text."""
    own = type(subject).objects.filter(id=subject.id)
    if isinstance(subject, WitnessSession):
        return [own]
    return [own, *(model.objects.filter(case=subject) for model in (Perpetrator, *STREAMED))]
