"""Importing existing codings from a table: a row for each, and a column for each feature."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID, uuid4

from django.db import transaction

from accounts.acts import Act
from accounts.roles import Right
from ledger import store
from ledger.refusals import Invalid
from ledger.store import Entry
from mugshots import queries
from mugshots.bulk_sql.lookups import fetch_rows
from mugshots.core import keys, packing
from mugshots.events.codings import CodingCorrected, CodingRecorded
from mugshots.importing import columns, photo_names
from mugshots.importing.identifiers import number_in
from mugshots.importing.staging import ADDED
from mugshots.importing.tables import Row, Table, read_table
from mugshots.models import Booking, Catalogue, Coding, Photo
from mugshots.operations.codings import enrol_rater
from mugshots.operations.imports.runs import Run, batches

_OWN = {"photo": "photo", "rater": "rater", "coder": "rater", "photosha256": "sha256"}
_LEVEL = re.compile(r"0*([1-5])(?:[.,]0+)?(?:[eE]\+?0+)?")
# Word processors and spreadsheets turn a hyphen into a dash.
_NOT_ASSESSED = (packing.NOT_ASSESSED, "–", "—")
_NOT_VISIBLE = ("", "0", "00", "nv", "na", "nan", "null", "none", "notvisible")


@dataclass(frozen=True)
class CodingSheet:
    table: Table
    catalogue: Catalogue
    # The places of the columns that say whose coding it is, and of the features.
    places: dict[str, int]
    features: dict[str, int]

    @property
    def ignored(self) -> list[str]:
        used = {*self.places.values(), *self.features.values()}
        return [h for at, h in enumerate(self.table.headers) if at not in used and h not in ADDED]

    def cell(self, cells: Sequence[str], name: str) -> str:
        return cells[self.places[name]] if name in self.places else ""

    def number(self, cells: Sequence[str]) -> str:
        """A study's table names the photo after its booking."""
        return number_in(self.cell(cells, "booking") or photo_names.stem(self.cell(cells, "photo")))

    def values(self, cells: Sequence[str]) -> dict[str, int | None]:
        if len(cells) > len(self.table.headers):
            raise Invalid("The row has more cells than the header.")
        values: dict[str, int | None] = {}
        for key, place in self.features.items():
            if level := _LEVEL.fullmatch(cells[place]):
                values[key] = int(level[1])
            elif cells[place] in _NOT_ASSESSED:
                continue
            elif keys.folded(cells[place]) in _NOT_VISIBLE:
                values[key] = None
            else:
                raise Invalid(f"“{self.table.headers[place]}” must be from 1 to 5, or empty.")
        if not values or not any(cells[place] for place in self.features.values()):
            raise Invalid("The row codes no feature.")
        return values


def open_sheet(act: Act, path: Path, encoding: str) -> CodingSheet:
    catalogue = queries.current_catalogue(act.department.id)
    labels = {keys.folded(entry.label): key for key, entry in catalogue.entries.items()}
    labels |= {keys.folded(key): key for key in catalogue.keys}

    def role(header: str) -> str | None:
        is_number = (columns.meaning(header) or (0, ""))[1] == "booking_number"
        return "booking" if is_number else _OWN.get(keys.folded(header))

    table = read_table(path, lambda cell: keys.folded(cell) in labels or bool(role(cell)), encoding)
    places, features = dict[str, int](), dict[str, int]()
    for place, header in enumerate(table.headers):
        if name := role(header):
            places.setdefault(name, place)
        elif key := header if header in catalogue.slots else labels.get(keys.folded(header)):
            features.setdefault(key, place)
    if not {"booking", "photo"} & set(places):
        raise Invalid("The table needs a column “booking_number”, to say whose photo was coded.")
    if not features:
        raise Invalid("No column is headed by the key or the label of a feature in the catalogue.")
    return CodingSheet(table, catalogue, places, features)


