import json
from typing import ClassVar
from uuid import UUID

from django.db import models

from ledger.events import PayloadRestated
from ledger.registry import TYPES, Event, Record

INSTALLATION = UUID(int=0)


class Projection(models.Model):
    """A table that only event handlers write, and that replay can rebuild."""

    # Columns that no event holds, such as a password. Replay leaves them as they are.
    unprojected: ClassVar[tuple[str, ...]] = ()

    class Meta:
        abstract = True


class Chain(models.Model):
    """The head of a department's chain, or the installation's. Locking it serialises writers."""

    id = models.UUIDField(primary_key=True)
    position = models.BigIntegerField()
    hash = models.BinaryField()

    def __str__(self) -> str:
        return str(self.id)


class Envelope(models.Model):
    """The part of an event that never changes. It holds no personal data."""

    id = models.UUIDField(primary_key=True)
    chain = models.UUIDField()
    position = models.BigIntegerField()
    stream = models.UUIDField()
    version = models.IntegerField()
    type = models.TextField()
    schema = models.SmallIntegerField()
    actor = models.UUIDField(null=True)
    occurred_at = models.DateTimeField()
    recorded_at = models.DateTimeField()
    request_id = models.UUIDField()
    idempotency_key = models.TextField(null=True)
    request_digest = models.TextField(null=True)
    payload_digest = models.BinaryField()
    previous_hash = models.BinaryField()
    hash = models.BinaryField()

    class Meta:
        db_table = "ledger_event"
        verbose_name = "event"
        constraints = [
            models.UniqueConstraint(fields=["chain", "position"], name="one_event_per_position"),
            models.UniqueConstraint(
                fields=["stream", "chain", "version"], name="one_event_per_version"
            ),
            models.UniqueConstraint(
                fields=["chain", "idempotency_key"],
                condition=models.Q(idempotency_key__isnull=False),
                name="one_event_per_key",
            ),
        ]
        indexes = [models.Index(fields=["chain", "type", "position"], name="events_by_type")]

    def __str__(self) -> str:
        return f"Event {self.position}"

    def record(self) -> Record[Event] | None:
        """None once the payload has been erased, unless it was restated."""
        if hasattr(self, "payload"):
            text = self.payload.text
        elif not (text := restated(self.chain, stream=self.stream).get(self.position, "")):
            return None
        event = TYPES[self.type, self.schema].model_validate_json(text)
        return Record(
            self.chain,
            self.position,
            self.stream,
            self.version,
            self.actor,
            self.occurred_at,
            event,
        )

    def sentence(self) -> str:
        record = self.record()
        return record.event.sentence() if record else "The contents of this event were erased."


class Payload(models.Model):
    """The erasable part. Text rather than jsonb, which would rewrite what was hashed."""

    event = models.OneToOneField(
        Envelope, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="payload"
    )
    salt = models.BinaryField()
    text = models.TextField()

    def __str__(self) -> str:
        return f"Payload of {self.event_id}"


def restated(chain: UUID, **among: UUID) -> dict[int, str]:
    """By position, the texts that stand in for erased payloads."""
    events = Envelope.objects.filter(chain=chain, type=PayloadRestated.event_type, **among)
    texts = Payload.objects.filter(event__in=events).values_list("text", flat=True)
    stand_ins = map(PayloadRestated.model_validate_json, texts)
    return {each.position: json.dumps(each.payload, ensure_ascii=False) for each in stand_ins}
