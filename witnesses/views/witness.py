"""The witness's own pages. They run on the witness's credential and never on a staff sign-in."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_GET, require_POST

from accounts import customs
from accounts.acts import Act
from ledger.refusals import Refusal
from web.forms import OperationForm
from web.requests import idempotency_of, posted
from witnesses import steps
from witnesses.forms import witness as forms
from witnesses.operations import credentials, descriptions, drills, picks, viewing
from witnesses.operations.unsent import keep_unsent
from witnesses.steps import Step
from witnesses.views.handover import WITNESS_COOKIE, open_for_witness
from witnesses.views.witness_screens import show, typed_in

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
    if asked in dict(settings.LANGUAGES):
        return asked
    return translation.get_language_from_request(request)


def as_witness(view: View) -> View:
    """The address names the session too, so a tab left by one witness cannot act for the next."""

    @wraps(view)
    def guarded(request: HttpRequest, session: UUID, **kwargs: Any) -> HttpResponse:
        act = credentials.witness_act(request.COOKIES.get(WITNESS_COOKIE, ""), at=timezone.now())
        if act is None or act.witness_session != session:
            with translation.override(_language_asked(request)):
                context = {"form": forms.CodeForm(), "lapsed": True, "unsaved": typed_in(request)}
                return render(request, "witness/enter.html", context, status=403)
        act.idempotency = idempotency_of(request, session)
        with translation.override(act.language), customs.override(act.department.customs):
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
    return show(request, steps.page_step(act), number=number)


@require_GET
@as_witness
def review(request: HttpRequest, act: Act) -> HttpResponse:
    return show(request, steps.page_step(act), reviewing=True)


@require_GET
@as_witness
def look_closer(request: HttpRequest, act: Act) -> HttpResponse:
    """One photo, large. Only here can it be picked."""
    current = steps.page_step(act)
    if request.GET.get("number") != str(current.page):
        return redirect(address_of(current))
    return show(request, current)


@require_GET
@as_witness
def image(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return HttpResponse(steps.image(act, id), content_type="image/jpeg")


def _answer(act: Act, *, feature: str, value: int | None, certain: bool) -> UUID:
    return descriptions.give_answers(act, answers={feature: value}, certain=[feature] * certain)


def _start_viewing(act: Act, **unsent: Any) -> UUID:
    keep_unsent(act, **unsent)
    return viewing.start_viewing(act)


ACTIONS: dict[str, tuple[type[OperationForm], Callable[..., UUID]]] = {
    "keep": (forms.UnsentForm, keep_unsent),
    "language": (forms.LanguageForm, descriptions.choose_language),
    "target": (OperationForm, drills.show_target),
    "statement": (forms.StatementForm, descriptions.give_statement),
    "instructions": (forms.InstructionsForm, descriptions.acknowledge_instructions),
    "answer": (forms.AnswerForm, _answer),
    "viewing": (forms.UnsentForm, _start_viewing),
    "page": (forms.PageForm, picks.answer_page),
    "resume": (OperationForm, picks.resume_viewing),
    "confidence": (forms.ConfidenceForm, picks.state_confidence),
}


@require_POST
@as_witness
def do(request: HttpRequest, act: Act, action: str) -> HttpResponse:
    kind, run = ACTIONS[action]
    form = kind(request.POST)
    session = form.carry_out(lambda: run(act, **form.arguments))
    act.idempotency = None
    if session is None:
        return show(request, steps.page_step(act), refused=form)
    if request.headers.get("Prefer") == "return=minimal":
        return HttpResponse(status=204)
    if action == "answer" and (number := request.POST.get("next", "")).isdecimal():
        return _on_to_question(request, act, int(number[:4]))
    if (onward := request.POST.get("to", "")).startswith(reverse("witness-step", args=[session])):
        return redirect(onward)
    return redirect(address_of(steps.page_step(act)))


def address_of(current: Step) -> str:
    """A question has an address of its own, for the browser's Back to return to."""
    if current.opening:
        return reverse(f"witness-{current.opening}", args=[current.session])
    if number := current.question_number:
        return reverse("witness-question", args=[current.session, number])
    return reverse("witness-step", args=[current.session])


def _on_to_question(request: HttpRequest, act: Act, number: int) -> HttpResponse:
    """The page's script sets the address itself, which spares it a redirect at every answer."""
    address = reverse("witness-question", args=[act.witness_session, number])
    if request.headers.get("Prefer") != "return=representation":
        return redirect(address)
    response = show(request, steps.page_step(act), number=number)
    response["Content-Location"] = address
    return response
