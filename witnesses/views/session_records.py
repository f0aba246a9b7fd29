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
from web.requests import needs
from witnesses.models import Search, Showing, WitnessSession
from witnesses.operations import overrides, sessions
from witnesses.operations.sessions import filter_obstacles
from witnesses.queries import leads, session_wording, timeline
from witnesses.queries.access import find, staff_session
from witnesses.queries.faces import faces, image_of, suspect_person
from witnesses.queries.redactions import flags_due
from witnesses.queries.sessions import pages_shown


@needs(Right.WORK_CASES)
def session_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    searches = list(session.searches.order_by("number"))
    pages = [
        (page, sorted(page.showings.all(), key=lambda s: s.place)) for page in pages_shown(session)
    ]
    known = faces(act.department.id, [s.photo for _, showings in pages for s in showings])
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
        "searches": [{"search": each, "answers": _answers(session, each)} for each in searches],
        "first": searches[0] if searches else None,
        "may_filter": may_filter,
        "blocked": may_filter and overrides.viewing_blocked(session),
        "outcome": session_wording.outcome(session),
        "result": session_wording.seen_and_answered(session, _when) if session.is_closed else [],
        "coverage": coverage,
        "leads": leads.leads_of(session),
        "pages": [
            (
                page,
                session_wording.page_note(page, _when),
                [(s, known[s.photo].as_shown(s.sha256)) for s in showings],
            )
            for page, showings in pages
        ],
        "finding": session_wording.finding(session),
        "suspect": suspect_person(session.lineup.suspect) if session.is_lineup else None,
        "flags": flags_due(act.department.id, id) if session.is_drill else [],
        "happenings": timeline.session_timeline(act, session),
    }
    return render(request, "witnesses/session.html", context)


def _when(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), "DATETIME_FORMAT")


def _answers(session: WitnessSession, search: Search) -> list[dict[str, Any]]:
    entries = session.catalogue.entries
    return [q | {"feature": entries[q["feature"]]} for q in search.questions if q["answered"]]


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
