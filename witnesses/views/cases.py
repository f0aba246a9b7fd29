from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.acts import Act
from accounts.queries import tell
from accounts.requests import needs, posted
from accounts.roles import Right
from ledger.queries import history
from witnesses import events, queries
from witnesses.forms import CaseForm, WitnessForm
from witnesses.models import Case, WitnessSession
from witnesses.operations import cases

# A case's timeline leaves these to each witness session's own.
DETAIL = [kind.event_type for kind in (events.QuestionAsked, events.AnswersGiven)]


@needs(Right.WORK_CASES)
def case_list(request: HttpRequest, act: Act) -> HttpResponse:
    found = Case.objects.filter(department=act.department).order_by("-position")
    wanted = request.GET.get("q", "").replace("\0", "").strip()
    if wanted:
        found = found.filter(
            Q(number__icontains=wanted) | Q(offence__icontains=wanted) | Q(place__icontains=wanted)
        )
    page = Paginator(found, 25).get_page(request.GET.get("page"))
    return render(request, "witnesses/case_list.html", {"page": page, "wanted": wanted})


@needs(Right.WORK_CASES)
def log_case(request: HttpRequest, act: Act) -> HttpResponse:
    form = CaseForm(posted(request))
    if case := form.carry_out(
        lambda: cases.log_case(act, details=form.details(events.CaseDetails))
    ):
        return redirect("case", case)
    return render(
        request, "form.html", {"form": form, "title": "Log a case", "button": "Log the case"}
    )


@needs(Right.WORK_CASES)
def correct_case(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    version = act.version_of(id)
    form = CaseForm(
        posted(request), instance=act.find(Case, id), initial={"expected_version": version}
    )
    if form.carry_out(
        lambda: cases.correct_case(
            act,
            case=id,
            details=form.details(events.CaseDetails),
            expected_version=form.seen_version,
        )
    ):
        return redirect("case", id)
    context = {"form": form, "title": "Correct the case", "back": act.find(Case, id)}
    return render(request, "form.html", context)


@needs(Right.WORK_CASES)
def case_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case = act.find(Case, id)
    sessions = Prefetch("sessions", WitnessSession.objects.order_by("position"))
    witnesses = list(case.witnesses.order_by("position").prefetch_related(sessions))
    timeline = history(case.department_id, queries.case_streams(case)).exclude(type__in=DETAIL)
    context = {
        "case": case,
        "witnesses": witnesses,
        "leads": [
            lead for each in witnesses for s in each.sessions.all() for lead in queries.leads(s)
        ],
        "happenings": tell(act.department, timeline),
    }
    return render(request, "witnesses/case.html", context)


@needs(Right.WORK_CASES)
def add_witness(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case, form = act.find(Case, id), WitnessForm(posted(request))
    if form.carry_out(
        lambda: cases.add_witness(act, case=id, details=form.details(events.WitnessDetails))
    ):
        return redirect(case)
    context = {"form": form, "title": "Add a witness", "button": "Add the witness", "back": case}
    return render(request, "form.html", context)
