from typing import Any
from uuid import UUID, uuid5

from django.db.models import F, QuerySet

from ledger.postgres import copy_rows
from ledger.registry import Record, projects
from witnesses.events import sessions as events
from witnesses.events.adjudications import Adjudicated
from witnesses.events.lineups import LineupPrinted
from witnesses.events.viewings import (
    ConfidenceStated,
    MarksChanged,
    OutcomeRecorded,
    PageAnswered,
    PageReopened,
    PageShown,
    RevisionStarted,
    SearchRun,
    SessionAbandoned,
    StudyDrillScored,
)
from witnesses.models import Page, Search, Showing, Witness, WitnessSession, hot_path
from witnesses.terms import Finding, Kind, Outcome, Stage, Verdict, Why


@projects(events.SessionStarted)
def session_started(record: Record[events.SessionStarted]) -> None:
    event = record.event
    _start(
        record,
        kind=event.kind,
        stage=Stage.INSTRUCTIONS if event.kind == Kind.LINEUP else Stage.STATEMENT,
        witness_id=event.witness,
        case_id=Witness.objects.get(id=event.witness).case_id,
        perpetrator_id=event.perpetrator,
    )


@projects(
    events.ConditionsRecorded,
    events.TickedConditionsRecorded,
    events.LanguageChosen,
    events.IncidentCorrected,
)
def columns_set(record: Record[Any]) -> None:
    """These events' fields are named as the session's columns are."""
    _session(record).update(**record.event.model_dump(mode="json"))


@projects(events.LanguageCorrected)
def language_corrected(record: Record[events.LanguageCorrected]) -> None:
    """Instructions that were acknowledged in the wrong language are given again."""
    _session(record).update(language=record.event.language)
    _session(record).filter(stage=Stage.QUESTIONS).update(stage=Stage.INSTRUCTIONS)


@projects(events.PaperDescriptionRecorded)
def paper_description_recorded(record: Record[events.PaperDescriptionRecorded]) -> None:
    trains = False if record.event.after_photos else F("trains")
    _session(record).update(paper=record.event.model_dump(mode="json"), trains=trains)


@projects(events.DrillStarted)
def drill_started(record: Record[events.DrillStarted]) -> None:
    stage = Stage.QUESTIONS if record.event.study_search else Stage.STATEMENT
    _start(record, kind=Kind.DRILL, stage=stage, **record.event.model_dump(exclude={"terms"}))


@projects(events.TargetShown)
def target_shown(record: Record[events.TargetShown]) -> None:
    _session(record).update(target_shown_at=record.at)


@projects(events.FiltersSet)
def filters_set(record: Record[events.FiltersSet]) -> None:
    _session(record).update(filters=record.event.filters.model_dump(mode="json"))


@projects(events.StatementGiven)
def statement_given(record: Record[events.StatementGiven]) -> None:
    earlier = _session(record).values_list("statements", flat=True).get()
    statement = {"text": record.event.text, "at": record.at.timestamp()}
    stage = F("stage") if record.event.addition else Stage.INSTRUCTIONS
    _session(record).update(statements=[*earlier, statement], stage=stage)


@projects(events.InstructionsAcknowledged)
def instructions_acknowledged(record: Record[events.InstructionsAcknowledged]) -> None:
    _session(record).update(instructions_version=record.event.version, stage=Stage.QUESTIONS)


@projects(events.QuestionAsked, events.QuestionAskedWithProgress)
def question_asked(record: Record[events.QuestionAsked]) -> None:
    search, event = hot_path.latest_search(record.stream), record.event
    progress = event.model_dump(include={"left"})
    search.questions.append(_question(event.feature, event.why, event.enough) | progress)
    hot_path.update_search(search.id, questions=search.questions)


@projects(events.AnswersGiven)
def answers_given(record: Record[events.AnswersGiven]) -> None:
    search, event = hot_path.latest_search(record.stream), record.event
    questions = {question["feature"]: question for question in search.questions}
    for key, value in event.answers.items():
        question = questions.setdefault(key, _question(key, event.unasked, False))
        if question["why"] == Why.DERIVED:
            question["why"] = event.unasked
        question.update(answered=True, value=value, certain=key in event.certain)
    search.questions = list(questions.values())
    hot_path.update_search(search.id, questions=search.questions)


@projects(SearchRun)
def search_run(record: Record[SearchRun]) -> None:
    result = record.event.result
    hot_path.update_search(
        hot_path.latest_search(record.stream).id,
        filters=record.event.filters.model_dump(mode="json"),
        ranked=result.model_dump(mode="json"),
        model=result.model,
        target_rank=result.target_rank,
    )
    hot_path.set_viewing(record.stream)


@projects(PageShown)
def page_shown(record: Record[PageShown]) -> None:
    _add_page(record, record.event.number)


@projects(LineupPrinted)
def lineup_printed(record: Record[LineupPrinted]) -> None:
    _add_page(record, 1)


