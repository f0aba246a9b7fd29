"""Starting a lineup, printing it and entering its paper result. These pages show no suspect."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from accounts import customs
from accounts.acts import Act
from web.requests import posted
from witnesses import instructions
from witnesses.forms.presenting import PaperResultForm, StartLineupForm
from witnesses.models import Lineup
from witnesses.operations import assignments, paper_forms
from witnesses.queries.access import PresenterAct, find
from witnesses.queries.assignments import home_of
from witnesses.queries.sessions import earlier_conditions
from witnesses.views.form_page import form_page
from witnesses.views.sightings import presenting_step


@presenting_step
def start(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup, assigned = find(act, Lineup, id), isinstance(act, PresenterAct)
    earlier = earlier_conditions(lineup.witness, lineup.suspect.perpetrator)
    form = StartLineupForm(posted(request), initial=earlier)
    if assigned:
        form.fit_to_presenter(earlier)
    else:
        form.fields["why_not_blind"].required = True
    return form_page(
        request,
        form,
        lambda: assignments.start_lineup(act, lineup=id, **form.arguments),
        title=f"Present the lineup to {lineup.witness.name}",
        button="Start the lineup",
        lead="The order is drawn at random, and hidden from you until the witness has finished.",
        back=home_of(act, lineup),
        then="" if assigned else "session",
        obstacles=assignments.start_obstacles(act, lineup),
        template="witnesses/conditions.html",
    )


@presenting_step
def printable(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """What the witness will hold, so it names no one and is in their language."""
    lineup, showings = find(act, Lineup, id), paper_forms.printout(act, lineup=id)
    assert lineup.session
    context = {
        "lineup": lineup,
        "back": home_of(act, lineup.session),
        "sheets": [[each] for each in showings] if lineup.is_sequential else [showings],
        "instructions": instructions.for_session(lineup.session, lineup.printed_version),
        "paper_size": customs.current().paper_size,
    }
    with translation.override(lineup.session.language):
        return render(request, "witness/printed_lineup.html", context)


@presenting_step
def paper_result(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup, form = find(act, Lineup, id), PaperResultForm(posted(request))
    return form_page(
        request,
        form,
        lambda: paper_forms.record_paper_result(act, lineup=id, **form.arguments),
        title="Enter the lineup’s result",
        button="Record the result",
        back=home_of(act, lineup.session or lineup),
        obstacles=paper_forms.paper_result_obstacles(act, lineup),
        lead=f"Copy it word for word from the form with the reference {lineup.reference}, signed "
        f"by {lineup.witness.name}. It cannot be changed afterwards.",
    )
