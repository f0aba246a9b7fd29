from ledger.registry import Record, projects
from witnesses import events
from witnesses.models import Lineup, Witness, WitnessSession
from witnesses.terms import Finding, Stage


@projects(events.LineupBuilt)
def lineup_built(record: Record[events.LineupBuilt]) -> None:
    event = record.event
    Lineup.objects.create(
        **Lineup.origin(record),
        **event.model_dump(mode="json", exclude={"witness", "suspect"}),
        case_id=Witness.objects.get(id=event.witness).case_id,
        witness_id=event.witness,
        suspect_id=event.suspect,
    )


@projects(events.FillerSwapped)
def filler_swapped(record: Record[events.FillerSwapped]) -> None:
    lineup, event = Lineup.objects.get(id=record.stream), record.event
    lineup.passed_over.append(lineup.members[event.number].offender)
    lineup.fillers[event.number - 1] = event.filler.model_dump(mode="json")
    lineup.save(update_fields=["fillers", "passed_over"])


@projects(events.LineupDiscarded)
def lineup_discarded(record: Record[events.LineupDiscarded]) -> None:
    Lineup.objects.filter(id=record.stream).update(discarded=True)


@projects(events.LineupDrawn)
def lineup_drawn(record: Record[events.LineupDrawn]) -> None:
    columns = record.event.model_dump(mode="json")
    Lineup.objects.filter(id=columns.pop("lineup")).update(session=record.stream, **columns)


@projects(events.LineupDecided)
def lineup_decided(record: Record[events.LineupDecided]) -> None:
    event = record.event
    Lineup.objects.filter(session=record.stream).update(outcome=event.choice, seconds=event.seconds)
    WitnessSession.objects.filter(id=record.stream).update(stage=Stage.CONFIDENCE)


@projects(events.ConfidenceStated)
def confidence_stated(record: Record[events.ConfidenceStated]) -> None:
    Lineup.objects.filter(session=record.stream).update(confidence=record.event.percent)


@projects(events.Adjudicated)
def adjudicated(record: Record[events.Adjudicated]) -> None:
    event = record.event
    for lineup in Lineup.objects.filter(session=record.stream).select_related("suspect"):
        about_suspect = event.offender == lineup.suspect.person
        lineup.guilty = None
        if event.independent and event.finding == Finding.CONFIRMED:
            lineup.guilty = about_suspect
        elif event.independent and event.finding == Finding.EXCLUDED and about_suspect:
            lineup.guilty = False
        lineup.save(update_fields=["guilty"])
