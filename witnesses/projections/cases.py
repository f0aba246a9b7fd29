from typing import Any
from uuid import uuid5

from ledger.registry import Record, projects
from witnesses.events.cases import (
    CaseAssigned,
    CaseClosed,
    CaseCorrected,
    CaseLogged,
    CaseReopened,
    OverrideDecided,
    OverrideRequested,
    OverrideUsed,
    PerpetratorLabelled,
    WitnessAdded,
    WitnessCorrected,
)
from witnesses.models import (
    Case,
    Override,
    Perpetrator,
    Witness,
)
from witnesses.terms import Decision, Status


@projects(CaseLogged)
def case_logged(record: Record[CaseLogged]) -> None:
    event = record.event
    Case.objects.create(
        **Case.origin(record),
        **dict(event.details),
        logged_by_id=record.actor,
        officers=list(event.officers),
        restricted=event.restricted,
    )
    _label_perpetrator(record, 1, "")


@projects(CaseCorrected)
def case_corrected(record: Record[CaseCorrected]) -> None:
    Case.objects.filter(id=record.stream).update(**dict(record.event.details))


@projects(WitnessAdded)
def witness_added(record: Record[WitnessAdded]) -> None:
    event = record.event
    Witness.objects.create(**Witness.origin(record), case_id=event.case, **dict(event.details))


@projects(WitnessCorrected)
def witness_corrected(record: Record[WitnessCorrected]) -> None:
    Witness.objects.filter(id=record.stream).update(**dict(record.event.details))


@projects(CaseAssigned)
def case_assigned(record: Record[CaseAssigned]) -> None:
    Case.objects.filter(id=record.stream).update(
        officers=list(record.event.officers), restricted=record.event.restricted
    )


@projects(CaseClosed)
def case_closed(record: Record[CaseClosed]) -> None:
    Case.objects.filter(id=record.stream).update(status=Status.CLOSED)


@projects(CaseReopened)
def case_reopened(record: Record[CaseReopened]) -> None:
    Case.objects.filter(id=record.stream).update(status=Status.OPEN)


@projects(PerpetratorLabelled)
def perpetrator_labelled(record: Record[PerpetratorLabelled]) -> None:
    _label_perpetrator(record, record.event.number, record.event.label)


@projects(OverrideRequested)
def override_requested(record: Record[OverrideRequested]) -> None:
    event = record.event
    Override.objects.create(
        **Override.origin(record),
        case_id=Witness.objects.get(id=event.witness).case_id,
        witness_id=event.witness,
        kind=event.kind,
        suspect_id=event.suspect,
        reason=event.reason,
        requested_by_id=record.actor,
    )


@projects(OverrideDecided)
def override_decided(record: Record[OverrideDecided]) -> None:
    Override.objects.filter(id=record.stream).update(
        decision=Decision.GRANTED if record.event.granted else Decision.REFUSED,
        decided_by=record.actor,
        decided_at=record.at,
        decision_reason=record.event.reason,
    )


@projects(OverrideUsed)
def override_used(record: Record[OverrideUsed]) -> None:
    Override.objects.filter(id=record.stream).update(session=record.event.session)


def _label_perpetrator(record: Record[Any], number: int, label: str) -> None:
    id = uuid5(record.stream, f"perpetrator {number}")
    if not Perpetrator.objects.filter(id=id).update(label=label):
        Perpetrator.objects.create(
            **Perpetrator.origin(record) | {"id": id},
            case_id=record.stream,
            number=number,
            label=label,
        )
