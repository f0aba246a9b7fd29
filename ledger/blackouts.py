"""Blacking a name out of an event. Nothing else in a payload can ever be changed."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any
from uuid import uuid4

from django.db import transaction

from ledger import queries, store
from ledger.events import PayloadRestated, PayloadsErased
from ledger.models import Envelope, Payload
from ledger.store import Entry, Stamp

# One for each character, so that the text keeps its length and offsets into it stay true.
BLOCK = "█"


def texts_in(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Every string in a JSON value, after its dotted path."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(part, f"{path}.{key}" if path else str(key))


def blacked_out(value: Any, path: str, places: Collection[int]) -> Any:
    """A copy of a JSON value, without these characters of the string at that path."""
    key, _, rest = path.partition(".")
    if isinstance(value, dict):
        return value | {key: blacked_out(value[key], rest, places)}
    if isinstance(value, list):
        return [blacked_out(v, rest, places) if str(n) == key else v for n, v in enumerate(value)]
    return "".join(BLOCK if index in places else each for index, each in enumerate(value))


@transaction.atomic
def black_out(
    stamp: Stamp, changes: Mapping[Envelope, Mapping[str, set[int]]], *, order: str
) -> None:
    """Erase these events' payloads, and restate each without the characters given by path.

    The caller brings the projections into line, with an event of its own.
    """
    store.lock(stamp.chain)
    stand_ins = []
    for envelope, characters in changes.items():
        record = envelope.record()
        assert record
        payload = record.event.model_dump(mode="json")
        for path, places in characters.items():
            payload = blacked_out(payload, path, places)
        restated = PayloadRestated(order=order, position=record.position, payload=payload)
        stand_ins.append(Entry(record.stream, restated))
    positions = {envelope.position for envelope in changes}
    earlier = queries.history(stamp.chain, {envelope.stream for envelope in changes})
    for envelope in earlier.filter(type=PayloadRestated.event_type, payload__isnull=False):
        if PayloadRestated.model_validate_json(envelope.payload.text).position in positions:
            positions.add(envelope.position)
    warrant = PayloadsErased(order=order, streams=(), positions=tuple(sorted(positions)))
    if stand_ins and store.append(stamp, [*stand_ins, Entry(uuid4(), warrant)]):
        Payload.objects.filter(event__chain=stamp.chain, event__position__in=positions).delete()
