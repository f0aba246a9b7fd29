"""A lineup's photos as the witness is to see them, and the suspect's photos to choose from."""

from uuid import UUID

from django.db.models import F

from ledger.refusals import NotFound
from mugshots import images, storage
from mugshots.events.photos import Framing
from mugshots.models import Photo
from mugshots.queries import same_people
from retrieval.queries import searchable
from witnesses.core.retouching import retouched
from witnesses.events.viewings import Shown
from witnesses.models import Lineup, Suspect
from witnesses.queries.faces import image_of
from witnesses.queries.sessions import has_seen, shown_to


def photos_of(suspect: Suspect) -> list[tuple[Shown, Photo | None]]:
    """Those that a witness may be shown, newest first, each with its record in the gallery."""
    if suspect.offender is None:
        own = Shown(offender=suspect.id, photo=suspect.id, sha256=suspect.shown_sha256)
        return [(own, None)] if own.sha256 else []
    people = same_people(suspect.department_id, [suspect.offender])
    photos = searchable(suspect.department).filter(booking__offender__in=people)
    held = photos.exclude(shown_sha256="").select_related("booking")
    return [
        (Shown(offender=each.booking.offender_id, photo=each.id, sha256=each.shown_sha256), each)
        for each in held.order_by(F("booking__booked_on").desc(nulls_last=True), "-position")
    ]


def source_of(lineup: Lineup) -> Photo | Suspect | None:
    """The record of the suspect's photo. None once that has been framed afresh or replaced."""
    member = lineup.members[0]
    records = Suspect.objects if member.photo == lineup.suspect_id else Photo.objects
    current = records.filter(id=member.photo, shown_sha256=member.sha256)
    return current.first() if member.sha256 else None


def cropped(lineup: Lineup) -> bytes | None:
    """The suspect's photo, if this lineup has a crop of its own."""
    if not (lineup.framing and (source := source_of(lineup))):
        return None
    original = storage.read(lineup.department_id, source.original_sha256)
    return images.framed(original, Framing(**lineup.framing))


def as_shown(lineup: Lineup, number: int) -> bytes:
    """Member `number`, where 0 is the suspect, or the placeholder if they may not be seen."""
    if number >= len(lineup.members):
        raise NotFound("The lineup has no such member.")
    member = lineup.members[number]
    drawn = next((each for each in lineup.drawn if each.photo == member.photo), None)
    if not (sha256 := image_of(lineup.department_id, drawn or member)):
        return images.placeholder()
    if drawn:
        return storage.read(lineup.department_id, sha256)
    jpeg = (number == 0 and cropped(lineup)) or storage.read(lineup.department_id, sha256)
    if not (lineup.grey or lineup.covers):
        return jpeg
    return retouched(jpeg, grey=lineup.grey, covers=[spot.box for spot in lineup.spots])


def repeats_suspect(lineup: Lineup) -> bool:
    """Whether the witness has seen the suspect, be it only in a changed copy of their photo."""
    sha256 = lineup.members[0].sha256
    return has_seen(lineup.witness_id, lineup.suspect, sha256) or not (
        _originals_seen(lineup.witness_id).isdisjoint([sha256, *lineup.suspect.files])
    )


def _originals_seen(witness: UUID) -> set[str]:
    seen = shown_to(witness)
    changed = Lineup.objects.filter(session__in=seen.values("session")).exclude(files=[])
    originals = {copy: original for each in changed for copy, original in each.copies.items()}
    copies = seen.filter(sha256__in=originals).values_list("sha256", flat=True)
    return {originals[copy] for copy in copies}
