from collections.abc import Iterable
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from mugshots.core.photo_kinds import PhotoKind
from mugshots.models import Photo
from web.admin.links import url_of


def picture(photo: Photo, size: str = "thumbnail") -> str:
    source = reverse("photo", args=[photo.id])
    return format_html('<img class="{}" src="{}" alt="{}" loading="lazy">', size, source, photo)


def strip(photos: Iterable[Photo]) -> str:
    """Faces first, then the others with what each shows."""
    links = (
        (
            url_of(photo),
            picture(photo, "portrait"),
            "" if photo.is_face else photo.get_kind_display(),
        )
        for photo in sorted(photos, key=lambda photo: not photo.is_face)
    )
    return format_html_join(" ", '<a class="labelled" href="{}">{}{}</a>', links)


def newest(**whose: OuterRef) -> Subquery:
    """For annotating a list with the id of each row's newest face."""
    faces = Photo.objects.filter(kind=PhotoKind.FACE, **whose)
    return Subquery(faces.order_by("-position").values("id")[:1])


def listed(photo: UUID | None) -> str:
    return picture(Photo(id=photo)) if photo else "None"
