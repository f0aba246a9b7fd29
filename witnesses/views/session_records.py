"""What a witness said and saw, as staff read it, and what later proved true."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import formats, timezone

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Conflict
from mugshots.views import image_response
from retrieval import explanations
from web.requests import needs, posted
from witnesses.forms.adjudications import AdjudicationForm
from witnesses.models import Page, Search, Showing, WitnessSession
from witnesses.operations import adjudications, overrides, reports, sessions
from witnesses.operations.sessions import filter_obstacles
from witnesses.queries import leads, session_wording, timeline
from witnesses.queries.access import find, staff_session
from witnesses.queries.assignments import current, void_notice, whom_it_is_about
from witnesses.queries.case_witnesses import found_elsewhere
from witnesses.queries.faces import Face, faces, faces_shown, image_of, suspect_person
from witnesses.queries.obstacles import refuse
from witnesses.queries.proposal_wording import opening_facts, proposal_rows
from witnesses.queries.redactions import flags_due
from witnesses.queries.sessions import pages_shown
from witnesses.terms import Waiver
from witnesses.views.form_page import form_page
from witnesses.views.sightings import presenting_step


@needs(Right.WORK_CASES)
def session_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    searches = list(session.searches.order_by("number"))
    result = searches[0].result if searches else None
    may_filter = not any(filter_obstacles(session))
    coverage = result.coverage if result else None
    if may_filter:
        coverage = sessions.preview_filters(act, session=id, filters=session.search_filters)
    context = {
        "session": session,
        "lineup": session.lineup if session.is_lineup else None,
        "suspect_photo": session.lineup.members[0].photo if session.is_lineup else None,
        "conditions": session_wording.conditions_in_words(session),
        "searches": [_search(session, each) for each in searches],
        "first": searches[0] if searches else None,
        "may_filter": may_filter,
        "blocked": may_filter
        and overrides.needed_for_viewing(session)
        and not overrides.in_hand(session.witness_id, Waiver.VIEWING),
        "outcome": session_wording.outcome(session),
        "result": session_wording.seen_and_answered(session, _when) if session.is_closed else [],
        "coverage": coverage,
        "sources": result and not session.by_filters and explanations.sources(result),
        "leads": leads.leads_of(session),
        "pages": [_page(page) for page in pages_shown(session)],
        "finding": session_wording.finding(session),
        "found_elsewhere": found_elsewhere(session),
        "suspect": suspect_person(session.lineup.suspect) if session.is_lineup else None,
        "flags": flags_due(act.department.id, id) if session.is_drill else [],
        "about": whom_it_is_about(session),
        "void_notice": session.is_lineup and void_notice(act, session.lineup),
        "assigned": session.is_lineup and current(session.lineup),
        "paperwork": reports.paperwork(act, session),
        "happenings": timeline.session_timeline(act, session),
    }
    return render(request, "witnesses/session.html", context)


def _page(page: Page) -> tuple[Page, str, list[tuple[Showing, Face]]]:
    showings = sorted(page.showings.all(), key=lambda each: each.place)
    photos = list(zip(showings, faces_shown(page.department_id, showings), strict=True))
    return page, session_wording.page_note(page, _when), photos


def _when(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), "DATETIME_FORMAT")


def _search(session: WitnessSession, search: Search) -> dict[str, Any]:
    entries = session.catalogue.entries
    answers = [
        q
        | {"feature": entry, "words": q["value"] and entry.points and entry.points[q["value"] - 1]}
        for q in search.questions
        if q["answered"] and (entry := entries[q["feature"]])
    ]
    proposals = proposal_rows(session, search)
    return {"answers": answers, "proposals": proposals, "facts": opening_facts(search)}


@presenting_step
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


@needs(Right.WORK_CASES)
def adjudicate(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    obstacles = adjudications.adjudication_obstacles(session)
    if session.is_drill:
        refuse(obstacles)
    assert session.witness and session.perpetrator
    form = AdjudicationForm(posted(request), act=act, case=session.witness.case, session=session)
    return form_page(
        request,
        form,
        lambda: adjudications.adjudicate(act, session=id, **form.arguments),
        title="Revise what proved true" if session.finding else "Record what proved true",
        button="Record the finding",
        lead=f"After {session.witness.name}’s {session.kind} about {session.perpetrator.title}. "
        "This is kept apart from what the witness said, and can be revised.",
        back=session,
        obstacles=obstacles,
    )
