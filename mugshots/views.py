from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from accounts.acts import Act
from accounts.requests import needs
from accounts.roles import Right
from mugshots import images, storage
from mugshots.models import Photo
from mugshots.workbench import progress


def image_response(department: UUID, sha256: str) -> HttpResponse:
    """The caller has checked permission. An empty hash gives the placeholder."""
    content = storage.read(department, sha256) if sha256 else images.placeholder()
    return HttpResponse(content, content_type="image/jpeg")


@needs(Right.SEE_PHOTOS)
def photo(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return image_response(act.department.id, act.find(Photo, id).shown_sha256)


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
