from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.roles import Right
from mugshots import images, storage
from mugshots.models import Photo
from web.requests import needs


def image_response(department: UUID, sha256: str) -> HttpResponse:
    """The caller has checked permission. An empty hash gives the placeholder."""
    return jpeg_response(
        lambda: storage.read(department, sha256) if sha256 else images.placeholder()
    )


def jpeg_response(read: Callable[[], bytes]) -> HttpResponse:
    """The placeholder, if a file that it reads is missing or altered."""
    try:
        content = read()
    except storage.DamagedPhoto:
        content = images.placeholder()
    return HttpResponse(content, content_type="image/jpeg")


@needs(Right.SEE_PHOTOS)
def photo(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return image_response(act.department.id, act.find(Photo, id).shown_sha256)
