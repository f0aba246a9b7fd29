from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs
from workbench import progress


@needs(Right.CODE)
def workbench(request: HttpRequest, act: Act) -> HttpResponse:
    # Encrypts what the browser keeps of this coder's unsent work.
    key = salted_hmac("unsent codings", str(request.user.pk), algorithm="sha256").hexdigest()
    context = {"title": "Coding", "quick": "all" not in request.GET, "key": key}
    return render(request, "gallery/workbench.html", context)


@needs(Right.CODE)
def coding_progress(request: HttpRequest, act: Act) -> HttpResponse:
    context = {"title": "Coding progress", **vars(progress.report(act))}
    return render(request, "gallery/progress.html", context)
