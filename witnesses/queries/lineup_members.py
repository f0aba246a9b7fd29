"""Whether a lineup's members are still whole: each showable, and each a different person."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from mugshots.core.photo_kinds import PhotoKind
from mugshots.models import Photo
from mugshots.queries import holders, removals
from witnesses.events.lineups import Loss
from witnesses.events.viewings import Shown
from witnesses.models import Lineup
from witnesses.queries.faces import displayable, faces
from witnesses.terms import Cause


def losses(lineup: Lineup, members: Sequence[Shown]) -> list[Loss]:
    """What is wrong now with any of these members, by their places in that list."""
    department, photos = lineup.department, [member.photo for member in members]
    allowed, gone = displayable(department, photos), removals(department.id, photos)
    known = faces(department.id, photos)
    owners, twice = filed_under(members), _filed_twice(members)
    merged = holders(department.id, [member.offender for member in members])
    found = []
    for place, member in enumerate(members, start=1):
        removal, own = gone.get(member.photo), merged.get(member.offender, member.offender)
        if removal:
            cause = Cause.EXPUNGED if removal.expunged else Cause.SEALED
        elif member.photo in twice:
            cause = Cause.SAME_PERSON
        elif known[member.photo].as_shown(member.sha256).withheld:
            # A case's own photo, destroyed as the copy of one in the gallery.
            cause = Cause.EXPUNGED
        elif member.photo not in allowed:
            cause = _why_barred(member.photo)
        elif owners.get(member.photo, own) != own:
            cause = Cause.MOVED
        else:
            continue
        found.append(_loss(lineup, member, place, cause, removal.order if removal else ""))
    return found


def duplicates(lineup: Lineup) -> list[Loss]:
    """The members who are one person with another, by their places as drawn."""
    twice = _filed_twice(lineup.drawn)
    return [
        _loss(lineup, member, place, Cause.SAME_PERSON)
        for place, member in enumerate(lineup.drawn, start=1)
        if member.photo in twice
    ]


def filed_under(members: Sequence[Shown]) -> dict[UUID, UUID]:
    """By photo, whose it is now. A case's own photo, and one that was expunged, are left out."""
    held = Photo.with_sealed.filter(id__in=[member.photo for member in members])
    return dict(held.values_list("id", "booking__offender"))


def _filed_twice(members: Sequence[Shown]) -> set[UUID]:
    owners = filed_under(members)
    counts = Counter(owners.values())
    return {photo for photo, owner in owners.items() if counts[owner] > 1}


def _why_barred(photo: UUID) -> Cause:
    """Of one that may not be shown, and is under no order."""
    row = Photo.objects.filter(id=photo).first()
    if row is None or row.withdrawn:
        return Cause.WITHDRAWN
    return Cause.JUVENILE if row.kind == PhotoKind.FACE else Cause.RELABELLED


def _loss(lineup: Lineup, member: Shown, place: int, cause: Cause, order: str = "") -> Loss:
    suspect = member.photo == lineup.members[0].photo
    return Loss(place=place, suspect=suspect, cause=cause, order=order)
