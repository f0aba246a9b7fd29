from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from web.requests import needs, posted
from witnesses.forms.packs import PackForm
from witnesses.models import Case
from witnesses.operations.packs import Pack, export_obstacles, export_pack, preview_redaction
from witnesses.queries.access import find
from witnesses.views.form_page import obstacles_context


def download(pack: Pack, *, pdf_only: bool) -> HttpResponse:
    content, kind = (pack.report, "pdf") if pdf_only else (pack.archive, "zip")
    disposition = content_disposition_header(True, f"{pack.name}.{kind}")
    return HttpResponse(
        content, f"application/{kind}", headers={"Content-Disposition": disposition}
    )


@needs(Right.WORK_CASES)
def pack_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """A redacted pack takes two steps: the officer reads its text, and then downloads it."""
    case, form = find(act, Case, id), PackForm(posted(request), act=act)
    redaction, again = None, "show" in request.POST
    try:
        if form.is_valid():
            chosen = form.arguments
            if not (chosen["redacted"] and chosen["reviewed"]):
                chosen["hide"] = None
            if chosen["redacted"]:
                redaction = preview_redaction(act, case=id, hide=chosen["hide"])
            if not redaction or (redaction.digest == chosen["reviewed"] and not again):
                return download(export_pack(act, case=id, **chosen), pdf_only="pdf" in request.POST)
            shown = {"hide": "\n".join(redaction.words), "reviewed": redaction.digest}
            form = PackForm(request.POST.dict() | shown, act=act)
    except (Conflict, Invalid) as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    context: dict[str, Any] = {"case": case, "form": form, "redaction": redaction}
    context |= obstacles_context(form, export_obstacles(act, case))
    return render(request, "witnesses/pack.html", context)
