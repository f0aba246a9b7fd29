from collections.abc import Iterator
from dataclasses import replace
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from web.forms import ReasonForm
from web.requests import needs, posted
from witnesses.events.cases import WitnessDetails
from witnesses.forms.cases import CaseForm, LabelForm, WitnessForm
from witnesses.models import Case, Perpetrator, Witness
from witnesses.operations import cases
from witnesses.queries import desk, involvement, leads, links, timeline
from witnesses.queries.access import every, find, sessions_under_way
from witnesses.queries.adjudications import suspects_of
from witnesses.queries.case_witnesses import witnesses_of
from witnesses.queries.faces import with_suspects
from witnesses.queries.obstacles import Obstacle, if_closed
from witnesses.queries.redactions import flags_due
from witnesses.terms import Status
from witnesses.views.form_page import form_page


@needs(Right.WORK_CASES)
def case_list(request: HttpRequest, act: Act) -> HttpResponse:
    wanted, status = request.GET.get("q", ""), request.GET.get("status", "")
    mine, staff = "mine" in request.GET, User.objects.filter(department=act.department)
    officer = staff.filter(username=request.GET.get("officer", "").replace("\0", "")).first()
    found = desk.find_cases(act, text=wanted, status=status, officer=act.user if mine else officer)
    context = {
        "page": Paginator(found, 25).get_page(request.GET.get("page")),
        "wanted": wanted,
        "status": status,
        "statuses": Status.choices,
        "mine": mine,
        "officer": None if mine else officer,
    }
    return render(request, "witnesses/case_list.html", context)


@needs(Right.WORK_CASES)
def case_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case = find(act, Case, id)
    suspects, perpetrators = suspects_of(case), list(case.perpetrators.order_by("number"))
    other_cases = involvement.elsewhere(act, case, [(each, face) for each, face, _ in suspects])
    context = {
        "case": case,
        "officers": User.objects.filter(id__in=case.officers).order_by("username"),
        "perpetrators": perpetrators,
        "several": len(perpetrators) > 1,
        "linked": list(links.linked_cases(act, case.id)),
        "can_carry": links.carriable(act, case.id).exists(),
        "witnesses": witnesses_of(act, case),
        "suspects": [(*each, other_cases[each[0].id]) for each in suspects],
        "has_suspect": any(not suspect.cleared for suspect, *_ in suspects),
        "all_suspected": {s.perpetrator for s, *_ in suspects if not s.cleared} == {*perpetrators},
        "under_way": sessions_under_way(act).filter(case=case).exists(),
        "leads": leads.leads(case.sessions.all()),
        "agreements": leads.agreements(case),
        "overrides": with_suspects(case.overrides.order_by("position")),
        "flags": flags_due(case.department_id, case.id),
        "happenings": timeline.case_timeline(act, case),
    }
    return render(request, "witnesses/case.html", context)


@needs(Right.WORK_CASES)
def log_case(request: HttpRequest, act: Act) -> HttpResponse:
    assert act.user
    form = CaseForm(posted(request), act=act, initial={"officers": [act.user.id]})
    return form_page(
        request,
        form,
        lambda: cases.log_case(act, **form.arguments),
        title="Log a case",
        button="Log the case",
        then="case",
    )


@needs(Right.WORK_CASES)
def correct_case(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    initial, case = {"expected_version": act.version_of(id)}, find(act, Case, id)
    form = CaseForm(posted(request), act=act, instance=find(act, Case, id), initial=initial)
    return form_page(
        request,
        form,
        lambda: cases.correct_case(
            act, case=id, expected_version=form.seen_version, **form.arguments
        ),
        title="Edit the case",
        lead="What it said before stays in the timeline.",
        back=case,
        # Its officers can be changed all the same.
        obstacles=(replace(each, stops=False) for each in if_closed(case)),
    )


@needs(Right.WORK_CASES)
def close_case(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case, form = find(act, Case, id), ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: cases.close_case(act, case=id, **form.arguments),
        title="Close the case",
        button="Close the case",
        lead="You can still adjudicate, export its pack and reopen it.",
        back=case,
        obstacles=cases.closing_obstacles(case),
    )


@needs(Right.WORK_CASES)
def reopen_case(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case, form = find(act, Case, id), ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: cases.reopen_case(act, case=id, **form.arguments),
        title="Reopen the case",
        button="Reopen the case",
        back=case,
        obstacles=cases.reopening_obstacles(case),
    )


@needs(Right.WORK_CASES)
def add_perpetrator(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case, form = find(act, Case, id), LabelForm(posted(request))
    return form_page(
        request,
        form,
        lambda: cases.label_perpetrator(act, case=id, **form.arguments),
        title="Add a perpetrator",
        button="Add the perpetrator",
        lead="A witness describes each perpetrator in a session of its own.",
        back=case,
        obstacles=cases.perpetrator_obstacles(case),
    )


@needs(Right.WORK_CASES)
def label_perpetrator(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    role = find(act, Perpetrator, id)
    form = LabelForm(posted(request), initial={"label": role.label})
    return form_page(
        request,
        form,
        lambda: cases.label_perpetrator(
            act, case=role.case_id, number=role.number, **form.arguments
        ),
        title=str(role),
        back=role.case,
        obstacles=cases.perpetrator_obstacles(role.case, role.number),
    )


@needs(Right.WORK_CASES)
def add_witness(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case, form = find(act, Case, id), WitnessForm(posted(request))
    return form_page(
        request,
        form,
        lambda: cases.add_witness(act, case=id, details=form.details(WitnessDetails)),
        title="Add a witness",
        button="Add the witness",
        back=case,
        obstacles=_adding_obstacles(act, case),
    )


def _adding_obstacles(act: Act, case: Case) -> Iterator[Obstacle]:
    yield from if_closed(case)
    if links.carriable(act, case.id).exists():
        yield Obstacle(
            "If they are a witness in a linked case, carry them in, so that what they saw counts.",
            {"Carry in a witness": reverse("carry-witness", args=[case.id])},
            stops=False,
        )


@needs(Right.WORK_CASES)
def correct_witness(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    initial, witness = {"expected_version": act.version_of(id)}, find(act, Witness, id)
    form = WitnessForm(posted(request), instance=witness, initial=initial)
    reach = "stays in this restricted case" if witness.case.restricted else "is made there too"
    carried = every(act, Witness).filter(individual=witness.individual).count() > 1
    return form_page(
        request,
        form,
        lambda: cases.correct_witness(
            act,
            witness=id,
            details=form.details(WitnessDetails),
            expected_version=form.seen_version,
        ),
        title="Edit the witness’s details",
        lead=f"They are a witness in another case as well. A correction {reach}." * carried,
        back=witness.case,
    )
