"""The part of Health that names the photo files that are missing or altered."""

from django.urls import reverse

from accounts.roles import Right
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import Cell, Column, Link, Panel
from mugshots import damage_notes, file_checks
from mugshots.models import Photo

NAME = "Photo files"
MOST_LISTED = 50


def report(scope: DashboardFilters) -> tuple[list[Cell], list[Panel]]:
    """A headline, and a table if any file is damaged. Those listed are read again first."""
    department = scope.department.id
    damaged = file_checks.check_again(department, damage_notes.noted(department)[:MOST_LISTED])
    count = len(damage_notes.noted(department))
    if not count:
        checked = "Each is checked against its hash when it is read, and all of them once a day."
        return [NAME, "No damage found", checked], []
    ids = [each.photo for each in damaged if each.photo]
    photos = Photo.objects.filter(department=department).in_bulk(ids)
    table = Panel(
        "damaged",
        "Damaged photo files",
        "Whoever runs the server can copy each back from a backup. "
        f"Up to {MOST_LISTED} are listed here, and mugbook verify_ledger lists them all.",
        [Column("photo", "Photo"), Column("problem", "Problem"), Column("file", "File")],
        [
            # The name of its file would identify a sealed photo, or one in a restricted case.
            [_photo(scope, photos[each.photo]), each.problem.capitalize(), each.file]
            if each.photo in photos
            else ["A sealed photo, or a case’s own", each.problem.capitalize(), None]
            for each in damaged
        ],
        empty="Reload this page to check more of them.",
        wide=True,
    )
    meaning = "Missing or altered. No witness is shown them, and pages show a placeholder."
    return [NAME, f"{count:,} damaged", meaning], [table]


def _photo(scope: DashboardFilters, photo: Photo) -> Cell:
    address = reverse("admin:mugshots_photo_change", args=[photo.id])
    return Link(str(photo), address) if scope.act.can(Right.EDIT_OFFENDERS) else str(photo)
