"""A witness session as staff see it."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.acts import Act
from accounts.forms import ReasonForm
from accounts.queries import tell
from accounts.requests import needs, posted
from accounts.roles import Right
from ledger.queries import history
from ledger.refusals import Refusal
from mugshots.models import Booking, Offender
from retrieval.filters import LABELS, SearchFilters
from witnesses import queries
from witnesses.forms import AdjudicationForm, DrillForm, FiltersForm
from witnesses.models import Search, Showing, WitnessSession
from witnesses.operations import credentials, drills, sessions
from witnesses.views.witness import open_for_witness


@require_POST
@needs(Right.WORK_CASES)
def start(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return redirect("session", sessions.start_session(act, witness=id))


@needs(Right.RUN_DRILLS)
def start_drill(request: HttpRequest, act: Act) -> HttpResponse:
    form = DrillForm(posted(request))
    if drill := form.carry_out(
        lambda: drills.start_drill(act, delay_seconds=form.cleaned_data["delay_seconds"])
    ):
        return redirect("session", drill)
    context = {
        "form": form,
        "title": "Run a drill",
        "button": "Start the drill",
        "lead": "A volunteer sees a random face from the gallery for ten seconds, describes it "
        "and searches for it. Drills teach the ranker, and never become cases or leads.",
    }
    return render(request, "form.html", context)


@needs(Right.WORK_CASES)
def session_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = queries.staff_session(act, id)
    searches = list(session.searches.order_by("number"))
    pages = queries.pages_shown(session)
    context = {
        "session": session,
        "statements": [
            {"text": each["text"], "at": datetime.fromtimestamp(each["at"], UTC)}
            for each in session.statements
        ],
        "searches": [{"search": each, "answers": _answers(session, each)} for each in searches],
        "may_filter": not session.is_closed and searches[0].result is None,
        "leads": queries.leads(session),
        "pages": pages,
        "about": Offender.objects.filter(id__in=[session.finding_about]).first(),
        "happenings": tell(act.department, history(session.department_id, [id])),
    }
    return render(request, "witnesses/session.html", context)


def _answers(session: WitnessSession, search: Search) -> list[dict[str, Any]]:
    entries = session.catalogue.entries
    return [q | {"feature": entries[q["feature"]]} for q in search.questions if q["answered"]]


@needs(Right.WORK_CASES)
def filters(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = queries.staff_session(act, id)
    chosen = session.search_filters
    form = FiltersForm(request.POST) if request.method == "POST" else FiltersForm.showing(chosen)
    if form.is_valid():
        try:
            chosen = form.details(SearchFilters).checked()
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
    if "save" in request.POST and form.carry_out(
        lambda: sessions.set_filters(act, session=id, filters=chosen)
    ):
        return redirect(session)
    coverage = sessions.preview_filters(act, session=id, filters=chosen)
    removed = [(LABELS[name], count) for name, count in coverage.removed.items()]
    context = {"session": session, "form": form, "coverage": coverage, "removed": removed}
    return render(request, "witnesses/filters.html", context)


@require_POST
@needs(Right.WORK_CASES)
def hand_over(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return open_for_witness(request, credentials.hand_over(act, session=id))


@require_POST
@needs(Right.WORK_CASES)
def issue_code(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    context = {
        "code": credentials.issue_code(act, session=id),
        "session": act.find(WitnessSession, id),
    }
    return render(request, "witnesses/code.html", context)


@needs(Right.WORK_CASES)
def abandon(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session, form = queries.staff_session(act, id), ReasonForm(posted(request))
    if form.carry_out(
        lambda: sessions.abandon_session(act, session=id, reason=form.cleaned_data["reason"])
    ):
        return redirect(session)
    context = {
        "form": form,
        "title": "Abandon the witness session",
        "lead": "Everything that the witness said and saw stays on record.",
        "button": "Abandon it",
        "back": session,
    }
    return render(request, "form.html", context)


@needs(Right.WORK_CASES)
def adjudicate(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = queries.staff_session(act, id)
    bookings = Booking.objects.filter(department=act.department)
    form = AdjudicationForm(posted(request), bookings=bookings)
    if form.carry_out(lambda: sessions.adjudicate(act, session=id, **form.arguments)):
        return redirect(session)
    context = {
        "form": form,
        "title": "Record what proved true",
        "lead": "This is kept apart from what the witness said, and can be revised.",
        "back": session,
    }
    return render(request, "form.html", context)


@needs(Right.WORK_CASES)
def why_ranked(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    showing = act.find(Showing, id)
    reasons = queries.why_ranked(act, showing)
    context = {
        "showing": showing,
        "offender": Offender.objects.filter(id=showing.offender).first(),
        "reasons": reasons,
        "largest": max(abs(reason.advantage) for reason in reasons) or 1,
    }
    return render(request, "witnesses/why.html", context)
