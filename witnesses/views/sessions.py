"""Staff start a witness session, set it up and let the witness in."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Refusal
from retrieval.filters import LABELS, SearchFilters
from retrieval.results import SEEN
from web.forms import ReasonForm
from web.requests import needs, posted
from witnesses.forms import sessions as forms
from witnesses.models import Witness
from witnesses.operations import sessions, start_obstacles
from witnesses.queries.access import PresenterAct, find, staff_session
from witnesses.queries.assignments import home_of, leading_home, own_conditions
from witnesses.queries.sessions import earlier_conditions
from witnesses.terms import Kind
from witnesses.views.form_page import form_page, obstacles_context
from witnesses.views.sightings import presenting_step


@needs(Right.WORK_CASES)
def start(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    witness = find(act, Witness, id)
    first, *others = witness.case.perpetrators.all()
    # With several perpetrators, it is not yet known whom the conditions are to describe.
    initial = {} if others else earlier_conditions(witness, first)
    form = forms.ViewingForm(posted(request), case=witness.case, initial=initial)
    return form_page(
        request,
        form,
        lambda: sessions.start_session(act, witness=id, **form.arguments),
        title=f"Start a viewing with {witness.name}",
        button="Start the viewing",
        lead="These go on record before any photo. So does the time since the incident.",
        back=witness.case,
        then="session",
        obstacles=start_obstacles.viewing_form_obstacles(witness),
        template="witnesses/conditions.html",
    )


@needs(Right.WORK_CASES)
def describe(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    witness = find(act, Witness, id)
    initial = {"perpetrator": request.GET.get("perpetrator")}
    form = forms.DescriptionForm(posted(request), case=witness.case, initial=initial)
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
        obstacles=start_obstacles.session_obstacles(witness),
    )


@presenting_step
def record_conditions(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    form = forms.ConditionsForm(posted(request), initial=own_conditions(act, session))
    if isinstance(act, PresenterAct):
        assert session.witness and session.perpetrator
        earlier = earlier_conditions(session.witness, session.perpetrator, besides=session)
        form.fit_to_presenter(earlier)
    return form_page(
        request,
        form,
        lambda: sessions.record_conditions(act, session=id, **form.arguments),
        title="Conditions of the session",
        back=home_of(act, session),
        obstacles=leading_home(act, sessions.conditions_obstacles(session)),
        template="witnesses/conditions.html",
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
    removed = [(LABELS[name], count) for name, count in coverage.removed.items() if name != SEEN]
    context = {"session": session, "form": form, "coverage": coverage, "removed": removed}
    context |= obstacles_context(form, sessions.filter_obstacles(session))
    return render(request, "witnesses/filters.html", context)


@presenting_step
def abandon(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session, form = staff_session(act, id), ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: sessions.abandon_session(act, session=id, **form.arguments),
        title="Abandon the witness session",
        button="Abandon it",
        lead="Everything that the witness said and saw stays on record.",
        back=home_of(act, session),
        obstacles=leading_home(act, sessions.abandoning_obstacles(session)),
    )
