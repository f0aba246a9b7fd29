"""Casework's part in an expungement: legal holds, and text and photos that a case keeps."""

import json
from collections.abc import Iterator
from typing import cast
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act
from ledger import queries as ledger
from ledger.events import PayloadRestated
from ledger.registry import TYPES, Record
from mugshots import erasure, storage
from mugshots.erasure import Scope
from mugshots.events import CaseNote
from mugshots.models import Photo
from witnesses.events import SuspectPhotoExpunged, SuspectRated
from witnesses.models import Case, Showing, Suspect, WitnessSession
from witnesses.operations.redactions import redact_again
from witnesses.queries.access import STREAMED
from witnesses.queries.typed_text import Subject, passages
from witnesses.terms import Status


def open_cases(scope: Scope) -> Iterator[CaseNote]:
    seen = Q(photo__in=scope.photo_ids) | Q(photo__in=_copies(scope).values("id"))
    shown = Showing.objects.filter(seen, department=scope.department).values("session__case")
    for case in Case.objects.filter(id__in=shown, status=Status.OPEN).order_by("position"):
        # The order keeps this label for good.
        label = "A case" if erasure.naming(scope.words).search(case.number) else str(case)
        yield CaseNote(
            case=case.id,
            label="A restricted case" if case.restricted else label,
            address=case.get_absolute_url(),
        )


def mentions(scope: Scope) -> Iterator[CaseNote]:
    """Given names are flagged too, but only in a case that has the surname or a number."""
    given = {name for one in scope.person for name in one.given_names.split() if len(name) > 1}
    telling = erasure.naming(scope.words)
    any_part = erasure.naming(sorted(scope.words | given, key=len, reverse=True))
    for subject in _likely_subjects(scope):
        typed = passages(subject)
        if not any(telling.search(each.text) for each in typed):
            continue
        for each in typed:
            place = each.envelope.position, each.path
            if spans := tuple((*place, *match.span()) for match in any_part.finditer(each.text)):
                yield CaseNote(
                    case=subject.id,
                    label=each.where,
                    address=subject.get_absolute_url(),
                    spans=spans,
                )


def _likely_subjects(scope: Scope) -> list[Subject]:
    """The database narrows the search down, by looking anywhere in a payload."""
    likely = Q(id__in=[])
    for word in scope.words:
        likely |= Q(payload__text__icontains=json.dumps(word, ensure_ascii=False)[1:-1])
    types = [PayloadRestated.event_type, *(n for n, _ in TYPES if n.startswith("witnesses."))]
    found = ledger.events(scope.department).filter(likely, type__in=types)
    streams = set(found.values_list("stream", flat=True))
    wanted = Q(id__in=streams)
    for model in STREAMED:
        wanted |= Q(id__in=model.objects.filter(id__in=streams).values("case"))
    return [
        *Case.objects.filter(wanted, department=scope.department).order_by("position"),
        *WitnessSession.objects.filter(id__in=streams, case=None).order_by("position"),
    ]


def _copies(scope: Scope) -> QuerySet[Suspect]:
    """Suspects who were named, as never booked, with one of the files that are to be destroyed."""
    same = Q(original_sha256__in=scope.files) | Q(shown_sha256__in=scope.files)
    return Suspect.objects.filter(same, department=scope.department)


def _ratings(scope: Scope) -> Iterator[tuple[Record[SuspectRated], bool]]:
    """Investigators' ratings of the person, oldest first, and whether each photo is to go."""
    copies = list(_copies(scope).values_list("id", flat=True))
    booked = Suspect.objects.filter(offender__in=[one.id for one in scope.person])
    streams = [*copies, *booked.values_list("id", flat=True)]
    for envelope in ledger.history(scope.department, streams).filter(type=SuspectRated.event_type):
        if record := envelope.record():
            rating = cast(Record[SuspectRated], record)
            yield rating, rating.event.photo in (*scope.photo_ids, *copies)


def _doomed_ratings(scope: Scope) -> list[int]:
    return [rating.position for rating, doomed in _ratings(scope) if doomed]


def _forget_ratings(act: Act, scope: Scope) -> None:
    """Leave each suspect as a replay would: with the last rating that stays, if any does."""
    looks: dict[UUID, dict[str, int | None]] = {}
    for rating, doomed in _ratings(scope):
        looks[rating.stream] = looks.get(rating.stream, {}) if doomed else rating.event.looks
    for suspect, kept in looks.items():
        Suspect.objects.filter(id=suspect).update(looks=kept)


def _erase_copies(act: Act, scope: Scope) -> list[UUID]:
    """A file that the gallery also holds is the gallery's to destroy or to keep."""
    gallery = Photo.with_sealed.filter(department=scope.department)
    for suspect in _copies(scope).order_by("position"):
        act.append(suspect.id, SuspectPhotoExpunged())
        for file in (suspect.original_sha256, suspect.shown_sha256):
            if not gallery.filter(files__contains=[file]).exists():
                storage.destroy(scope.department, [file])
    return []


erasure.HOLDS.append(open_cases)
erasure.MENTIONS.append(mentions)
erasure.REDACTORS.append(redact_again)
# Before the copies, which are known by the hashes that their own eraser clears.
erasure.ERASERS.append(
    erasure.Eraser(
        lambda scope: {"ratings in cases": len(_doomed_ratings(scope))},
        _forget_ratings,
        _doomed_ratings,
    )
)
erasure.ERASERS.append(
    erasure.Eraser(lambda scope: {"copies in cases": _copies(scope).count()}, _erase_copies)
)
