"""Assigning a lineup, and the assigned officer's own page."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs
from witnesses.forms.presenting import AssignForm
from witnesses.models import Lineup
from witnesses.operations import assignments, reports
from witnesses.queries import assignments as queries
from witnesses.queries.access import PresenterAct, find
from witnesses.queries.script import script_for
from witnesses.views.sightings import shows_no_suspect


@require_POST
@needs(Right.WORK_CASES)
def assign(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup, form = find(act, Lineup, id), AssignForm(request.POST)
    if not form.carry_out(lambda: assignments.assign_lineup(act, lineup=id, **form.arguments)):
        for errors in form.errors.values():
            messages.error(request, " ".join(map(str, errors)))
    return redirect(lineup)


@require_POST
@needs(Right.WORK_CASES)
def take_back(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    assignment = queries.find_assignment(act, id)
    if not assignment.taken_back:
        assignments.take_back(act, assignment=id)
    return redirect("home") if assignment.officer == act.user else redirect(assignment.lineup)


@require_POST
@needs(Right.WORK_CASES)
def accept_warning(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    assignments.accept_warning(act, assignment=id, open_case="open_case" in request.POST)
    onward = request.POST.get("next", "")
    is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if is_ours else "home")


@needs(Right.WORK_CASES)
def assignment_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    shows_no_suspect(request)
    assignment = queries.find_assignment(act, id)
    lineup, session = assignment.lineup, assignment.lineup.session
    context: dict[str, Any] = {"assignment": assignment, "lineup": lineup, "session": session}
    if assignment.officer == act.user and not assignment.taken_back:
        act = PresenterAct.of(act, assignment)
        others = queries.on_desk(act).to_present().filter(case=assignment.case, hides_case=True)
        context |= {
            "own": True,
            "script": script_for(lineup),
            "about": queries.whom_it_is_about(lineup),
            "void_notice": queries.void_notice(act, lineup),
            "obstacles": list(assignments.start_obstacles(act, lineup)) if lineup.is_draft else [],
            "still_to_present": list(others.exclude(id=id)),
            "paperwork": session and reports.paperwork(act, session),
        }
    return render(request, "witnesses/assignment.html", context)
