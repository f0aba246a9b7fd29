from ledger.queries import history
from ledger.registry import Record, projects
from witnesses.events import lineups as events
from witnesses.events.adjudications import Adjudicated
from witnesses.events.lineup_changes import LineupPhotosChanged, SuspectPhotoChosen
from witnesses.events.overrides import LineupOverrideRequested, OverrideLapsed
from witnesses.events.viewings import ConfidenceStated
from witnesses.models import Lineup, Override, Showing, Witness, WitnessSession
from witnesses.projections.cases import override_requested
from witnesses.terms import Choice, Decision, Finding, Stage, Verdict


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


@projects(SuspectPhotoChosen)
def suspect_photo_chosen(record: Record[SuspectPhotoChosen]) -> None:
    chosen = record.event.model_dump(mode="json")
    Lineup.objects.filter(id=record.stream).update(
        suspect_photo=chosen["photo"], framing=chosen["framing"]
    )


@projects(LineupPhotosChanged)
def lineup_photos_changed(record: Record[LineupPhotosChanged]) -> None:
    Lineup.objects.filter(id=record.stream).update(**record.event.model_dump(mode="json"))


@projects(LineupOverrideRequested)
def lineup_override_requested(record: Record[LineupOverrideRequested]) -> None:
    override_requested(record)
    Override.objects.filter(id=record.stream).update(lineup=record.event.lineup)


@projects(OverrideLapsed)
def override_lapsed(record: Record[OverrideLapsed]) -> None:
    Override.objects.filter(id=record.stream).update(decision=Decision.LAPSED)


@projects(events.LineupDiscarded)
def lineup_discarded(record: Record[events.LineupDiscarded]) -> None:
    Lineup.objects.filter(id=record.stream).update(discarded=True)


@projects(events.LineupDrawn, events.LineupDrawnWithEstimate)
def lineup_drawn(record: Record[events.LineupDrawn]) -> None:
    columns = record.event.model_dump(mode="json")
    Lineup.objects.filter(id=columns.pop("lineup")).update(session=record.stream, **columns)
    drawn = Lineup.objects.filter(session=record.stream)
    drawn.update(files=sorted(drawn.get().copies))


@projects(events.LineupPrinted)
def lineup_printed(record: Record[events.LineupPrinted]) -> None:
    version = record.event.instructions_version
    Lineup.objects.filter(session=record.stream).update(printed_version=version)


@projects(events.LineupDecided)
def lineup_decided(record: Record[events.LineupDecided]) -> None:
    """By the pages, since older events call "cannot say" a rejection."""
    lineup = Lineup.objects.get(session=record.stream)
    lineup.outcome = Choice.VOID if lineup.is_void else lineup.choice_made()
    lineup.seconds = record.event.seconds
    lineup.save(update_fields=["outcome", "seconds"])
    showings = Showing.objects.filter(session=record.stream)
    pick = showings.filter(verdict=Verdict.PICKED).first()
    if pick and lineup.on_paper and lineup.is_sequential:
        # The sheets after the pick were printed, but never turned over.
        showings.filter(place__gt=pick.place).delete()
    session = WitnessSession.objects.filter(id=record.stream)
    session.update(stage=Stage.CONFIDENCE, photos_seen=showings.count())


@projects(events.PaperResultEntered)
def paper_result_entered(record: Record[events.PaperResultEntered]) -> None:
    times = record.event.model_dump(exclude={"photos_seen"})
    Lineup.objects.filter(session=record.stream).update(**times)
    WitnessSession.objects.filter(id=record.stream).update(closed_at=record.at)


@projects(events.LineupVoided)
def lineup_voided(record: Record[events.LineupVoided]) -> None:
    """It stops at once, unless an answer already given, on paper or screen, has yet to come in."""
    Lineup.objects.filter(session=record.stream).update(
        outcome=Choice.VOID,
        voided_at=record.at,
        voided_afterwards=record.event.afterwards,
        losses=[loss.model_dump(mode="json") for loss in record.event.losses],
    )
    undecided = WitnessSession.objects.filter(
        id=record.stream,
        lineup__on_paper=False,
        stage__in=[Stage.INSTRUCTIONS, Stage.QUESTIONS, Stage.VIEWING],
    )
    undecided.update(stage=Stage.ABANDONED, closed_at=record.at)


@projects(events.LineupReinstated)
def lineup_reinstated(record: Record[events.LineupReinstated]) -> None:
    lineup = Lineup.objects.get(session=record.stream)
    decided = history(record.chain, [record.stream]).filter(type=events.LineupDecided.event_type)
    Lineup.objects.filter(id=lineup.id).update(
        outcome=lineup.choice_made() if decided.exists() else "",
        voided_at=None,
        voided_afterwards=False,
        losses=[],
    )


@projects(ConfidenceStated)
def confidence_stated(record: Record[ConfidenceStated]) -> None:
    Lineup.objects.filter(session=record.stream).update(confidence=record.event.percent)


@projects(Adjudicated)
def adjudicated(record: Record[Adjudicated]) -> None:
    event = record.event
    for lineup in Lineup.objects.filter(session=record.stream).select_related("suspect"):
        about_suspect = event.offender == lineup.suspect.person
        lineup.guilty = None
        if event.independent and event.finding == Finding.CONFIRMED:
            lineup.guilty = about_suspect
        elif event.independent and event.finding == Finding.EXCLUDED and about_suspect:
            lineup.guilty = False
        lineup.save(update_fields=["guilty"])
