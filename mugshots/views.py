from contextlib import suppress
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.roles import Right
from mugshots import images, storage
from mugshots.models import Photo
from web.requests import needs


def image_response(department: UUID, sha256: str) -> HttpResponse:
    """The caller has checked permission. An empty hash or a damaged file gives the placeholder."""
    content = images.placeholder()
    if sha256:
        with suppress(storage.DamagedPhoto):
            content = storage.read(department, sha256)
    return HttpResponse(content, content_type="image/jpeg")


@needs(Right.SEE_PHOTOS)
def photo(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return image_response(act.department.id, act.find(Photo, id).shown_sha256)
