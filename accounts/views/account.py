from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts import operations
from accounts.models import ApiToken
from accounts.operations import tokens as api_tokens
from accounts.requests import act_of, posted, staff_member
from accounts.views.forms import OwnPasswordForm, TokenForm


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    user = staff_member(request)
    form = OwnPasswordForm(user, posted(request))
    if form.carry_out(
        lambda: operations.set_password(
            act_of(request), user=user.id, password=form.cleaned_data["new_password1"]
        )
    ):
        user.refresh_from_db()
        update_session_auth_hash(request, user)
        messages.success(request, "Your password was changed.")
        return redirect("home")
    return render(request, "accounts/account.html", {"form": form})


@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    user, now, token = staff_member(request), timezone.now(), None
    form = TokenForm(user, posted(request))
    if form.is_valid():
        life = timedelta(days=form.cleaned_data.pop("days"))
        token, _ = api_tokens.issue_token(user, at=now, life=life, **form.cleaned_data)
        form = TokenForm(user)
    live = ApiToken.objects.filter(user=user, expires_at__gt=now).order_by("expires_at")
    return render(request, "accounts/tokens.html", {"form": form, "token": token, "tokens": live})


@require_POST
@login_required
def revoke_token(request: HttpRequest, id: UUID) -> HttpResponse:
    token = get_object_or_404(ApiToken, id=id, user=staff_member(request))
    api_tokens.revoke_token(token, at=timezone.now())
    return redirect("tokens")
