from typing import Any

from accounts.actors import user_id
from ledger.registry import Record, projects
from mugshots.events import imports as events
from mugshots.models import Import, SavedMapping


@projects(events.ImportUploaded)
def import_uploaded(record: Record[events.ImportUploaded]) -> None:
    _put(Import, record, kind=record.event.kind, state=Import.State.UPLOADED, by_id=record.actor)


@projects(events.ImportArrived)
def import_arrived(record: Record[events.ImportArrived]) -> None:
    _put(Import, record, kind=Import.Kind.ROSTER, state=Import.State.UPLOADED, **dict(record.event))


@projects(events.ImportInterrupted)
def import_interrupted(record: Record[events.ImportInterrupted]) -> None:
    _put(Import, record, state=Import.State.UPLOADED)


@projects(events.ImportConfirmed)
def import_confirmed(record: Record[events.ImportConfirmed]) -> None:
    _put(Import, record, state=Import.State.RUNNING, by_id=user_id(record.actor))


@projects(events.ImportStopped, events.ImportDiscarded)
def import_stopped_or_discarded(record: Record[Any]) -> None:
    stopped = isinstance(record.event, events.ImportStopped)
    _put(Import, record, state=Import.State.STOPPED if stopped else Import.State.DISCARDED)


@projects(events.ImportFinished)
def import_finished(record: Record[events.ImportFinished]) -> None:
    _put(Import, record, state=Import.State.FINISHED, **dict(record.event))


@projects(events.MappingSaved, events.MappingSavedWithEncoding)
def mapping_saved(record: Record[events.MappingSaved]) -> None:
    said = {
        name: "" if value is None else value
        for name, value in record.event.model_dump(mode="json").items()
    }
    _put(SavedMapping, record, **said)


def _put(model: type[Import | SavedMapping], record: Record[Any], **columns: Any) -> None:
    if not model.objects.filter(id=record.stream).update(**columns):
        model.objects.create(**model.origin(record), **columns)
