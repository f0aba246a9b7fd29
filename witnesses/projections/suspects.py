from ledger.registry import Record, projects
from witnesses import events
from witnesses.models import Perpetrator, Suspect


@projects(events.SuspectNamed)
def suspect_named(record: Record[events.SuspectNamed]) -> None:
    columns = dict(record.event)
    perpetrator = Perpetrator.objects.get(id=columns.pop("perpetrator"))
    Suspect.objects.create(
        **Suspect.origin(record), **columns, perpetrator=perpetrator, case_id=perpetrator.case_id
    )


@projects(events.SuspectRated)
def suspect_rated(record: Record[events.SuspectRated]) -> None:
    Suspect.objects.filter(id=record.stream).update(looks=record.event.looks)


@projects(events.SuspectPhotoExpunged)
def suspect_photo_expunged(record: Record[events.SuspectPhotoExpunged]) -> None:
    Suspect.objects.filter(id=record.stream).update(original_sha256="", shown_sha256="")


@projects(events.SuspectCleared)
def suspect_cleared(record: Record[events.SuspectCleared]) -> None:
    Suspect.objects.filter(id=record.stream).update(cleared=True)
