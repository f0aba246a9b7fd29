from typing import Any

from analytics import events
from analytics.models import NightlyRun
from ledger.registry import Record, projects


@projects(events.RunStarted)
def run_started(record: Record[events.RunStarted]) -> None:
    status = NightlyRun.Status.RUNNING
    NightlyRun.objects.create(**NightlyRun.origin(record), night=record.event.night, status=status)


@projects(events.RunCompleted, events.RunFailed)
def run_ended(record: Record[Any]) -> None:
    failed = isinstance(record.event, events.RunFailed)
    NightlyRun.objects.filter(id=record.stream).update(
        status=NightlyRun.Status.FAILED if failed else NightlyRun.Status.COMPLETED,
        finished_at=record.at,
        **dict(record.event),
    )
