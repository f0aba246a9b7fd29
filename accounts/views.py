from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import operations
from accounts.forms import OwnPasswordForm
from accounts.requests import act_of, posted, staff_member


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
    return render(request, "form.html", {"form": form, "title": "Change your password"})
