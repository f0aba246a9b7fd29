"""An officer copies a statement from paper, and checks what is read in it before it is recorded."""

from hashlib import sha256
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.roles import Right
from retrieval.particulars import Particulars
from web.requests import needs, posted
from witnesses.forms.fields import ScalesForm
from witnesses.forms.opening import ConfirmForm
from witnesses.forms.sessions import PaperDescriptionForm
from witnesses.instructions import worded
from witnesses.models import WitnessSession
from witnesses.operations import paper_forms
from witnesses.queries import opening
from witnesses.queries.access import staff_session
from witnesses.views.form_page import form_page


@needs(Right.WORK_CASES)
def paper_description(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    session, form = staff_session(act, id), PaperDescriptionForm(posted(request))
    context: dict[str, Any] = {}
    if form.is_bound and (form.is_valid() or "text" in form.cleaned_data):
        context = _reading(request, session, form.cleaned_data["text"])

    def record() -> UUID | None:
        confirm, others = context["confirm"], context["others"]
        if not (confirm.is_valid() and others.is_valid()):
            return None
        return paper_forms.record_paper_description(
            act, session=id, answers=others.scales, confirmed=confirm.arguments, **form.arguments
        )

    return form_page(
        request,
        form,
        record,
        title="Enter a description taken on paper",
        button="Record the description",
        lead="Copy the witness’s words exactly. Mugbook proposes answers from them, for you to "
        "check. The record will say that this came from paper.",
        back=session,
        obstacles=paper_forms.paper_description_obstacles(session),
        template="witnesses/paper.html",
        **context,
    )


def _reading(request: HttpRequest, session: WitnessSession, text: str) -> dict[str, Any]:
    """Choices count only for the very words that they were made beside."""
    catalogue, digest = session.catalogue, sha256(text.encode()).hexdigest()
    checked = request.POST.get("was_read") == digest
    proposals = opening.read_unsaved(catalogue, text)
    shown = opening.features_shown(catalogue, proposals)
    questions = [worded(catalogue.entries[key], "en") for key in shown]
    others = [catalogue.entries[key] for key in catalogue.in_use if key not in shown]
    data = request.POST if checked else None
    return {
        "confirm": ConfirmForm(data, proposals=proposals, questions=questions, said=Particulars()),
        "others": ScalesForm(data, features=others),
        "was_read": digest,
        "reread": "was_read" in request.POST and not checked,
    }
