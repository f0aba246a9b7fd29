"""Reading all that is known of some photos, in a number of queries that does not depend on them."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from datetime import date
from uuid import UUID

import numpy as np
from django.db.models import Q

from accounts.models import Department
from mugshots.bulk_sql.lookups import Among
from mugshots.models import Booking, Catalogue, Duplicate
from mugshots.predictions.models import Embedding, PhotoWork
from mugshots.predictions.queries import codes_of, newest_predictor
from retrieval import matrix_rows, measuring
from retrieval.core.probes import SCALES, Sighting, sightings
from retrieval.core.records import Codings
from retrieval.core.roster_entries import RosterEntry, photos_of
from retrieval.filters import day_number
from retrieval.models import MatrixRow, ProbeVectors
from witnesses.core.fillers.features import Features
from witnesses.core.fillers.portraits import Mark, Portrait, portraits_of


class PortraitReader:
    def __init__(self, department: Department, catalogue: Catalogue, day: date) -> None:
        """A photo with no date is taken to be of that `day`."""
        self._department, self._day = department, day_number(day)
        predictor = newest_predictor(department.id) if department.photo_model else None
        agreement = predictor.agreement if predictor else {}
        self.features = Features(
            tuple(catalogue.entries.values()),
            retired=frozenset(catalogue.keys) - set(catalogue.in_use),
            agreement={key: (of["photos"], of["error"] ** 2) for key, of in agreement.items()},
        )

    def read(self, rows: Sequence[MatrixRow]) -> list[Portrait]:
        """With the measures that are stored. It reads no image."""
        if not rows:
            return []
        width = len(self.features.catalogue)
        photos, codings = matrix_rows.unpacked(rows, width=width)
        predicted = codes_of(self._department, photos.key, width=width)
        portraits = portraits_of(self.features, photos, codings, predicted, self._day)
        measures, seen = measuring.stored(rows), self._sightings([row.photo_id for row in rows])
        pairs = doubts_about({row.offender for row in rows})
        return [
            replace(
                portrait,
                identities=frozenset({row.offender, row.shown_sha256, *pairs[row.offender]} - {""}),
                measures=measures.get(row.photo_id, b""),
                sighting=seen.get(row.photo_id),
            )
            for row, portrait in zip(rows, portraits, strict=True)
        ]

    def blank(self, sex: str = "") -> Portrait:
        """Of someone whom the gallery does not hold."""
        nobody, width = np.zeros(0, dtype=np.int64), len(self.features.catalogue)
        codings = Codings(nobody, nobody, np.zeros((0, width), dtype=np.uint8))
        photos = photos_of([RosterEntry(sex=sex)])
        return portraits_of(self.features, photos, codings, None, self._day)[0]

    def faceless(self, rows: Sequence[MatrixRow]) -> set[UUID]:
        """Photos in which the photo model found no face, such as "no photo available"."""
        if not self._department.photo_model:
            return set()
        found = Embedding.objects.filter(Among("photo", (r.photo_id for r in rows)), faceless=True)
        return set(found.values_list("photo", flat=True))

    def marks_of(self, offender: UUID) -> tuple[Mark, ...]:
        """From all of their bookings, since a tattoo is not always written down again."""
        bookings = Booking.objects.filter(offender=offender, mark_bits__gt=0)
        if not self._department.include_juveniles:
            bookings = bookings.exclude(photos__matrix_row__juvenile=True)
        lists = bookings.order_by("position").values_list("marks", flat=True)
        marks = (
            Mark(mark["kind"], mark.get("place", ""), mark.get("description", ""))
            for each in lists
            for mark in each
        )
        return tuple(dict.fromkeys(marks))

    def _sightings(self, photos: Collection[UUID]) -> dict[UUID, Sighting]:
        if not self._department.photo_model:
            return {}
        encoder = PhotoWork.objects.filter(department=self._department).values("encoder")
        probes = ProbeVectors.objects.filter(encoder__in=encoder).first()
        if probes is None:
            return {}
        rows = Embedding.objects.filter(Among("photo", photos), encoder=probes.encoder)
        vectors = dict(rows.filter(vector__isnull=False).values_list("photo", "vector"))
        if not vectors:
            return {}
        embeddings = np.array([np.frombuffer(each or b"", np.float16) for each in vectors.values()])
        directions = np.frombuffer(probes.directions, np.float32).reshape(len(SCALES), -1)
        return dict(zip(vectors, sightings(embeddings, directions), strict=True))


def doubts_about(offenders: Collection[UUID]) -> dict[UUID, set[Hashable]]:
    """By offender, the pairs of likely duplicates that they are in and that no one has decided."""
    pairs = Duplicate.objects.filter(Q(Among("first", offenders)) | Q(Among("second", offenders)))
    found: dict[UUID, set[Hashable]] = defaultdict(set)
    for pair, *both in pairs.filter(dismissed=False, merged=False).values_list(
        "id", "first", "second"
    ):
        for offender in both:
            found[offender].add(pair)
    return found
