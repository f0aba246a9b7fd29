from itertools import chain
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs, posted
from witnesses.forms.cases import DecisionForm, OverrideForm
from witnesses.models import Override, Witness
from witnesses.operations import overrides
from witnesses.queries.access import every, find
from witnesses.queries.desk import pending_overrides
from witnesses.queries.faces import suspect_person, with_suspects
from witnesses.views.form_page import form_page


@needs(Right.WORK_CASES)
def request_override(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    witness = find(act, Witness, id)
    form = OverrideForm(
        posted(request), case=witness.case, initial={"allow": request.GET.get("allow")}
    )
    return form_page(
        request,
        form,
        lambda: overrides.request_override(act, witness=id, **form.arguments),
        title=f"Request an override for {witness.name}",
        button="Send it to a supervisor",
        lead="Each of these makes a wrong pick likelier. An override holds for one session.",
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
        person=override.suspect and suspect_person(override.suspect),
    )
