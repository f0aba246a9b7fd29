from ledger.registry import Record, projects
from witnesses.events import presenting as events
from witnesses.models import Assignment, Lineup, Sighting, WitnessSession


@projects(events.LineupAssigned)
def lineup_assigned(record: Record[events.LineupAssigned]) -> None:
    event = record.event
    Assignment.objects.create(
        **Assignment.origin(record),
        case_id=Lineup.objects.get(id=event.lineup).case_id,
        lineup_id=event.lineup,
        officer_id=event.officer,
        assigned_by_id=record.actor,
        hides_case=event.blind,
        warns=event.blind,
    )


@projects(events.AssignmentTakenBack)
def assignment_taken_back(record: Record[events.AssignmentTakenBack]) -> None:
    Assignment.objects.filter(id=record.stream).update(taken_back=True)


@projects(events.WarningAccepted)
def warning_accepted(record: Record[events.WarningAccepted]) -> None:
    guards = ("warns", "hides_case") if record.event.open_case else ("warns",)
    Assignment.objects.filter(id=record.stream).update(**dict.fromkeys(guards, False))


@projects(events.PeopleShown)
def people_shown(record: Record[events.PeopleShown]) -> None:
    assert record.actor
    people = list(record.event.people)
    Sighting.objects.create(**Sighting.origin(record), user_id=record.actor, people=people)


@projects(events.StandingFound)
def standing_found(record: Record[events.StandingFound]) -> None:
    found = record.event.model_dump(mode="json")
    WitnessSession.objects.filter(id=record.stream).update(administration=found)


@projects(events.ReportSigned)
def report_signed(record: Record[events.ReportSigned]) -> None:
    session = WitnessSession.objects.get(id=record.stream)
    session.signatures.append({"username": record.event.username, "at": record.at.timestamp()})
    session.save(update_fields=["signatures"])
    own = Assignment.objects.filter(lineup__session=session, officer=record.actor)
    own.update(signed=True)
