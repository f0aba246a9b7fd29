from typing import Any

from ledger.registry import Record, projects
from mugshots.events.imports import (
    ImportConfirmed,
    ImportDiscarded,
    ImportFinished,
    ImportStopped,
    ImportUploaded,
    MappingSaved,
)
from mugshots.models import Import, SavedMapping


@projects(ImportUploaded)
def import_uploaded(record: Record[ImportUploaded]) -> None:
    _put(Import, record, kind=record.event.kind, state=Import.State.UPLOADED, by_id=record.actor)


@projects(ImportConfirmed)
def import_confirmed(record: Record[ImportConfirmed]) -> None:
    _put(Import, record, state=Import.State.RUNNING, by_id=record.actor)


@projects(ImportStopped, ImportDiscarded)
def import_stopped_or_discarded(record: Record[Any]) -> None:
    stopped = isinstance(record.event, ImportStopped)
    _put(Import, record, state=Import.State.STOPPED if stopped else Import.State.DISCARDED)


@projects(ImportFinished)
def import_finished(record: Record[ImportFinished]) -> None:
    _put(Import, record, state=Import.State.FINISHED, **dict(record.event))


@projects(MappingSaved)
def mapping_saved(record: Record[MappingSaved]) -> None:
    event = record.event
    units = {"date_order": event.date_order or "", "weight_unit": event.weight_unit or ""}
    _put(SavedMapping, record, fields=list(event.fields), **units)


def _put(model: type[Import | SavedMapping], record: Record[Any], **columns: Any) -> None:
    if not model.objects.filter(id=record.stream).update(**columns):
        model.objects.create(**model.origin(record), **columns)
