from collections.abc import Iterator
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs, posted
from witnesses.forms.links import CarryForm, LinkForm, UnlinkForm
from witnesses.models import Case
from witnesses.operations import links
from witnesses.queries.access import find
from witnesses.queries.obstacles import Obstacle, if_closed
from witnesses.views.form_page import form_page


@needs(Right.WORK_CASES)
def link_case(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case = find(act, Case, id)
    suggested = {"other": request.GET.get("number", "")}
    form = LinkForm(posted(request), act=act, initial=suggested)
    return form_page(
        request,
        form,
        lambda: links.link_cases(act, case=id, **form.arguments),
        title="Link another case",
        button="Link the cases",
        lead="Link cases that may have the same perpetrator. A witness can then be carried from "
        "one into the other, and a suspect or lead of one is never a filler in the other.",
        back=case,
    )


@needs(Right.WORK_CASES)
def unlink_case(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case, chosen = find(act, Case, id), {"other": request.GET.get("other")}
    form = UnlinkForm(posted(request), act=act, case=case, initial=chosen)
    return form_page(
        request,
        form,
        lambda: links.unlink_cases(act, case=id, **form.arguments),
        title="Remove a link",
        button="Remove the link",
        lead="A witness who was carried stays in both cases, and what they saw still counts.",
        back=case,
        obstacles=() if form.linked else [Obstacle("This case is not linked to another.")],
    )


@needs(Right.WORK_CASES)
def carry_witness(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case = find(act, Case, id)
    form = CarryForm(posted(request), act=act, case=case)
    return form_page(
        request,
        form,
        lambda: links.carry_witness(act, case=id, **form.arguments),
        title="Carry in a witness",
        button="Carry the witness in",
        lead="Their name, contact details and language are copied. Whoever they have been shown "
        "in one case counts as seen in the other. They describe this incident afresh.",
        back=case,
        obstacles=_carrying_obstacles(case, form),
    )


def _carrying_obstacles(case: Case, form: CarryForm) -> Iterator[Obstacle]:
    yield from if_closed(case)
    if not form.offered:
        link = {"Link another case": reverse("link-case", args=[case.id])}
        yield Obstacle("No linked case has a witness who is not already in this one.", link)
