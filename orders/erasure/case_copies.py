"""What cases keep of an expunged photo: ratings of it, copies of it, and its hash."""

from collections.abc import Iterator
from typing import Any, cast
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act
from ledger import queries as ledger
from ledger import redaction
from ledger.events import PayloadRestated
from ledger.models import Envelope
from ledger.registry import Record
from ledger.typed_text import texts_in
from mugshots import storage
from mugshots.models import Photo
from orders.scope import OrderScope
from witnesses.events.suspects import SuspectPhotoExpunged, SuspectRated
from witnesses.models import Lineup, Showing, Suspect


def copies_of(scope: OrderScope) -> QuerySet[Suspect]:
    """Suspects who were named, as never booked, with one of the files that are to be destroyed."""
    return Suspect.objects.filter(department=scope.department, files__overlap=list(scope.files))


def _copied_files(scope: OrderScope, suspect: Suspect) -> set[str]:
    """That file with all of its crops. Another photo that they had before or since is not one."""
    photos: list[set[str]] = []
    for envelope in ledger.history(scope.department, [suspect.id]):
        event = record.event if (record := envelope.record()) else None
        if original := getattr(event, "original_sha256", ""):
            photos.append({original})
        if shown := getattr(event, "shown_sha256", ""):
            photos[-1].add(shown)
    return {file for files in photos if files & scope.files for file in files}


def count(scope: OrderScope) -> dict[str, int]:
    return {
        "ratings in cases": len(ratings_to_erase(scope)),
        "copies in cases": copies_of(scope).count(),
    }


def erase(act: Act, scope: OrderScope, reference: str) -> None:
    # Ratings first: a copy is known by the hashes that erasing it clears.
    _forget_ratings(scope)
    _erase_copies(act, scope, reference)


def _ratings(scope: OrderScope) -> Iterator[tuple[Record[SuspectRated], bool]]:
    """Investigators' ratings of the person, oldest first, and whether each photo is to go."""
    copies = list(copies_of(scope).values_list("id", flat=True))
    booked = Suspect.objects.filter(offender__in=[one.id for one in scope.person])
    streams = [*copies, *booked.values_list("id", flat=True)]
    for envelope in ledger.history(scope.department, streams).filter(type=SuspectRated.event_type):
        if record := envelope.record():
            rating = cast(Record[SuspectRated], record)
            yield rating, rating.event.photo in (*scope.photo_ids, *copies)


def ratings_to_erase(scope: OrderScope) -> list[int]:
    """The positions of their events, in streams that stay."""
    return [rating.position for rating, doomed in _ratings(scope) if doomed]


def _forget_ratings(scope: OrderScope) -> None:
    """Leave each suspect as a replay would: with the last rating that stays, if any does."""
    looks: dict[UUID, dict[str, int | None]] = {}
    for rating, doomed in _ratings(scope):
        looks[rating.stream] = looks.get(rating.stream, {}) if doomed else rating.event.looks
    for suspect, kept in looks.items():
        Suspect.objects.filter(id=suspect).update(looks=kept)


def _erase_copies(act: Act, scope: OrderScope, reference: str) -> None:
    """A file that the gallery also holds is the gallery's to destroy or to keep."""
    gallery, gone = Photo.with_sealed.filter(department=scope.department), set(scope.files)
    for suspect in list(copies_of(scope).order_by("position")):
        copied = _copied_files(scope, suspect)
        if suspect.shown_sha256 in copied:
            act.append(suspect.id, SuspectPhotoExpunged())
        Suspect.objects.filter(id=suspect.id).update(files=sorted(set(suspect.files) - copied))
        _forget_hashes(act, [suspect.id], copied, reference)
        gone |= {file for file in copied if not gallery.filter(files__contains=[file]).exists()}
    lineups = Lineup.objects.filter(department=scope.department)
    gone |= _forget_changed_copies(lineups, gone)
    shown = Showing.objects.filter(department=scope.department, sha256__in=gone)
    streams = shown.values("session").union(lineups.values("id"), lineups.values("session"))
    _forget_hashes(act, streams, gone, reference)
    storage.destroy(scope.department, gone - scope.files)


def _forget_changed_copies(lineups: QuerySet[Lineup], originals: set[str]) -> set[str]:
    """The cropped, covered and grey copies that lineups made of these files go with them."""
    doomed = set[str]()
    for lineup in lineups.exclude(files=[]):
        if own := {copy for copy, source in lineup.copies.items() if {copy, source} & originals}:
            lineups.filter(id=lineup.id).update(files=sorted(set(lineup.files) - own))
            doomed |= own
    return doomed


def _forget_hashes(act: Act, streams: Any, files: set[str], reference: str) -> None:
    """With the hash, anyone who held a copy of the photo could tell who had been shown."""
    changes: dict[Envelope, dict[str, str]] = {}
    likely = Q(payload__text__regex="|".join(files)) | Q(payload__isnull=True)
    for envelope in ledger.history(act.department.id, streams).filter(likely) if files else ():
        if (record := envelope.record()) and not isinstance(record.event, PayloadRestated):
            texts = texts_in(record.event.model_dump(mode="json"))
            if blanks := {path: "" for path, text in texts if text in files}:
                changes[envelope] = blanks
    changed = {envelope.stream for envelope in changes}
    rows = [
        Showing.objects.filter(session__in=changed, sha256__in=files),
        Lineup.objects.filter(Q(id__in=changed) | Q(session__in=changed)),
    ]
    redaction.black_out(act.stamp, changes, order=reference, rows=rows)
