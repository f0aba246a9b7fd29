from typing import Any
from uuid import UUID, uuid5

from ledger.registry import Record, projects
from witnesses.events import cases as events
from witnesses.events.links import CasesLinked, CasesUnlinked, WitnessCarried, WitnessRecognised
from witnesses.models import Case, CaseLink, Override, Perpetrator, Witness
from witnesses.terms import Decision, Status


@projects(events.CaseLogged)
def case_logged(record: Record[events.CaseLogged]) -> None:
    event = record.event
    Case.objects.create(
        **Case.origin(record),
        **dict(event.details),
        logged_by_id=record.actor,
        officers=list(event.officers),
        restricted=event.restricted,
    )
    _label_perpetrator(record, 1, "")


@projects(events.CaseCorrected)
def case_corrected(record: Record[events.CaseCorrected]) -> None:
    Case.objects.filter(id=record.stream).update(**dict(record.event.details))


@projects(CasesLinked)
def cases_linked(record: Record[CasesLinked]) -> None:
    event = record.event
    CaseLink.objects.create(**CaseLink.origin(record), first_id=event.first, second_id=event.second)


@projects(CasesUnlinked)
def cases_unlinked(record: Record[CasesUnlinked]) -> None:
    CaseLink.objects.filter(id=record.stream).update(removed=True)


@projects(events.WitnessAdded, WitnessCarried)
def witness_added(record: Record[events.WitnessAdded | WitnessCarried]) -> None:
    event = record.event
    Witness.objects.create(
        **Witness.origin(record),
        **dict(event.details),
        case_id=event.case,
        individual=_individual(event.source)
        if isinstance(event, WitnessCarried)
        else record.stream,
    )


@projects(WitnessRecognised)
def witness_recognised(record: Record[WitnessRecognised]) -> None:
    own = Witness.objects.filter(individual=_individual(record.stream))
    own.update(individual=_individual(record.event.source))


@projects(events.WitnessCorrected)
def witness_corrected(record: Record[events.WitnessCorrected]) -> None:
    Witness.objects.filter(id=record.stream).update(**dict(record.event.details))


@projects(events.CaseAssigned)
def case_assigned(record: Record[events.CaseAssigned]) -> None:
    Case.objects.filter(id=record.stream).update(
        officers=list(record.event.officers), restricted=record.event.restricted
    )


@projects(events.CaseClosed)
def case_closed(record: Record[events.CaseClosed]) -> None:
    Case.objects.filter(id=record.stream).update(status=Status.CLOSED)


@projects(events.CaseReopened)
def case_reopened(record: Record[events.CaseReopened]) -> None:
    Case.objects.filter(id=record.stream).update(status=Status.OPEN)


@projects(events.PerpetratorLabelled)
def perpetrator_labelled(record: Record[events.PerpetratorLabelled]) -> None:
    _label_perpetrator(record, record.event.number, record.event.label)


@projects(events.OverrideRequested)
def override_requested(record: Record[events.OverrideRequested]) -> None:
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


@projects(events.OverrideDecided)
def override_decided(record: Record[events.OverrideDecided]) -> None:
    Override.objects.filter(id=record.stream).update(
        decision=Decision.GRANTED if record.event.granted else Decision.REFUSED,
        decided_by=record.actor,
        decided_at=record.at,
        decision_reason=record.event.reason,
    )


@projects(events.OverrideUsed)
def override_used(record: Record[events.OverrideUsed]) -> None:
    Override.objects.filter(id=record.stream).update(session=record.event.session)


def _individual(witness: UUID) -> UUID:
    return Witness.objects.get(id=witness).individual


def _label_perpetrator(record: Record[Any], number: int, label: str) -> None:
    id = uuid5(record.stream, f"perpetrator {number}")
    if not Perpetrator.objects.filter(id=id).update(label=label):
        Perpetrator.objects.create(
            **Perpetrator.origin(record) | {"id": id},
            case_id=record.stream,
            number=number,
            label=label,
        )
