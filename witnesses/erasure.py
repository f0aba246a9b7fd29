"""Casework's part in an expungement: legal holds, and text and photos that a case keeps."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act
from ledger import blackouts
from ledger import queries as ledger
from ledger.events import PayloadRestated
from ledger.models import Envelope
from ledger.registry import Record
from ledger.typed_text import texts_in, typed_texts, types_with_typed_text
from mugshots import erasure, storage
from mugshots.erasure import Scope
from mugshots.events import CaseNote
from mugshots.models import Photo
from mugshots.operations.notes import CASEWORK
from witnesses.events import CaseClosed, SuspectPhotoExpunged, SuspectRated
from witnesses.models import Case, Lineup, Showing, Suspect, WitnessSession
from witnesses.operations.redactions import redact_again
from witnesses.queries.access import STREAMED
from witnesses.queries.typed_text import Subject, passages
from witnesses.terms import Status


def open_cases(scope: Scope, closed_after: datetime | None) -> Iterator[CaseNote]:
    seen = Q(photo__in=scope.photo_ids) | Q(photo__in=_copies(scope).values("id"))
    shown = Showing.objects.filter(seen, department=scope.department).values("session__case")
    holding = Q(status=Status.OPEN)
    if closed_after:
        closings = ledger.events(scope.department).filter(type=CaseClosed.event_type)
        holding |= Q(id__in=closings.filter(occurred_at__gt=closed_after).values("stream"))
    for case in Case.objects.filter(holding, id__in=shown).order_by("position"):
        # The order keeps this label for good.
        label = "A case" if scope.matcher.find(case.number) else str(case)
        yield CaseNote(
            case=case.id,
            label="A restricted case" if case.restricted else label,
            address=case.get_absolute_url(),
        )


def mentions(scope: Scope) -> Iterator[CaseNote]:
    for subject in _subjects_naming(scope):
        for each in passages(subject):
            place = each.envelope.position, each.path
            if spans := tuple((*place, *span) for span in scope.matcher.find(each.text)):
                yield CaseNote(
                    case=subject.id,
                    label=each.where,
                    address=subject.get_absolute_url(),
                    spans=spans,
                )


def _subjects_naming(scope: Scope) -> list[Subject]:
    """A given name that is an everyday word, such as "will", does not by itself flag a case."""
    types = [name for name in types_with_typed_text() if name.startswith(CASEWORK)]
    any_part, telling = scope.matcher, scope.identity.matcher(given_names=False)
    streams = {
        record.stream
        for _, record in ledger.records_holding(scope.department, types, any_part.may_be_in)
        for _, text in typed_texts(record.event)
        if telling.find(text) or any_part.find(text, spare_ordinary=True)
    }
    wanted = Q(id__in=streams)
    for model in STREAMED:
        wanted |= Q(id__in=model.objects.filter(id__in=streams).values("case"))
    return [
        *Case.objects.filter(wanted, department=scope.department).order_by("position"),
        *WitnessSession.objects.filter(id__in=streams, case=None).order_by("position"),
    ]


def _copies(scope: Scope) -> QuerySet[Suspect]:
    """Suspects who were named, as never booked, with one of the files that are to be destroyed."""
    return Suspect.objects.filter(department=scope.department, files__overlap=list(scope.files))


def _copied_files(scope: Scope, suspect: Suspect) -> set[str]:
    """That file with all of its crops. Another photo that they had before or since is not one."""
    photos: list[set[str]] = []
    for envelope in ledger.history(scope.department, [suspect.id]):
        event = record.event if (record := envelope.record()) else None
        if original := getattr(event, "original_sha256", ""):
            photos.append({original})
        if shown := getattr(event, "shown_sha256", ""):
            photos[-1].add(shown)
    return {file for files in photos if files & scope.files for file in files}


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


def _forget_ratings(act: Act, scope: Scope, reference: str) -> None:
    """Leave each suspect as a replay would: with the last rating that stays, if any does."""
    looks: dict[UUID, dict[str, int | None]] = {}
    for rating, doomed in _ratings(scope):
        looks[rating.stream] = looks.get(rating.stream, {}) if doomed else rating.event.looks
    for suspect, kept in looks.items():
        Suspect.objects.filter(id=suspect).update(looks=kept)


def _erase_copies(act: Act, scope: Scope, reference: str) -> None:
    """A file that the gallery also holds is the gallery's to destroy or to keep."""
    gallery, gone = Photo.with_sealed.filter(department=scope.department), set(scope.files)
    for suspect in list(_copies(scope).order_by("position")):
        copied = _copied_files(scope, suspect)
        if suspect.shown_sha256 in copied:
            act.append(suspect.id, SuspectPhotoExpunged())
        Suspect.objects.filter(id=suspect.id).update(files=sorted(set(suspect.files) - copied))
        _forget_hashes(act, [suspect.id], copied, reference)
        gone |= {file for file in copied if not gallery.filter(files__contains=[file]).exists()}
    lineups = Lineup.objects.filter(department=scope.department)
    shown = Showing.objects.filter(department=scope.department, sha256__in=gone)
    streams = shown.values("session").union(lineups.values("id"), lineups.values("session"))
    _forget_hashes(act, streams, gone, reference)
    storage.destroy(scope.department, gone - scope.files)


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
    blackouts.black_out(act.stamp, changes, order=reference, rows=rows)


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
