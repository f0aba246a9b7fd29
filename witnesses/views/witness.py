"""The witness's own pages. They run on the witness's credential and never on a staff sign-in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.http import require_GET, require_POST

from accounts.acts import Act
from accounts.forms import OperationForm
from accounts.requests import idempotency_of, posted
from ledger.refusals import Refusal
from mugshots.views import image_response
from witnesses import steps
from witnesses.forms import witness as forms
from witnesses.operations import credentials, descriptions, drills, viewing
from witnesses.steps import Step

COOKIE = "witness"
# Outlives the credential, so that the page which says it has expired can be read.
LANGUAGE_COOKIE = "witness_language"
# The ledger's own refusals, which a witness can meet with two tabs open.
gettext_noop(
    "This was already submitted once, with different contents. "
    "The first submission stands, and nothing was changed."
)
gettext_noop(
    "This record changed after you opened it, so nothing was saved. Reload it and try again."
)
View = Callable[..., HttpResponse]


def open_for_witness(request: HttpRequest, token: credentials.Secret) -> HttpResponse:
    """Give this device to the witness, and take it from whoever had it."""
    logout(request)
    response = redirect("witness-step", token.session)
    response.set_cookie(
        COOKIE,
        token.text,
        path=reverse("witness"),
        httponly=True,
        samesite="Strict",
        secure=request.is_secure(),
    )
    return response


def enter(request: HttpRequest) -> HttpResponse:
    with translation.override(_language_asked(request)):
        form = forms.CodeForm(posted(request))
        if form.is_valid():
            try:
                token = credentials.redeem_code(form.cleaned_data["code"], at=timezone.now())
            except Refusal as refusal:
                form.add_error("code", str(refusal))
            else:
                return open_for_witness(request, token)
        return render(request, "witness/enter.html", {"form": form})


def refusal(request: HttpRequest, *, status: int, code: str) -> HttpResponse:
    """In the witness's language, and without the database, which may be what failed."""
    session = request.resolver_match and request.resolver_match.kwargs.get("session")
    onward = reverse("witness-step", args=[session]) if session else reverse("witness")
    with translation.override(_language_asked(request)):
        return render(None, "witness/refusal.html", {"code": code, "onward": onward}, status=status)


def _language_asked(request: HttpRequest) -> str:
    asked = request.GET.get("language") or request.COOKIES.get(LANGUAGE_COOKIE, "")
    return asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE


def as_witness(view: View) -> View:
    """The address names the session too, so a tab left by one witness cannot act for the next."""

    @wraps(view)
    def guarded(request: HttpRequest, session: UUID, **kwargs: Any) -> HttpResponse:
        act = credentials.witness_act(request.COOKIES.get(COOKIE, ""), at=timezone.now())
        if act is None or act.witness_session != session:
            typed = request.POST.get("text") or request.POST.get("words")
            with translation.override(_language_asked(request)):
                context = {"form": forms.CodeForm(), "lapsed": True, "unsaved": typed}
                return render(request, "witness/enter.html", context, status=403)
        act.idempotency = idempotency_of(request, session)
        with translation.override(act.language):
            response = view(request, act, **kwargs)
        if request.COOKIES.get(LANGUAGE_COOKIE) != act.language:
            response.set_cookie(
                LANGUAGE_COOKIE, act.language, path=reverse("witness"), samesite="Strict"
            )
        return response

    return guarded


@require_GET
@as_witness
def step(request: HttpRequest, act: Act, number: int | None = None) -> HttpResponse:
    return _show(request, steps.current_step(act), number=number)


@require_GET
@as_witness
def review(request: HttpRequest, act: Act) -> HttpResponse:
    return _show(request, steps.current_step(act), reviewing=True)


@require_POST
@as_witness
def look_closer(request: HttpRequest, act: Act) -> HttpResponse:
    """One photo, large. Only here can it be picked, so that no stray tap makes a pick."""
    current = steps.current_step(act)
    place = next((p for p in current.photos if str(p.place) == request.POST.get("look")), None)
    if place is None or str(current.page) != request.POST.get("number"):
        moved_on = OperationForm({})
        moved_on.add_error(
            None, gettext("That page is no longer open, and your first answer to it is kept.")
        )
        return _show(request, current, refused=moved_on)
    context = {"step": current, "photo": place, "similar": request.POST.getlist("similar")}
    return render(request, "witness/closer.html", context | {"form": OperationForm()})


@require_GET
@as_witness
def image(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return image_response(act.department.id, steps.image_hash(act, id))


@dataclass(frozen=True)
class Action:
    form: type[OperationForm]
    run: Callable[..., UUID]


def _answer(act: Act, *, feature: str, value: int | None, certain: bool) -> UUID:
    return descriptions.give_answers(act, answers={feature: value}, certain=[feature] * certain)


ACTIONS = {
    "language": Action(forms.LanguageForm, descriptions.choose_language),
    "target": Action(OperationForm, drills.show_target),
    "statement": Action(forms.StatementForm, descriptions.give_statement),
    "instructions": Action(forms.InstructionsForm, descriptions.acknowledge_instructions),
    "answer": Action(forms.AnswerForm, _answer),
    "viewing": Action(OperationForm, viewing.start_viewing),
    "page": Action(forms.PageForm, viewing.answer_page),
    "confidence": Action(forms.ConfidenceForm, viewing.state_confidence),
}


@require_POST
@as_witness
def do(request: HttpRequest, act: Act, action: str) -> HttpResponse:
    form = ACTIONS[action].form(request.POST)
    session = form.carry_out(lambda: ACTIONS[action].run(act, **form.arguments))
    act.idempotency = None
    if session is None:
        return _show(request, steps.current_step(act), refused=form)
    if action == "answer" and (number := request.POST.get("next", "")).isdecimal():
        return _on_to_question(request, act, int(number[:4]))
    return redirect("witness-review" if "review" in request.POST else "witness-step", session)


def _on_to_question(request: HttpRequest, act: Act, number: int) -> HttpResponse:
    """The page's script sets the address itself, which spares it a redirect at every answer."""
    address = reverse("witness-question", args=[act.witness_session, number])
    if request.headers.get("Prefer") != "return=representation":
        return redirect(address)
    response = _show(request, steps.current_step(act), number=number)
    response["Content-Location"] = address
    return response


_STEP_FORMS = {"statement": forms.StatementForm, "confidence": forms.ConfidenceForm}


def _show(
    request: HttpRequest,
    current: Step,
    *,
    number: int | None = None,
    reviewing: bool = False,
    refused: OperationForm | None = None,
) -> HttpResponse:
    template = current.kind
    context: dict[str, Any] = {"step": current}
    if request.GET.get("number") == str(current.page):
        context["similar"] = request.GET.getlist("similar")
    if current.kind == "questions":
        template = _question_page(current, number, reviewing, context)
    kind = forms.StatementForm if template == "review" else _STEP_FORMS.get(template, OperationForm)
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
            context["problems"] = [
                gettext(str(error)) for errors in refused.errors.values() for error in errors
            ]
            context["unsaved"] = request.POST.get("text") or request.POST.get("words")
            # Marks made on another page must not land on these faces.
            if request.POST.get("number") == str(current.page):
                context["similar"] = request.POST.getlist("similar")
    return render(request, f"witness/{template}.html", context, status=400 if refused else 200)


def _question_page(
    current: Step, number: int | None, reviewing: bool, context: dict[str, Any]
) -> str:
    questions = current.questions
    if not (number and number <= len(questions)):
        number = questions.index(current.question) + 1 if current.question else None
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
