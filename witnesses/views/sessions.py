"""A witness session as staff see it."""

from typing import Any
from uuid import UUID

import segno
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.acts import Act
from accounts.forms import ReasonForm
from accounts.requests import needs, posted
from accounts.roles import Right
from ledger.refusals import Conflict, Refusal
from mugshots.models import Offender
from mugshots.views import image_response
from retrieval.filters import LABELS, SearchFilters
from witnesses import conditions
from witnesses.forms import sessions as forms
from witnesses.models import Search, Showing, Suspect, Witness, WitnessSession
from witnesses.operations import credentials, overrides, paper, sessions
from witnesses.queries import desk, leads
from witnesses.queries.access import find, staff_session
from witnesses.queries.faces import faces, image_of
from witnesses.queries.redactions import flags_due
from witnesses.queries.sessions import pages_shown
from witnesses.terms import Decision, Kind, Waiver
from witnesses.views.pages import form_page
from witnesses.views.witness import open_for_witness


def earlier_conditions(witness: Witness) -> dict[str, Any]:
    """How they saw the person does not change from one session to the next."""
    last = witness.sessions.filter(conditions__isnull=False).order_by("position").last()
    kept = ("view", "distance_m", "duration_seconds", "familiarity")
    return {name: last.conditions[name] for name in kept} if last and last.conditions else {}


def _lacks_override(witness: Witness, session: WitnessSession | None) -> bool:
    granted = witness.overrides.filter(kind=Waiver.VIEWING, decision=Decision.GRANTED)
    usable = granted.filter(Q(session=None) | Q(session=session))
    return witness.case.suspects.filter(cleared=False).exists() and not usable.exists()


