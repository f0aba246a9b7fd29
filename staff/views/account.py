from datetime import timedelta
from uuid import UUID, uuid4

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_POST

from accounts import operations
from accounts.models import ApiToken, User
from accounts.operations import tokens
from staff.views.forms import OwnPasswordForm, TokenForm
from web.requests import KEY_FIELD, act_of, posted, staff_member


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    user, act = staff_member(request), act_of(request)
    form, live = OwnPasswordForm(user, posted(request)), list(_live_tokens(user))
    # Sent a second time, the old password would count as a wrong try.
    if act.done_before():
        return redirect("home")
    if form.carry_out(
        lambda: operations.set_password(
            act, user=user.id, password=form.cleaned_data["new_password1"]
        )
    ):
        user.refresh_from_db()
        update_session_auth_hash(request, user)
        names = ", ".join(f"“{token.name}”" for token in live)
        ended = f"other sign-ins and your API tokens have ended{f': {names}' if names else ''}"
        messages.success(request, f"Your password was changed. Your {ended}.")
        return redirect("home")
    return render(request, "staff/account.html", {"form": form, "tokens": live})


@login_required
def token_page(request: HttpRequest) -> HttpResponse:
    user = staff_member(request)
    form, token = TokenForm(user, posted(request)), _token_for(request)

    def record() -> UUID:
        terms = form.arguments
        life = timedelta(days=terms.pop("days"))
        return tokens.record_token(act_of(request), token=token, life=life, **terms)

    made = form.carry_out(record)
    context = {
        "form": TokenForm(user) if made else form,
        "made": made,
        "token": token if made and tokens.live_token(token, at=timezone.now()) else None,
        "tokens": _live_tokens(user),
    }
    return render(request, "staff/tokens.html", context)


@require_POST
@login_required
def revoke_token(request: HttpRequest, id: UUID) -> HttpResponse:
    token = get_object_or_404(ApiToken, id=id, user=staff_member(request))
    tokens.revoke_token(token, at=timezone.now())
    return redirect("tokens")


def _live_tokens(user: User) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(user=user, expires_at__gt=timezone.now()).order_by("expires_at")


def _token_for(request: HttpRequest) -> str:
    """From the form's random key, so that a reload shows the same token though none is stored."""
    seed = f"{request.session.session_key} {request.POST.get(KEY_FIELD) or uuid4()}"
    return salted_hmac("API token", seed, algorithm="sha256").hexdigest()
