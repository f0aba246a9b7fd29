from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Refusal
from web.requests import needs, posted
from witnesses.forms.redactions import RedactionForm
from witnesses.operations.redactions import redact
from witnesses.queries import redactions
from witnesses.views.form_page import form_page


@needs(Right.SEAL)
def redaction_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """It begins with the oldest order that is waiting. Looking for more words saves nothing."""
    subject = redactions.find_subject(act, id)
    due = redactions.flags_due(act.department.id, subject.id)
    reference = request.POST.get("reference", due[0].reference if due else "").strip()
    words, found = request.POST.get("words", ""), []
    if reference:
        try:
            flag = redactions.flag_under(act.department.id, subject.id, reference)
            found = redactions.mentions(subject, flag, words.splitlines())
        except Refusal as refusal:
            if "find" in request.POST:
                messages.error(request, str(refusal))
    form = RedactionForm(
        None if "find" in request.POST else posted(request),
        mentions=found,
        initial=request.POST.dict() | {"reference": reference},
    )
    return form_page(
        request,
        form,
        lambda: redact(act, subject=id, **form.arguments),
        title=f"Redact under order {reference}" if due else "Black out an expunged name",
        button="Redact for good",
        lead="Black out each mention of the person who was expunged. Keep one that is about "
        "someone else, or is a plain word. This cannot be undone.",
        back=subject,
        template="witnesses/redact.html",
        due=any(flag.reference == reference for flag in due),
    )
