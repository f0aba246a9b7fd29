from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Conflict, NotFound
from mugshots.queries import current_catalogue
from mugshots.views import image_response
from web.forms import ReasonForm
from web.requests import needs, posted
from witnesses import instructions
from witnesses.forms.lineups import LineupForm, PaperResultForm, StartLineupForm, SwapForm
from witnesses.models import Lineup, Witness
from witnesses.operations import lineups, overrides, paper_forms, start_obstacles
from witnesses.queries import fillers
from witnesses.queries.access import find
from witnesses.queries.faces import faces_shown, image_of, suspect_person
from witnesses.queries.sessions import earlier_conditions
from witnesses.terms import Waiver
from witnesses.views.form_page import form_page

# Times chance at which mock witnesses picking the suspect earns a warning.
BIASED = 2


@needs(Right.WORK_CASES)
def build(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    witness = find(act, Witness, id)
    form = LineupForm(posted(request), case=witness.case)
    return form_page(
        request,
        form,
        lambda: lineups.build_lineup(act, witness=id, **form.arguments),
        title=f"Build a lineup for {witness.name}",
        button="Suggest fillers",
        back=witness.case,
        then="lineup",
        obstacles=start_obstacles.lineup_form_obstacles(witness),
        lead="Fillers are chosen to fit this witness’s description and to match the suspect at a "
        "glance. You can swap any of them.",
    )


@needs(Right.WORK_CASES)
def lineup_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup = find(act, Lineup, id)
    if lineup.session:
        return redirect(lineup.session)
    entries = current_catalogue(act.department.id).entries
    fairness = fillers.fairness(lineup)
    obstacles = list(start_obstacles.presenting_obstacles(lineup)) if lineup.is_draft else []
    context = {
        "lineup": lineup,
        "faces": faces_shown(act.department.id, lineup.members),
        "unfit": fillers.unfit(lineup),
        "differences": fillers.differences(lineup),
        "unlike_allowed": overrides.in_hand(lineup.witness_id, Waiver.UNLIKE, lineup.suspect_id),
        "standard": fillers.Brief.of(lineup).standard(),
        "fairness": fairness,
        "biased": fairness and fairness.suspect_share * len(lineup.members) > BIASED,
        "description": [
            (entry, lineup.description[k])
            for k, entry in entries.items()
            if k in lineup.description
        ],
        "repeat_allowed": lineups.repeats_suspect(lineup)
        and overrides.in_hand(lineup.witness_id, Waiver.REPEAT, lineup.suspect_id),
        "obstacles": obstacles,
        "stopped": bool(obstacles),
    }
    return render(request, "witnesses/lineup.html", context)


@needs(Right.WORK_CASES)
def member_image(request: HttpRequest, act: Act, id: UUID, number: int) -> HttpResponse:
    members = find(act, Lineup, id).members
    if number >= len(members):
        raise NotFound("The lineup has no such member.")
    return image_response(act.department.id, image_of(act.department.id, members[number]))


@needs(Right.WORK_CASES)
def swap(request: HttpRequest, act: Act, id: UUID, number: int) -> HttpResponse:
    lineup, form = find(act, Lineup, id), SwapForm(posted(request))
    if form.carry_out(lambda: lineups.swap_filler(act, lineup=id, number=number, **form.arguments)):
        return redirect(lineup)
    offered = lineups.alternatives(act, lineup=id)
    context = {"lineup": lineup, "number": number, "form": form, "offered": offered}
    return render(request, "witnesses/swap.html", context)


@needs(Right.WORK_CASES)
def discard(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup, form = find(act, Lineup, id), ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: lineups.discard_lineup(act, lineup=id, **form.arguments),
        title="Discard the lineup",
        button="Discard it",
        back=lineup.case,
        obstacles=start_obstacles.draft_obstacles(lineup),
        person=suspect_person(lineup.suspect),
    )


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
        obstacles=start_obstacles.presenting_obstacles(lineup),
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
