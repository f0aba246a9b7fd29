from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Conflict
from web.requests import needs, posted
from witnesses import instructions
from witnesses.forms.lineups import PaperResultForm, StartLineupForm
from witnesses.models import Lineup
from witnesses.operations import lineups, paper_forms
from witnesses.operations.lineup_obstacles import presenting_obstacles
from witnesses.queries.access import find
from witnesses.queries.sessions import earlier_conditions
from witnesses.views.form_page import form_page


@needs(Right.WORK_CASES)
def start(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup = find(act, Lineup, id)
    form = StartLineupForm(
        posted(request), initial=earlier_conditions(lineup.witness, lineup.suspect.perpetrator)
    )
    return form_page(
        request,
        form,
        lambda: lineups.start_lineup(act, lineup=id, **form.arguments),
        title=f"Present the lineup to {lineup.witness.name}",
        button="Start the lineup",
        lead="The order is drawn at random, and hidden from you until the witness has finished.",
        back=lineup,
        then="session",
        obstacles=presenting_obstacles(lineup),
        template="witnesses/conditions.html",
    )


@needs(Right.WORK_CASES)
def printable(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """What the witness will hold, so it names no one and is in their language."""
    lineup = find(act, Lineup, id)
    session = lineup.session
    if session is None or session.is_closed or not lineup.on_paper:
        raise Conflict(
            "Only a lineup that was started on paper, and is still open, can be printed."
        )
    if lineup.is_void:
        raise Conflict(f"This lineup is void, because {lineup.void_reason}. Do not show it.")
    showings = list(session.showings.order_by("place"))
    log_access(act, what=Access.What.EXPORTED, case=lineup.case_id, note="a printed lineup")
    context = {
        "lineup": lineup,
        "sheets": [[each] for each in showings] if lineup.is_sequential else [showings],
        "instructions": instructions.for_session(session, lineup.printed_version),
    }
    with translation.override(session.language):
        return render(request, "witness/printed_lineup.html", context)


@needs(Right.WORK_CASES)
def paper_result(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup, form = find(act, Lineup, id), PaperResultForm(posted(request))
    return form_page(
        request,
        form,
        lambda: paper_forms.record_paper_result(act, lineup=id, **form.arguments),
        title="Enter the lineup’s result",
        button="Record the result",
        back=lineup.session or lineup,
        obstacles=paper_forms.paper_result_obstacles(lineup),
        lead=f"Copy it word for word from the form with the reference {lineup.reference}, signed "
        f"by {lineup.witness.name}. It cannot be changed afterwards.",
    )
