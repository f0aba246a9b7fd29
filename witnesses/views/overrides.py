from itertools import chain
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs, posted
from witnesses.forms.overrides import DecisionForm, ViewingOverrideForm
from witnesses.models import Override, Witness
from witnesses.operations import overrides
from witnesses.operations.lineup_obstacles import Review
from witnesses.queries.access import every, find
from witnesses.queries.desk import pending_overrides
from witnesses.queries.faces import suspect_person, with_suspects
from witnesses.terms import Decision, Waiver
from witnesses.views.builder import as_it_stands
from witnesses.views.form_page import form_page


@needs(Right.WORK_CASES)
def request_override(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    witness = find(act, Witness, id)
    form = ViewingOverrideForm(posted(request), initial={"allow": request.GET.get("allow")})
    return form_page(
        request,
        form,
        lambda: overrides.request_override(
            act, witness=id, kind=form.cleaned_data["allow"], reason=form.cleaned_data["reason"]
        ),
        title=f"Request an override for {witness.name}",
        button="Send it to a supervisor",
        lead="Each of these makes a wrong pick likelier. An override holds for one session. "
        "For a lineup, ask on the lineup’s own page.",
        back=witness.case,
        obstacles=overrides.request_obstacles(act, witness),
    )


@needs(Right.OVERRIDE)
def queue(request: HttpRequest, act: Act) -> HttpResponse:
    decided = every(act, Override).exclude(decided_at=None).order_by("-decided_at")
    context = {
        "pending": with_suspects(pending_overrides(act)),
        "decided": with_suspects(decided[:20]),
    }
    return render(request, "witnesses/overrides.html", context)


@needs(Right.OVERRIDE)
def decide(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    override, form = find(act, Override, id), DecisionForm(posted(request))
    photos: dict[str, Any] = {}
    # Once it is decided, its lineup may no longer be what the supervisor saw.
    if override.lineup and override.decision == Decision.PENDING:
        review = Review(override.lineup)
        photos = as_it_stands(act, review) | {"why": review.departures.get(Waiver(override.kind))}
    return form_page(
        request,
        form,
        lambda: overrides.decide_override(act, override=id, **form.arguments),
        title="Decide on an override",
        button="Record the decision",
        back=override.case,
        obstacles=chain(
            overrides.decision_obstacles(override), overrides.granting_obstacles(act, override)
        ),
        template="witnesses/decide.html",
        override=override,
        person=override.suspect and not photos and suspect_person(override.suspect),
        **photos,
    )
