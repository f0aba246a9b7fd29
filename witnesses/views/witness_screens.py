"""Which screen a witness's step is drawn on, and what it says of a refusal."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from web.forms import OperationForm
from witnesses.forms import witness as forms
from witnesses.steps import Step
from witnesses.terms import Then

_FORMS = {
    "statement": forms.StatementForm,
    "review": forms.StatementForm,
    "confidence": forms.ConfidenceForm,
}


def show(
    request: HttpRequest,
    current: Step,
    *,
    number: int | None = None,
    reviewing: bool = False,
    refused: OperationForm | None = None,
) -> HttpResponse:
    template = current.kind
    context: dict[str, Any] = {"step": current, "similar": current.similar}
    if current.kind == "questions":
        template = _question_page(current, number, reviewing, context)
    elif request.GET.get("number") == str(current.page):
        template = _beside_the_photos(request, current, context)
    kind = _FORMS.get(template, OperationForm)
    # A refusal of the whole form means that the page has moved on, or that the ledger spoke.
    if (
        refused
        and type(refused) is kind
        and kind is not OperationForm
        and not refused.non_field_errors()
    ):
        context["form"] = refused
    else:
        context["form"] = kind()
        if refused:
            _explain(request, current, refused, context)
    return render(request, f"witness/{template}.html", context, status=400 if refused else 200)


def typed_in(request: HttpRequest) -> str:
    return (request.POST.get("text") or request.POST.get("words", "")).strip()


def _explain(
    request: HttpRequest, current: Step, refused: OperationForm, context: dict[str, Any]
) -> None:
    context["problems"] = [
        gettext(str(error)) for errors in refused.errors.values() for error in errors
    ]
    if typed_in(request) not in current.statements:
        context["unsaved"] = typed_in(request)
    # Marks made on another page must not land on these faces.
    if request.POST.get("number") == str(current.page):
        ticked = request.POST.getlist("similar")
        context["similar"] = [each.place for each in current.photos if str(each.place) in ticked]


def _question_page(
    current: Step, number: int | None, reviewing: bool, context: dict[str, Any]
) -> str:
    questions = current.questions
    if not (number and number <= len(questions)):
        number = current.question_number
    if reviewing or number is None:
        return "review"
    # An adaptive interview has no fixed length, so the bar fills only when enough has been said.
    progress = (
        100 if current.enough else min(90, 100 * (number - 1) // (current.expected_questions or 1))
    )
    context.update(
        number=number, progress=progress, question=questions[number - 1], levels=range(1, 6)
    )
    return "question"


def _beside_the_photos(request: HttpRequest, current: Step, context: dict[str, Any]) -> str:
    """Whatever is final has a screen of its own, so that no stray tap does it."""
    for photo in current.photos:
        if photo.available and str(photo.place) == request.GET.get("look"):
            context["photo"] = photo
            return "closer"
    then = request.GET.get("then")
    if (then == Then.STOP and current.may_stop) or (then == Then.REVISE and current.may_revise):
        context["then"] = then
        return "leave"
    return current.kind
