from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs, posted
from witnesses.forms.sessions import DrillForm
from witnesses.models import Search, WitnessSession
from witnesses.operations import drills
from witnesses.terms import Kind
from witnesses.views.form_page import form_page


@needs(Right.RUN_DRILLS)
def drill_page(request: HttpRequest, act: Act) -> HttpResponse:
    form = DrillForm(posted(request))
    rank = Subquery(Search.objects.filter(session=OuterRef("id"), number=1).values("target_rank"))
    past = WitnessSession.objects.filter(
        department=act.department, kind=Kind.DRILL, study_search=""
    )
    return form_page(
        request,
        form,
        lambda: drills.start_drill(act, **form.arguments),
        title="Drills",
        then="session",
        template="witnesses/drills.html",
        obstacles=drills.drill_obstacles(act),
        page=Paginator(past.annotate(rank=rank).order_by("-position"), 15).get_page(
            request.GET.get("page")
        ),
    )