def _add_page(record: Record[PageShown | LineupPrinted], number: int) -> None:
    event, page = record.event, _page_id(record.stream, number)
    common = Page.origin(record) | {"session_id": record.stream}
    search = hot_path.latest_search_id(record.stream)
    copy_rows(Page, [common | {"id": page, "search_id": search, "number": number, "verdict": ""}])
    shown = [
        common
        | {"id": uuid5(page, str(place)), "page_id": page, "place": place, "verdict": ""}
        | dict(photo)
        for place, photo in enumerate(event.photos, start=1)
    ]
    copy_rows(Showing, shown)
    hot_path.set_viewing(record.stream, more_photos=len(shown))


@projects(PageAnswered)
def page_answered(record: Record[PageAnswered]) -> None:
    event, page = record.event, _page_id(record.stream, record.event.number)
    Page.objects.filter(id=page).update(verdict=event.verdict, answered_at=record.at)
    # The answer has the last word on marks that were saved while the page was open.
    Showing.objects.filter(page=page, verdict=Verdict.SIMILAR).update(verdict="")
    Showing.objects.filter(page=page, place__in=event.similar).update(verdict=Verdict.SIMILAR)
    if event.picked:
        Showing.objects.filter(page=page, place=event.picked).update(verdict=Verdict.PICKED)


@projects(PageReopened)
def page_reopened(record: Record[PageReopened]) -> None:
    page = Page.objects.filter(id=_page_id(record.stream, record.event.number))
    page.update(verdict="", answered_at=None, reopened_at=record.at)
    _session(record).update(outcome="", stage=Stage.VIEWING)


@projects(RevisionStarted)
def revision_started(record: Record[RevisionStarted]) -> None:
    earlier = hot_path.latest_search(record.stream)
    _new_search(
        record,
        earlier.number + 1,
        questions=[q for q in earlier.questions if q["answered"]],
        particulars=earlier.particulars,
        confirmation=earlier.confirmation,
        stood_out=earlier.stood_out,
    )
    _session(record).update(stage=Stage.QUESTIONS)


@projects(OutcomeRecorded)
def outcome_recorded(record: Record[OutcomeRecorded]) -> None:
    outcome = record.event.outcome
    # Older events say "could not say" also of a witness who answered nothing.
    unsure = Page.objects.filter(session=record.stream, verdict=Verdict.CANNOT_SAY)
    if outcome == Outcome.CANNOT_SAY and not unsure.exists():
        outcome = Outcome.UNANSWERED
    _session(record).update(outcome=outcome, picked=record.event.picked, stage=Stage.CONFIDENCE)


@projects(ConfidenceStated)
def confidence_stated(record: Record[ConfidenceStated]) -> None:
    _session(record).update(
        confidence=record.event.percent,
        confidence_words=record.event.words,
        stage=Stage.FINISHED,
        closed_at=record.at,
    )


@projects(StudyDrillScored, events.DescriptionCompleted)
def finished_without_photos(record: Record[Any]) -> None:
    _session(record).update(stage=Stage.FINISHED, closed_at=record.at)


@projects(SessionAbandoned)
def session_abandoned(record: Record[SessionAbandoned]) -> None:
    _session(record).update(stage=Stage.ABANDONED, closed_at=record.at)


@projects(Adjudicated)
def adjudicated(record: Record[Adjudicated]) -> None:
    event = record.event
    is_truth = event.finding == Finding.CONFIRMED and event.independent
    _session(record).update(
        finding=event.finding,
        finding_about=event.offender,
        basis=event.basis,
        independent=event.independent,
        target=event.offender if is_truth else None,
    )


def _start(record: Record[Any], **columns: Any) -> None:
    terms = dict(record.event.terms)
    WitnessSession.objects.create(**WitnessSession.origin(record), **terms, **columns)
    if columns["kind"] != Kind.LINEUP:
        _new_search(record, 1, questions=[])


def _new_search(record: Record[Any], number: int, **columns: Any) -> None:
    Search.objects.create(
        **Search.origin(record) | {"id": uuid5(record.stream, f"search {number}")},
        session_id=record.stream,
        number=number,
        **columns,
    )


def _question(feature: str, why: str, enough: bool) -> dict[str, Any]:
    unanswered = {"answered": False, "value": None, "certain": False}
    return {"feature": feature, "why": why, "enough": enough, **unanswered}


def _session(record: Record[Any]) -> QuerySet[WitnessSession]:
    return WitnessSession.objects.filter(id=record.stream)


def _page_id(session: UUID, number: int) -> UUID:
    return uuid5(session, f"page {number}")


@projects(MarksChanged)
def marks_changed(record: Record[MarksChanged]) -> None:
    event = record.event
    on_page = Showing.objects.filter(session=record.stream, page__number=event.number)
    on_page.filter(place__in=event.ticked).update(verdict=Verdict.SIMILAR)
    on_page.filter(place__in=event.unticked).update(verdict="")
