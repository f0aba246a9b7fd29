from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.roles import Right
from mugshots.admin.photos import FramingForm
from mugshots.events.photos import Framing
from mugshots.images import read_image, uncropped
from mugshots.models import Booking
from mugshots.queries import current_catalogue
from mugshots.views import image_response, jpeg_response
from retrieval.queries import selected_features
from web.forms import ReasonForm
from web.requests import needs, posted
from witnesses.forms.fields import UNKNOWN
from witnesses.forms.suspects import RatingForm, ReplacementForm, SuspectForm
from witnesses.models import Case, Search, Showing, Suspect
from witnesses.operations import suspect_photos, suspects
from witnesses.queries.access import find
from witnesses.queries.adjudications import suspects_of
from witnesses.queries.appearance import salient_features
from witnesses.queries.faces import suspect_person
from witnesses.queries.nearest_photos import portrait_of
from witnesses.queries.obstacles import if_closed
from witnesses.views.form_page import form_page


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
        then="crop-suspect" if request.FILES else "",
        lead="From then on witnesses see lineups for that perpetrator, and a mug-book viewing "
        "needs an override.",
        template="witnesses/suspect_form.html",
        obstacles=if_closed(case),
        case=case,
        suspects=[(*each, ()) for each in suspects_of(case)],
        several=case.perpetrators.count() > 1,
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
def crop(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    version, suspect = act.version_of(id), find(act, Suspect, id)
    initial = (suspect.framing or Framing().model_dump()) | {"expected_version": version}
    form = FramingForm(posted(request), initial=initial)
    return form_page(
        request,
        form,
        lambda: suspect_photos.reframe_photo(
            act, suspect=id, framing=form.details(Framing), expected_version=form.seen_version
        ),
        title=f"Crop the photo of {suspect_person(suspect).name}",
        button="Save this framing",
        lead="Frame the head and shoulders as in the gallery, or it will stand out in a lineup. "
        "The original is kept, and past lineups keep the photo as it was shown.",
        back=suspect.case,
        template="witnesses/suspect_crop.html",
        obstacles=suspect_photos.photo_obstacles(suspect),
        suspect=suspect,
    )


@needs(Right.WORK_CASES)
def replace_photo(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    suspect, form = find(act, Suspect, id), ReplacementForm(posted(request), request.FILES or None)
    return form_page(
        request,
        form,
        lambda: suspect_photos.replace_photo(
            act,
            suspect=id,
            image=read_image(form.cleaned_data["file"]),
            reason=form.cleaned_data["reason"],
        ),
        title="Replace the suspect’s photo",
        button="Replace the photo",
        lead="It must be of the same person. A witness who saw the earlier photo "
        "still counts as having seen them.",
        back=suspect.case,
        then="crop-suspect",
        obstacles=suspect_photos.photo_obstacles(suspect),
        person=suspect_person(suspect),
    )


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
        initial={f"feature:{key}": value or UNKNOWN for key, value in suspect.looks.items()}
        | {"expected_version": act.version_of(id)},
    )
    return form_page(
        request,
        form,
        lambda: suspects.rate_suspect(
            act, suspect=id, looks=form.scales, expected_version=form.seen_version
        ),
        title=f"Rate the photo of {suspect_person(suspect).name}",
        back=suspect.case,
        template="witnesses/scales.html",
        obstacles=suspects.rating_obstacles(suspect),
        suspect=suspect,
        lead="Rate what the photo shows, not what the witness said. It serves only to choose "
        "fillers and to estimate fairness, and only where no coder has rated the feature.",
    )


@needs(Right.WORK_CASES)
def clear(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    suspect, form = find(act, Suspect, id), ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: suspects.clear_suspect(act, suspect=id, **form.arguments),
        title="Clear the suspect",
        lead="Their lineups stay on record.",
        back=suspect.case,
        obstacles=suspects.clearing_obstacles(suspect),
        person=suspect_person(suspect),
    )


@needs(Right.WORK_CASES)
def image(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return image_response(act.department.id, portrait_of(find(act, Suspect, id)))


@needs(Right.WORK_CASES)
def uncropped_image(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return jpeg_response(lambda: uncropped(suspect_photos.original_of(act, id)))
