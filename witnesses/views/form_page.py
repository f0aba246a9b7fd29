"""The shape of most desk pages: one form that ends in one operation."""

from collections.abc import Callable, Iterable
from typing import Any
from uuid import UUID

from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from web.forms import OperationForm
from witnesses.queries.obstacles import Obstacle


def form_page(
    request: HttpRequest,
    form: OperationForm,
    run: Callable[[], UUID | None],
    *,
    title: str,
    button: str = "Save",
    lead: str = "",
    back: Any = None,
    then: str = "",
    template: str = "form.html",
    obstacles: Iterable[Obstacle] = (),
    **context: Any,
) -> HttpResponse:
    """Afterwards it goes to the address named `then`, for the id returned, or else to `back`.

    `obstacles` are the operation's own. While one stops it they stand in place of an empty form,
    and above a form that was sent, so that nothing typed is lost.
    """
    if done := form.carry_out(run):
        return redirect(then, done) if then else redirect(back)
    context |= {"form": form, "title": title, "button": button, "lead": lead, "back": back}
    return render(request, template, context | obstacles_context(form, obstacles))


def obstacles_context(form: OperationForm, obstacles: Iterable[Obstacle]) -> dict[str, Any]:
    found = list(obstacles)
    if stopped := any(each.stops for each in found):
        # The refusal would only say them again, without their links.
        form.errors.pop(NON_FIELD_ERRORS, None)
    return {"obstacles": found, "stopped": stopped}
