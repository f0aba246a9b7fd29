from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from accounts.acts import Act
from accounts.requests import needs, posted
from accounts.roles import Right
from ledger.refusals import Conflict
from witnesses.forms.packs import PackForm
from witnesses.models import Case
from witnesses.operations.packs import Pack, export_pack
from witnesses.queries.access import find


def download(pack: Pack, *, pdf_only: bool) -> HttpResponse:
    content, kind = (pack.report, "pdf") if pdf_only else (pack.archive, "zip")
    disposition = content_disposition_header(True, f"{pack.name}.{kind}")
    return HttpResponse(
        content, f"application/{kind}", headers={"Content-Disposition": disposition}
    )


@needs(Right.WORK_CASES)
def pack_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case, form = find(act, Case, id), PackForm(posted(request), act=act)
    if form.is_valid():
        try:
            pack = export_pack(act, case=id, **form.arguments)
        except Conflict as refusal:
            form.add_error(None, str(refusal))
        else:
            return download(pack, pdf_only="pdf" in request.POST)
    return render(request, "witnesses/pack.html", {"case": case, "form": form})
