from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.forms import ReasonForm
from accounts.requests import needs, posted
from accounts.roles import Right
from mugshots.images import read_image
from mugshots.models import Booking
from mugshots.queries import current_catalogue
from mugshots.views import image_response
from retrieval.queries import selected_features
from witnesses.forms.cases import RatingForm, SuspectForm
from witnesses.forms.fields import UNKNOWN
from witnesses.models import Case, Search, Showing, Suspect
from witnesses.operations import suspects
from witnesses.queries.access import find
from witnesses.queries.fillers import portrait_of
from witnesses.queries.looks import salient_features
from witnesses.views.pages import form_page


@needs(Right.WORK_CASES)
def name_suspect(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case = find(act, Case, id)
    initial = _from_lead(case, request.GET.get("lead", ""))
    form = SuspectForm(posted(request), request.FILES or None, act=act, case=case, initial=initial)

    def run() -> UUID:
        arguments = form.arguments
        file = arguments.pop("file")
        return suspects.name_suspect(act, case=id, image=file and read_image(file), **arguments)

    return form_page(
        request,
        form,
        run,
        title="Name a suspect",
        button="Name the suspect",
        back=case,
        lead="From then on witnesses see lineups, and a mug-book viewing needs an override.",
    )


def _from_lead(case: Case, showing: str) -> dict[str, object]:
    try:
        lead = Showing.objects.get(id=showing, session__case=case, session__closed_at__isnull=False)
        booking = Booking.objects.get(photos=lead.photo)
    except (ObjectDoesNotExist, ValidationError):
        return {}
    assert lead.session.perpetrator
    return {"offender": booking.booking_number, "perpetrator": lead.session.perpetrator.number}


@needs(Right.WORK_CASES)
def rate(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """On what is salient, what the witnesses described, and the selected features."""
    suspect, catalogue = find(act, Suspect, id), current_catalogue(act.department.id)
    searches = Search.objects.filter(session__perpetrator=suspect.perpetrator_id).defer("ranked")
    wanted = {
        *suspect.looks,
        *salient_features(catalogue),
        *selected_features(act.department),
        *(k for s in searches for k in s.answers),
    }
    form = RatingForm(
        posted(request),
        features=[catalogue.entries[key] for key in catalogue.in_use if key in wanted],
        initial={f"feature:{key}": value or UNKNOWN for key, value in suspect.looks.items()},
    )
    return form_page(
        request,
        form,
        lambda: suspects.rate_suspect(act, suspect=id, looks=form.scales),
        title="Rate the suspect’s photo",
        back=suspect.case,
        template="witnesses/scales.html",
        suspect=suspect,
        lead="Rate what the photo shows, not what the witness said. It serves only to choose "
        "fillers and to estimate fairness, and only where no coder has rated the feature.",
    )


@needs(Right.WORK_CASES)
def clear(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    form = ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: suspects.clear_suspect(act, suspect=id, **form.arguments),
        title="Clear the suspect",
        lead="Their lineups stay on record.",
        back=find(act, Suspect, id).case,
    )


@needs(Right.WORK_CASES)
def image(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return image_response(act.department.id, portrait_of(find(act, Suspect, id)))
