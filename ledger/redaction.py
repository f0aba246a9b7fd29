"""Taking an expunged person's details out of an event. Nothing else in a payload can change."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import CharField, JSONField, Model, QuerySet, TextField

from ledger import queries, store
from ledger.events import PayloadRestated, PayloadsErased
from ledger.models import Envelope
from ledger.store import Entry, Stamp
from ledger.typed_text import texts_in, with_texts

# One for each character, so that the text keeps its length and offsets into it stay true.
BLOCK = "█"


def blacked_out(text: str, places: Collection[int]) -> str:
    return "".join(BLOCK if index in places else each for index, each in enumerate(text))


@transaction.atomic
def black_out(
    stamp: Stamp,
    changes: Mapping[Envelope, Mapping[str, str]],
    *,
    order: str,
    rows: Iterable[QuerySet],
) -> None:
    """Restate these events with the new texts given by path.

    A replay builds rows from the restated events. So wherever one of `rows` holds a copy of an
    old text, it gets the new one now.
    """
    payloads, instead = {}, dict[str, str]()
    for envelope, texts in changes.items():
        record = envelope.record()
        assert record
        before = record.event.model_dump(mode="json")
        instead |= {old: texts[path] for path, old in texts_in(before) if path in texts}
        payloads[envelope] = with_texts(before, texts.get)
    restate(stamp, payloads, order=order)
    for row in (row for some in rows if instead for row in some):
        if columns := replace_texts(row, instead):
            row.save(update_fields=columns)


@transaction.atomic
def restate(stamp: Stamp, changes: Mapping[Envelope, dict[str, Any]], *, order: str) -> None:
    """Erase these events' payloads, and append to each one's stream the payload given instead."""
    store.lock(stamp.chain)
    stand_ins = [
        Entry(each.stream, PayloadRestated(order=order, position=each.position, payload=payload))
        for each, payload in changes.items()
    ]
    positions = {envelope.position for envelope in changes}
    earlier = queries.history(stamp.chain, {envelope.stream for envelope in changes})
    for envelope in earlier.filter(type=PayloadRestated.event_type, payload__isnull=False):
        if PayloadRestated.model_validate_json(envelope.payload.text).position in positions:
            positions.add(envelope.position)
    warrant = PayloadsErased(order=order, streams=(), positions=tuple(sorted(positions)))
    if stand_ins and store.append(stamp, [*stand_ins, Entry(uuid4(), warrant)]):
        store.delete_payloads(stamp.chain, positions)


def replace_texts(row: Model, instead: Mapping[str, str]) -> list[str]:
    """In memory, wherever a column holds one of the keys as a whole text. Names those changed."""
    changed = []
    for field in row._meta.concrete_fields:
        if isinstance(field, CharField | TextField | JSONField) and not field.choices:
            before = getattr(row, field.name)
            after = with_texts(before, lambda _, text: instead.get(text, text))
            if after != before:
                setattr(row, field.name, after)
                changed.append(field.name)
    return changed
