"""The two screens before the questions. The witness can come back to either until the photos."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from accounts.acts import Act
from witnesses import steps
from witnesses.operations import opening
from witnesses.terms import Opening
from witnesses.views.witness import address_of, as_witness
from witnesses.views.witness_screens import opening_form, show


@require_http_methods(["GET", "POST"])
@as_witness
def screen(request: HttpRequest, act: Act, which: Opening) -> HttpResponse:
    current = steps.page_step(act)
    if request.method == "GET":
        return show(request, current, opening=which)
    form = opening_form(current, which, request.POST)
    if which == Opening.CONFIRM:
        done = form.carry_out(
            lambda: opening.confirm_description(
                act, proposals_shown=form.cleaned_data["proposals_shown"], **form.arguments
            )
        )
    else:
        done = form.carry_out(lambda: opening.choose_parts(act, **form.arguments))
    act.idempotency = None
    if not done:
        return show(request, current, opening=which, refused=form)
    return redirect(address_of(steps.page_step(act)))
