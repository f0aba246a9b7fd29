from collections.abc import Sequence
from typing import Any
from uuid import uuid5

from analytics import events, facts
from analytics.models import ExposureFact, NightlyRun
from ledger.registry import Record, projects, projects_many
from witnesses.events.adjudications import Adjudicated
from witnesses.events.lineups import LineupDecided, LineupReinstated, LineupVoided
from witnesses.events.sessions import SessionResumed
from witnesses.events.viewings import (
    ConfidenceStated,
    OutcomeRecorded,
    PageReopened,
    SessionAbandoned,
    StudyDrillScored,
)
from witnesses.terms import Finding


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


@projects_many(
    OutcomeRecorded,
    LineupDecided,
    StudyDrillScored,
    SessionAbandoned,
    SessionResumed,
    ConfidenceStated,
    PageReopened,
    LineupVoided,
    LineupReinstated,
)
def session_moved(records: Sequence[Record[Any]]) -> None:
    facts.refresh({record.stream for record in records})


@projects_many(Adjudicated)
def adjudicated(records: Sequence[Record[Adjudicated]]) -> None:
    for record in records:
        # One by one, so that a replay forgets just what was forgotten at the time.
        event = record.event
        is_truth = event.finding == Finding.CONFIRMED and event.independent
        facts.forget_reranking(record.stream, unless_about=event.offender if is_truth else None)
    facts.refresh({record.stream for record in records})


@projects(events.TargetsRanked)
def targets_ranked(record: Record[events.TargetsRanked]) -> None:
    found = record.event.searches
    facts.refresh([each.session for each in found], found)


@projects(events.ExposureCounted)
def exposure_counted(record: Record[events.ExposureCounted]) -> None:
    census = record.event.census.model_dump(mode="json")
    NightlyRun.objects.filter(id=record.stream).update(census=census)
    rows = (
        each.model_dump() | {"attribute": attribute, "group": group, "shown": shown}
        for each in record.event.exposures
        for attribute, groups in each.shown.items()
        for group, shown in groups.items()
    )
    ExposureFact.objects.bulk_create(
        (
            ExposureFact(id=uuid5(record.stream, str(index)), department_id=record.chain, **row)
            for index, row in enumerate(rows)
        ),
        batch_size=2000,
    )
