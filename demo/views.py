from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.acts import Act
from demo.seed import demo_department
from witnesses.operations import credentials, drills
from witnesses.views.handover import open_for_witness


@require_POST
def try_as_witness(request: HttpRequest) -> HttpResponse:
    department = demo_department() if settings.DEMO else None
    if department is None:
        raise Http404
    act = Act.by_system(department)
    return open_for_witness(request, credentials.hand_over(act, session=drills.start_drill(act)))
