"""New recovery codes stay on their page, through reloads, until their owner has kept them."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import second_factor
from accounts.models import SecondFactor
from accounts.operations import sign_ins
from staff.views.forms import RenewalForm
from web.requests import act_of, posted, staff_member

UNKEPT = "recovery codes not yet kept"


def hold(request: HttpRequest, codes: list[str], *, onward: str) -> None:
    request.session[UNKEPT] = {"codes": second_factor.encrypted(codes), "onward": onward}


def show_new(request: HttpRequest, status: int = 200) -> HttpResponse:
    context = {"codes": second_factor.decrypted(request.session[UNKEPT]["codes"])}
    return render(request, "staff/recovery_codes.html", context, status=status)


@login_required
def page(request: HttpRequest) -> HttpResponse:
    user, codes = staff_member(request), second_factor.new_recovery_codes()
    form = RenewalForm(user, posted(request))
    renewed = form.carry_out(lambda: sign_ins.renew_recovery_codes(act_of(request), codes=codes))
    factor = SecondFactor.objects.filter(user=user).first()
    if renewed:
        # A repeat made no codes.
        if _in_force(codes, factor):
            hold(request, codes, onward="recovery-codes")
        return redirect("recovery-codes")
    unkept = request.session.get(UNKEPT)
    if unkept and not form.is_bound and _in_force(second_factor.decrypted(unkept["codes"]), factor):
        return show_new(request)
    return render(request, "staff/renew_codes.html", {"form": form, "factor": factor})


@login_required
def kept(request: HttpRequest) -> HttpResponse:
    return redirect(request.session.pop(UNKEPT, {}).get("onward", "home"))


def _in_force(codes: list[str], factor: SecondFactor | None) -> bool:
    digests = set(map(second_factor.recovery_digest, codes))
    return bool(factor and digests.intersection(factor.recovery_codes))