@needs(Right.WORK_CASES)
def start(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    witness = find(act, Witness, id)
    form = forms.ViewingForm(
        posted(request), case=witness.case, initial=earlier_conditions(witness)
    )
    if request.method == "GET" and _lacks_override(witness, None):
        pending = overrides.unused(id, Waiver.VIEWING).filter(decision=Decision.PENDING)
        context = {"witness": witness, "pending": pending}
        return render(request, "witnesses/lineup_instead.html", context)
    return form_page(
        request,
        form,
        lambda: sessions.start_session(act, witness=id, **form.arguments),
        title=f"Start a viewing with {witness.name}",
        button="Start the viewing",
        lead="These go on record before any photo. So does the time since the incident.",
        back=witness.case,
        then="session",
        template="witnesses/conditions.html",
    )


@needs(Right.WORK_CASES)
def describe(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    witness = find(act, Witness, id)
    form = forms.DescriptionForm(posted(request), case=witness.case)
    return form_page(
        request,
        form,
        lambda: sessions.start_session(
            act, witness=id, kind=Kind.DESCRIPTION, perpetrator=form.cleaned_data.get("perpetrator")
        ),
        title=f"Take a description from {witness.name}",
        button="Continue",
        lead="No photo is shown. A lineup’s fillers are chosen to fit this description.",
        back=witness.case,
        then="paper-description" if request.POST.get("on_paper") == "yes" else "session",
    )


@needs(Right.WORK_CASES)
def session_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    searches = list(session.searches.order_by("number"))
    pages = [
        (page, sorted(page.showings.all(), key=lambda s: s.place)) for page in pages_shown(session)
    ]
    known = faces(act.department.id, [s.photo for _, showings in pages for s in showings])
    about = [session.finding_about]
    result = searches[0].result if searches else None
    may_filter = session.kind in (Kind.VIEWING, Kind.DRILL) and not (session.is_closed or result)
    coverage = result.coverage if result else None
    if may_filter:
        coverage = sessions.preview_filters(act, session=id, filters=session.search_filters)
    context = {
        "session": session,
        "lineup": session.lineup if session.is_lineup else None,
        "suspect_photo": session.lineup.members[0].photo if session.is_lineup else None,
        "conditions": conditions.in_words(session),
        "searches": [{"search": each, "answers": _answers(session, each)} for each in searches],
        "first": searches[0] if searches else None,
        "may_filter": may_filter,
        "blocked": may_filter and session.witness and _lacks_override(session.witness, session),
        "coverage": coverage,
        "leads": leads.leads_of(session),
        "pages": [(page, [(s, known[s.photo]) for s in showings]) for page, showings in pages],
        "about": Offender.objects.filter(id__in=about).first()
        or Suspect.objects.filter(id__in=about).first(),
        "flags": flags_due(act.department.id, id) if session.is_drill else [],
        "happenings": desk.session_timeline(act, session),
    }
    return render(request, "witnesses/session.html", context)


def _answers(session: WitnessSession, search: Search) -> list[dict[str, Any]]:
    entries = session.catalogue.entries
    return [q | {"feature": entries[q["feature"]]} for q in search.questions if q["answered"]]


@needs(Right.WORK_CASES)
def record_conditions(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    noted = session.conditions
    initial = noted and noted | {"blind": "yes" if noted["blind"] else "no"}
    form = forms.ConditionsForm(posted(request), initial=initial)
    return form_page(
        request,
        form,
        lambda: sessions.record_conditions(act, session=id, **form.arguments),
        title="Conditions of the session",
        back=session,
        template="witnesses/conditions.html",
    )


@needs(Right.WORK_CASES)
def paper_description(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    features = [session.catalogue.entries[key] for key in session.catalogue.in_use]
    form = forms.PaperDescriptionForm(posted(request), features=features)
    return form_page(
        request,
        form,
        lambda: paper.record_paper_description(act, session=id, **form.arguments),
        title="Enter a description taken on paper",
        button="Record the description",
        lead="Copy the witness’s words exactly, and fill in only the features that they described. "
        "The record will say that this came from paper.",
        back=session,
        template="witnesses/scales.html",
    )


@needs(Right.WORK_CASES)
def filters(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    chosen = session.search_filters
    form = (
        forms.FiltersForm(request.POST)
        if request.method == "POST"
        else forms.FiltersForm.showing(chosen)
    )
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
    code, session = credentials.issue_code(act, session=id), staff_session(act, id)
    address = request.build_absolute_uri(reverse("witness"))
    # In the fragment, which browsers send to no server, so that the code reaches no log.
    qr = segno.make(f"{address}?language={session.language}#{code.text}", error="m", micro=False)
    context = {
        "code": code,
        "session": session,
        "address": address,
        "qr": qr.svg_data_uri(scale=6, light="#fff"),
    }
    return render(request, "witnesses/code.html", context)


@needs(Right.WORK_CASES)
def abandon(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    form = ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: sessions.abandon_session(act, session=id, **form.arguments),
        title="Abandon the witness session",
        button="Abandon it",
        lead="Everything that the witness said and saw stays on record.",
        back=staff_session(act, id),
    )


@needs(Right.WORK_CASES)
def adjudicate(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    form = forms.AdjudicationForm(posted(request), act=act)
    return form_page(
        request,
        form,
        lambda: sessions.adjudicate(act, session=id, **form.arguments),
        title="Record what proved true",
        button="Record the finding",
        lead="This is kept apart from what the witness said, and can be revised.",
        back=staff_session(act, id),
    )


@needs(Right.WORK_CASES)
def showing_image(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    showing = find(act, Showing, id)
    session = showing.session
    if not (session.is_closed or (session.is_lineup and session.lineup.on_paper)):
        raise Conflict("What a witness sees stays hidden until their session has ended.")
    return image_response(act.department.id, image_of(act.department.id, showing))


@needs(Right.WORK_CASES)
def why_ranked(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    showing = find(act, Showing, id)
    reasons = leads.why_ranked(act, showing)
    result = showing.page.search and showing.page.search.result
    context = {
        "showing": showing,
        "face": faces(act.department.id, [showing.photo])[showing.photo],
        "reasons": reasons,
        "blank": "Not visible" if any(reason.coded for reason in reasons) else "Not coded",
        "predictions": result and any(r.predicted for r in reasons) and result.predictions,
        "largest": max(abs(reason.advantage) for reason in reasons) or 1,
    }
    return render(request, "witnesses/why.html", context)
