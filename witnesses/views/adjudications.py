from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs, posted
from witnesses.forms.adjudications import AdjudicationForm
from witnesses.operations import adjudications
from witnesses.queries.access import staff_session
from witnesses.queries.obstacles import refuse
from witnesses.views.form_page import form_page


@needs(Right.WORK_CASES)
def adjudicate(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session = staff_session(act, id)
    obstacles = adjudications.adjudication_obstacles(session)
    if session.is_drill:
        refuse(obstacles)
    assert session.witness and session.perpetrator
    form = AdjudicationForm(posted(request), act=act, case=session.witness.case, session=session)
    return form_page(
        request,
        form,
        lambda: adjudications.adjudicate(act, session=id, **form.arguments),
        title="Revise what proved true" if session.finding else "Record what proved true",
        button="Record the finding",
        lead=f"After {session.witness.name}’s {session.kind} about {session.perpetrator.title}. "
        "This is kept apart from what the witness said, and can be revised.",
        back=session,
        obstacles=obstacles,
    )
