from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.requests import needs, posted
from accounts.roles import Right
from witnesses.forms.adjudications import AdjudicationForm
from witnesses.operations import adjudications
from witnesses.queries.access import staff_session
from witnesses.views.pages import form_page


@needs(Right.WORK_CASES)
def adjudicate(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    form = AdjudicationForm(posted(request), act=act)
    return form_page(
        request,
        form,
        lambda: adjudications.adjudicate(act, session=id, **form.arguments),
        title="Record what proved true",
        button="Record the finding",
        lead="This is kept apart from what the witness said, and can be revised.",
        back=staff_session(act, id),
    )
