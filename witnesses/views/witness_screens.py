"""Which screen a witness's step is drawn on, and what it says of a refusal."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from web.forms import OperationForm
from witnesses.forms import witness as forms
from witnesses.forms.opening import ConfirmForm, PartsForm, particulars_in_words
from witnesses.steps import Step
from witnesses.terms import Opening, Then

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
    opening: Opening | None = None,
    refused: OperationForm | None = None,
) -> HttpResponse:
    template = current.kind
    context: dict[str, Any] = {"step": current, "similar": current.similar}
    if which := _opening_screen(current, opening):
        return _show_opening(request, current, which, refused)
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


def _opening_screen(current: Step, asked: Opening | None) -> Opening | None:
    """The one that is due, or else one that the witness has come back to."""
    if current.kind != "questions" or current.by_filters:
        return None
    if current.opening == Opening.CONFIRM or (asked == Opening.STOOD_OUT and not current.parts):
        return current.opening
    return asked or current.opening


def opening_form(current: Step, which: Opening, data: Mapping[str, Any] | None) -> OperationForm:
    if which == Opening.STOOD_OUT:
        return PartsForm(data, offered=[part.key for part in current.parts])
    return ConfirmForm(
        data,
        proposals=current.proposals,
        questions=current.opening_questions,
        said=current.particulars,
    )


def _show_opening(
    request: HttpRequest, current: Step, which: Opening, refused: OperationForm | None
) -> HttpResponse:
    context: dict[str, Any] = {"step": current, "form": opening_form(current, which, None)}
    if isinstance(refused, ConfirmForm) and not refused.non_field_errors():
        context |= {"form": refused, "problems": [gettext("Please check what is marked below.")]}
    elif refused:
        _explain(request, current, refused, context)
    return render(request, f"witness/{which}.html", context, status=400 if refused else 200)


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
        context["particulars"] = particulars_in_words(current.particulars)
        return "review"
    expected = max(number, current.expected_questions or 0)
    context.update(
        number=number,
        question=questions[number - 1],
        progress=100 if current.enough else 100 * (number - 1) // expected,
        more=0 if current.enough else expected - number,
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
