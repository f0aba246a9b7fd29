from collections.abc import Sequence
from uuid import UUID

from accounts.models import Department
from witnesses.models.hot_path import OnView
from witnesses.queries.damaged_photos import placeholder_places
from witnesses.queries.faces import displayable


def available_places(department: Department, session: UUID, photos: Sequence[OnView]) -> set[int]:
    """Of these photos of the open page, the ones that the witness can see and choose."""
    if not photos:
        return set()
    allowed = displayable(department, [each.photo for each in photos])
    places = {each.place for each in photos if each.photo in allowed}
    return places - placeholder_places(department.id, session, photos[0].page)
