"""The shape of most desk pages: one form that ends in one operation."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.forms import OperationForm


def form_page(
    request: HttpRequest,
    form: OperationForm,
    run: Callable[[], UUID],
    *,
    title: str,
    button: str = "Save",
    lead: str = "",
    back: Any = None,
    then: str = "",
    template: str = "form.html",
    **context: Any,
) -> HttpResponse:
    """Afterwards it goes to the address named `then`, for the id returned, or else to `back`."""
    if done := form.carry_out(run):
        return redirect(then, done) if then else redirect(back)
    context |= {"form": form, "title": title, "button": button, "lead": lead, "back": back}
    return render(request, template, context)
