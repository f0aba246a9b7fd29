from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.acts import Act
from accounts.requests import needs, posted
from accounts.roles import Right
from witnesses.forms.redactions import RedactionForm
from witnesses.operations.redactions import redact
from witnesses.queries import redactions
from witnesses.views.pages import form_page


@needs(Right.SEAL)
def redaction_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """For the oldest order that is waiting."""
    subject = redactions.find_subject(act, id)
    due = redactions.flags_due(act.department.id, subject.id)
    if not due:
        return redirect(subject)
    form = RedactionForm(
        posted(request),
        mentions=redactions.mentions(subject, due[0]),
        initial={"reference": due[0].reference},
    )
    return form_page(
        request,
        form,
        lambda: redact(act, subject=id, **form.arguments),
        title=f"Redact under order {due[0].reference}",
        button="Redact for good",
        lead="Black out each mention of the person who was expunged. Keep one that is about "
        "someone else, or is a plain word. This cannot be undone.",
        back=subject,
        template="witnesses/redact.html",
    )
