"""Viewing by filters alone: coded or not, newest bookings first, under a search's own rules."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

import numpy as np

from accounts.models import Department
from ledger.models import Chain
from ledger.postgres import snapshot
from mugshots.models import Feature
from retrieval import matrix_rows
from retrieval.core.people import People
from retrieval.core.records import Query
from retrieval.results import BY_FILTERS


def browse(department: UUID, query: Query, count: int) -> dict[str, Any]:
    people, booked = People(), [np.empty(0, dtype=np.int32)]
    with snapshot():
        position = Chain.objects.get(id=department).position
        width = Feature.objects.filter(department=department).count()
        row = Department.objects.get(id=department)
        for photos, *_ in matrix_rows.changed_since(row, 0, width=width):
            people.put(photos, photos.searchable)
            booked.append(photos.booked)
    rows = people.ranked(np.arange(len(people.key)), query)
    newest = rows[np.lexsort((people.key[rows], np.concatenate(booked)[rows]))[::-1][:count]]
    return {
        "position": position,
        "model": BY_FILTERS,
        "coverage": asdict(people.coverage(query.filters)),
        "people": people.person[newest].tolist(),
        "photos": people.key[newest].tolist(),
        "target_rank": None,
    }
