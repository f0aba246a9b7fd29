from typing import Any

from ledger.registry import Record, projects
from witnesses.events.opening import DescriptionConfirmed, PartsChosen, StatementRead
from witnesses.models import Search, WitnessSession, hot_path
from witnesses.terms import IN_OPENING, Why


@projects(StatementRead)
def statement_read(record: Record[StatementRead]) -> None:
    session, event = WitnessSession.objects.filter(id=record.stream), record.event
    earlier = session.values_list("proposals", flat=True).get()
    new = [p.model_dump(mode="json") | {"statement": event.statement} for p in event.proposals]
    session.update(proposals=earlier + new)


@projects(DescriptionConfirmed)
def description_confirmed(record: Record[DescriptionConfirmed]) -> None:
    search, event = hot_path.latest_search(record.stream), record.event
    shown = WitnessSession.objects.get(id=record.stream).proposals[: len(event.decisions)]
    proposed = {each["key"] for each in shown if each["fact"] == "answer"}
    questions = {q["feature"]: q for q in _answered(search) if q["why"] != Why.DERIVED}
    for key, value in (event.answers | event.derived).items():
        why = Why.STATEMENT if key in proposed else Why.OPENING
        question = questions.setdefault(key, {"feature": key, "why": why, "enough": False})
        certain = question.get("certain", False) and question["value"] == value
        question.update(answered=True, value=value, certain=certain)
        if key in event.derived:
            question["why"] = Why.DERIVED
    Search.objects.filter(id=search.id).update(
        # What was dropped is no skip: the feature can still be asked.
        questions=[q for q in questions.values() if q["value"] or q["why"] not in IN_OPENING],
        particulars=event.particulars.model_dump(mode="json"),
        confirmation=event.model_dump(mode="json", include={"decisions", "on_paper"}),
    )


@projects(PartsChosen)
def parts_chosen(record: Record[PartsChosen]) -> None:
    search = hot_path.latest_search(record.stream)
    Search.objects.filter(id=search.id).update(
        questions=_answered(search), stood_out=list(record.event.parts)
    )


def _answered(search: Search) -> list[dict[str, Any]]:
    return [question for question in search.questions if question["answered"]]