def import_codings(run: Run, path: Path, encoding: str = "") -> None:
    run.act.require(Right.EDIT_OFFENDERS)
    sheet = open_sheet(run.act, path, encoding)
    total, done = sum(1 for _ in sheet.table.rows()), 0
    # Codings that this file has spoken for. A second row for one is a mistake, not a correction.
    settled: set[UUID] = set()
    for batch in batches(sheet.table.rows()):
        done += len(batch)
        with transaction.atomic():
            store.lock(run.by.department.id)
            run.progress("codings", done, total)
            _Batch(run, sheet, batch, settled).carry_out()


class _Batch:
    def __init__(
        self, run: Run, sheet: CodingSheet, rows: Sequence[Row], settled: set[UUID]
    ) -> None:
        self.run, self.act, self.sheet, self.rows, self.settled = run, run.act, sheet, rows, settled
        numbers = {keys.identifier(sheet.number(cells)) for _, cells in rows}
        found = fetch_rows(Booking, "number_key", numbers, self.act.department.id)
        self.bookings = {booking.number_key: booking for booking in found}
        self.photos = defaultdict(list)
        photos = list(Photo.objects.filter(booking__in=found))
        for photo in photos:
            self.photos[photo.booking_id].append(photo)
        self.codings = defaultdict(list)
        for coding in Coding.objects.filter(photo__in=photos).prefetch_related("rater"):
            self.codings[coding.photo_id, coding.rater.name if coding.rater else ""].append(coding)
        self.raters: dict[str, UUID | None] = {"": None}
        self.entries: list[Entry] = []

    def carry_out(self) -> None:
        for number, cells in self.rows:
            try:
                self.run.counts[self._outcome(cells)] += 1
            except Invalid as refusal:
                self.run.reject_rows(self.sheet.table.headers, [(number, cells)], str(refusal))
        self.act.append_all(self.entries)

    def _outcome(self, cells: Sequence[str]) -> str:
        booking = self.bookings.get(keys.identifier(self.sheet.number(cells)))
        if booking is None:
            raise Invalid("There is no booking with this number.")
        if booking.sealed:
            return "unchanged"
        photo, values = self._photo(booking, cells), self.sheet.values(cells)
        name, catalogue = self.sheet.cell(cells, "rater"), self.sheet.catalogue
        earlier = self.codings[photo.id, name]
        for coding in earlier:
            same = values.items() <= packing.unpack(catalogue.keys, coding.packed).items()
            if same and (name or coding.id not in self.settled):
                self.settled.add(coding.id)
                return "unchanged"
        live = next((coding for coding in earlier if name and not coding.withdrawn), None)
        if live:
            return self._correct(live, values)
        if name not in self.raters:
            self.raters[name] = enrol_rater(self.act, name=name)
        new = Coding(id=uuid4(), packed=packing.pack(catalogue.keys, values), withdrawn=False)
        recorded = CodingRecorded(
            photo=photo.id, rater=self.raters[name], catalogue=catalogue.id, packed=new.packed
        )
        self.entries.append(Entry(new.id, recorded))
        self.settled.add(new.id)
        earlier.append(new)
        return "created"

    def _correct(self, coding: Coding, values: dict[str, int | None]) -> str:
        if coding.id in self.settled:
            raise Invalid("An earlier row has another coding of this photo by the same rater.")
        if coding.rater and coding.rater.user_id:
            raise Invalid(
                "A member of staff of this name coded it otherwise. Only they can correct it."
            )
        catalogue = self.sheet.catalogue
        before = packing.unpack(catalogue.keys, coding.packed)
        coding.packed = packing.pack(catalogue.keys, before | values)
        changed = tuple(key for key in values if before.get(key, 0) != values[key])
        event = CodingCorrected(catalogue=catalogue.id, packed=coding.packed, changed=changed)
        self.entries.append(Entry(coding.id, event))
        self.settled.add(coding.id)
        return "updated"

    def _photo(self, booking: Booking, cells: Sequence[str]) -> Photo:
        wanted = self.sheet.cell(cells, "sha256").lower()
        held = self.photos[booking.id]
        photos = [p for p in held if (p.original_sha256 == wanted if wanted else p.is_face)]
        if not photos:
            raise Invalid("The booking has no such photo. Import the photos first.")
        if len(photos) > 1:
            raise Invalid("The booking has several photos. Say which in a column “photo_sha256”.")
        return photos[0]
