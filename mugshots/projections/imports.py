from typing import Any

from ledger.registry import Record, projects
from mugshots.events import imports as events
from mugshots.models import Import, SavedMapping


@projects(events.ImportUploaded)
def import_uploaded(record: Record[events.ImportUploaded]) -> None:
    _put(Import, record, kind=record.event.kind, state=Import.State.UPLOADED, by_id=record.actor)


@projects(events.ImportConfirmed)
def import_confirmed(record: Record[events.ImportConfirmed]) -> None:
    _put(Import, record, state=Import.State.RUNNING, by_id=record.actor)


@projects(events.ImportStopped, events.ImportDiscarded)
def import_stopped_or_discarded(record: Record[Any]) -> None:
    stopped = isinstance(record.event, events.ImportStopped)
    _put(Import, record, state=Import.State.STOPPED if stopped else Import.State.DISCARDED)


@projects(events.ImportFinished)
def import_finished(record: Record[events.ImportFinished]) -> None:
    _put(Import, record, state=Import.State.FINISHED, **dict(record.event))


@projects(events.MappingSaved)
def mapping_saved(record: Record[events.MappingSaved]) -> None:
    event = record.event
    units = {"date_order": event.date_order or "", "weight_unit": event.weight_unit or ""}
    _put(SavedMapping, record, fields=list(event.fields), **units)


def _put(model: type[Import | SavedMapping], record: Record[Any], **columns: Any) -> None:
    if not model.objects.filter(id=record.stream).update(**columns):
        model.objects.create(**model.origin(record), **columns)
