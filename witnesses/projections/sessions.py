from typing import Any
from uuid import UUID, uuid5

from django.db.models import F, QuerySet

from ledger.postgres import copy_rows, prepared, update
from ledger.registry import Record, projects
from witnesses.events.adjudications import Adjudicated
from witnesses.events.lineups import LineupPrinted
from witnesses.events.sessions import (
    AnswersGiven,
    ConditionsRecorded,
    DescriptionCompleted,
    DrillStarted,
    FiltersSet,
    IncidentCorrected,
    InstructionsAcknowledged,
    LanguageChosen,
    LanguageCorrected,
    PaperDescriptionRecorded,
    QuestionAsked,
    SessionStarted,
    StatementGiven,
    TargetShown,
)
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
from witnesses.models import (
    Page,
    Search,
    Showing,
    Witness,
    WitnessSession,
)
from witnesses.terms import Finding, Kind, Outcome, Stage, Verdict

_LATEST_SEARCH = (
    "SELECT id FROM witnesses_search WHERE session_id = %s ORDER BY number DESC LIMIT 1"
)
_COUNT_SEEN = (
    "UPDATE witnesses_witnesssession SET photos_seen = photos_seen + %s, stage = %s WHERE id = %s"
)


@projects(SessionStarted)
def session_started(record: Record[SessionStarted]) -> None:
    event = record.event
    _start(
        record,
        kind=event.kind,
        stage=Stage.INSTRUCTIONS if event.kind == Kind.LINEUP else Stage.STATEMENT,
        witness_id=event.witness,
        case_id=Witness.objects.get(id=event.witness).case_id,
        perpetrator_id=event.perpetrator,
    )


@projects(ConditionsRecorded)
def conditions_recorded(record: Record[ConditionsRecorded]) -> None:
    _session(record).update(**record.event.model_dump(mode="json"))


@projects(LanguageChosen)
def language_chosen(record: Record[LanguageChosen]) -> None:
    _session(record).update(language=record.event.language)


@projects(LanguageCorrected)
def language_corrected(record: Record[LanguageCorrected]) -> None:
    """Instructions that were acknowledged in the wrong language are given again."""
    _session(record).update(language=record.event.language)
    _session(record).filter(stage=Stage.QUESTIONS).update(stage=Stage.INSTRUCTIONS)


@projects(IncidentCorrected)
def incident_corrected(record: Record[IncidentCorrected]) -> None:
    _session(record).update(**dict(record.event))


@projects(PaperDescriptionRecorded)
def paper_description_recorded(record: Record[PaperDescriptionRecorded]) -> None:
    trains = False if record.event.after_photos else F("trains")
    _session(record).update(paper=record.event.model_dump(mode="json"), trains=trains)


@projects(DrillStarted)
def drill_started(record: Record[DrillStarted]) -> None:
    stage = Stage.QUESTIONS if record.event.study_search else Stage.STATEMENT
    _start(record, kind=Kind.DRILL, stage=stage, **record.event.model_dump(exclude={"terms"}))


@projects(TargetShown)
def target_shown(record: Record[TargetShown]) -> None:
    _session(record).update(target_shown_at=record.at)


@projects(FiltersSet)
def filters_set(record: Record[FiltersSet]) -> None:
    _session(record).update(filters=record.event.filters.model_dump(mode="json"))


@projects(StatementGiven)
def statement_given(record: Record[StatementGiven]) -> None:
    earlier = _session(record).values_list("statements", flat=True).get()
    statement = {"text": record.event.text, "at": record.at.timestamp()}
    stage = F("stage") if record.event.addition else Stage.INSTRUCTIONS
    _session(record).update(statements=[*earlier, statement], stage=stage)


@projects(InstructionsAcknowledged)
def instructions_acknowledged(record: Record[InstructionsAcknowledged]) -> None:
    _session(record).update(instructions_version=record.event.version, stage=Stage.QUESTIONS)


@projects(QuestionAsked)
def question_asked(record: Record[QuestionAsked]) -> None:
    search, event = Search.latest_of(record.stream), record.event
    search.questions.append(_question(event.feature, event.why, event.enough))
    update(Search, search.id, questions=search.questions)


@projects(AnswersGiven)
def answers_given(record: Record[AnswersGiven]) -> None:
    search, event = Search.latest_of(record.stream), record.event
    questions = {question["feature"]: question for question in search.questions}
    for key, value in event.answers.items():
        question = questions.setdefault(key, _question(key, event.unasked, False))
        question.update(answered=True, value=value, certain=key in event.certain)
    search.questions = list(questions.values())
    update(Search, search.id, questions=search.questions)


@projects(SearchRun)
def search_run(record: Record[SearchRun]) -> None:
    result = record.event.result
    ((search,),) = prepared(_LATEST_SEARCH, record.stream)
    update(
        Search,
        search,
        filters=record.event.filters.model_dump(mode="json"),
        ranked=result.model_dump(mode="json"),
        model=result.model,
        target_rank=result.target_rank,
    )
    update(WitnessSession, record.stream, stage=Stage.VIEWING)


@projects(PageShown)
def page_shown(record: Record[PageShown]) -> None:
    _add_page(record, record.event.number)


@projects(LineupPrinted)
def lineup_printed(record: Record[LineupPrinted]) -> None:
    _add_page(record, 1)


def _add_page(record: Record[PageShown | LineupPrinted], number: int) -> None:
    event, page = record.event, _page_id(record.stream, number)
    common = Page.origin(record) | {"session_id": record.stream}
    # A lineup has no search.
    ((search,),) = prepared(_LATEST_SEARCH, record.stream) or [(None,)]
    copy_rows(Page, [common | {"id": page, "search_id": search, "number": number, "verdict": ""}])
    shown = [
        common
        | {"id": uuid5(page, str(place)), "page_id": page, "place": place, "verdict": ""}
        | dict(photo)
        for place, photo in enumerate(event.photos, start=1)
    ]
    copy_rows(Showing, shown)
    prepared(_COUNT_SEEN, len(shown), Stage.VIEWING.value, record.stream)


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
    earlier = Search.latest_of(record.stream)
    _new_search(record, earlier.number + 1, [q for q in earlier.questions if q["answered"]])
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


@projects(StudyDrillScored, DescriptionCompleted)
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
        _new_search(record, 1, [])


def _new_search(record: Record[Any], number: int, questions: list[dict[str, Any]]) -> None:
    Search.objects.create(
        **Search.origin(record) | {"id": uuid5(record.stream, f"search {number}")},
        session_id=record.stream,
        number=number,
        questions=questions,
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
