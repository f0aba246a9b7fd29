"""Importing exported events: one department's gallery, with its history, into another."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any
from uuid import UUID, uuid5

from django.db import DataError, IntegrityError, transaction

from ledger import store
from ledger.refusals import Conflict, Invalid
from ledger.registry import Event
from ledger.store import Entry
from mugshots import images, journal, queries, storage
from mugshots.core import packing
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.codings import CodingRecorded, RaterEnrolled
from mugshots.events.photos import Framing, PhotoAdded, PhotoMoved
from mugshots.events.records import BookingRecorded, MergeUndone, OffenderMerged
from mugshots.exports import EVENTS_FORMAT, GALLERY_EVENTS
from mugshots.importing import photo_names
from mugshots.importing.folders import File, files_in
from mugshots.operations.catalogue import publish_features
from mugshots.operations.imports.runs import Run, batches
from mugshots.operations.journal_entries import seal_returning

_TYPES = {(kind.event_type, kind.event_schema): kind for kind in GALLERY_EVENTS}
_EXPUNGED = "The file holds a record that this department has expunged."
_REFERENCES = ("offender", "booking", "photo", "rater", "into")


def import_events(run: Run, path: Path, photos: Path | None) -> None:
    """Each is recorded anew, under a new id. One that is here already is left as it is."""
    with ExitStack() as stack:
        files = stack.enter_context(files_in(photos)) if photos else []
        lines = _lines(path)
        header = next(lines, {})
        if header.get("format") != EVENTS_FORMAT:
            raise Invalid("The file is not an export of a gallery's events.")
        try:
            if header["department"] == str(run.by.department.id):
                run.counts["unchanged"] = sum(1 for _ in lines)
                return
            translator = _Translator(run, header, path, files)
            for batch in batches(lines):
                translator.append(batch)
        except (IntegrityError, DataError) as error:
            raise Conflict(
                "The events clash with a booking number or person ID that this department has."
            ) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Invalid("The file has been altered since it was exported.") from error


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip():
                    yield dict(json.loads(line))
            except (ValueError, TypeError) as error:
                raise Invalid(f"Line {number} is not a whole JSON object.") from error


def _check_orders(barred: journal.Barred, path: Path) -> dict[str, str]:
    """Refuses what was expunged here. Gives the number under which each booking stands sealed."""
    sealed, owners, barred_ids = {}, {}, {}
    for line in _lines(path):
        stream, payload = line.get("stream", ""), line.get("payload", {})
        details = payload.get("details", {})
        if barred.holds("person", details.get("person_id", "")):
            barred_ids[stream] = details["person_id"]
        if "offender" in payload:
            owners[stream] = payload["offender"], details.get("booked_on")
        number = details.get("booking_number", "")
        if barred.holds("booking", number) or barred.file(payload.get("original_sha256", "")):
            raise Conflict(_EXPUNGED)
        if number and barred.sealing(number):
            sealed[stream] = number
    for owner, day in owners.values():
        if barred.booking("", barred_ids.get(owner, ""), date.fromisoformat(day) if day else None):
            raise Conflict(_EXPUNGED)
    return sealed


class _Translator:
    def __init__(
        self, run: Run, header: Mapping[str, Any], path: Path, files: Sequence[File]
    ) -> None:
        self.run, self.department = run, run.by.department.id
        self.files = {photo_names.stem(file.name): file for file in files}
        self.seen: Counter[UUID] = Counter()
        self.originals: dict[str, str] = {}
        self.lost: set[str] = set()
        # A photo's first booking, or the other side of an undone merge, may have been left out
        # of the export. Only where each ended up is sure to be there.
        self.last_booking: dict[str, str] = {}
        self.last_merge: dict[str, int] = {}
        self.sealed = _check_orders(journal.barred(self.department), path)
        for line in _lines(path):
            kind, payload = line.get("type"), line.get("payload", {})
            if kind == PhotoMoved.event_type:
                self.last_booking[line["stream"]] = payload["booking"]
            elif kind in (OffenderMerged.event_type, MergeUndone.event_type):
                self.last_merge[line["stream"]] = line["version"]
            elif kind == PhotoAdded.event_type and (sha256 := payload["original_sha256"]):
                if sha256 not in self.files:
                    raise Invalid("A photo is missing. Give the photos' export with --photos.")
                self.originals[line["stream"]] = sha256
        self.features = [feature["key"] for feature in header["features"]]
        known = queries.current_catalogue(self.department).slots
        missing = [CatalogueEntry(**f) for f in header["features"] if f["key"] not in known]
        if missing:
            publish_features(run.act, features=missing)
        self.catalogue = queries.current_catalogue(self.department)

    def append(self, lines: Sequence[Mapping[str, Any]]) -> None:
        versions = store.versions_of(self.department, {self._id(line["stream"]) for line in lines})
        entries, unchanged = [], 0
        with storage.writing(self.department) as keep:
            for line in lines:
                # Counted afresh, since other apps' events on a stream are not exported.
                self.seen[stream := self._id(line["stream"])] += 1
                if self.seen[stream] <= versions.get(stream, 0):
                    unchanged += 1
                elif event := self._unless_lost(line, keep):
                    entries.append(Entry(stream, event, self.seen[stream] - 1))
            self._record(entries)
        lost = len(lines) - len(entries) - unchanged
        self.run.counts.update(created=len(entries), unchanged=unchanged, rejected=lost)

    @transaction.atomic
    def _record(self, entries: Sequence[Entry]) -> None:
        """A sealed booking is sealed again as it comes back, and whenever it gains a photo."""
        self.run.act.append_all(entries)
        recorded = {e.stream for e in entries if isinstance(e.event, BookingRecorded)}
        gained = {e.event.booking for e in entries if isinstance(e.event, PhotoAdded)}
        sealed = {self._id(stream): number for stream, number in self.sealed.items()}
        returning = {id: sealed[id] for id in sealed.keys() & (recorded | gained)}
        seal_returning(self.run.act, journal.barred(self.department), returning)

    def _unless_lost(self, line: Mapping[str, Any], keep: storage.Keep) -> Event | None:
        """A bad file costs its photo and that photo's codings, which a later run can add."""
        stream = line["stream"]
        if line["type"] == CodingRecorded.event_type and line["payload"]["photo"] in self.lost:
            self.lost.add(stream)
        if stream in self.lost:
            return None
        try:
            return self._event(line, keep)
        except Invalid as refusal:
            name = self.files[self.originals[stream]].name
            self.run.reject_file(name, line["position"], str(refusal))
            self.run.counts["photos_rejected"] += 1
            self.lost.add(stream)
            return None

    def _id(self, old: str) -> UUID:
        return uuid5(self.department, f"imported {old}")

    def _event(self, line: Mapping[str, Any], keep: storage.Keep) -> Event:
        kind, payload, stream = (
            _TYPES[line["type"], line["schema"]],
            line["payload"],
            line["stream"],
        )
        if kind is OffenderMerged and line["version"] < self.last_merge[stream]:
            return MergeUndone()
        if "booking" in payload:
            payload["booking"] = self.last_booking.get(stream, payload["booking"])
        payload |= {name: self._id(payload[name]) for name in _REFERENCES if payload.get(name)}
        if kind is RaterEnrolled:
            payload["user"] = None
        if "packed" in payload:
            values = packing.unpack(self.features, payload["packed"])
            payload |= {
                "catalogue": self.catalogue.id,
                "packed": packing.pack(self.catalogue.keys, values),
            }
        if payload.get("shown_sha256"):
            original = self.files[self.originals[stream]].read()
            framing = Framing(**payload.get("framing", {}))
            image = images.Image(original, images.framed(original, framing))
            if image.original_sha256 != self.originals[stream]:
                raise Invalid("A photo has been altered since it was exported.")
            keep(image)
            payload["shown_sha256"] = image.shown_sha256
        return kind(**payload)
