from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid5

from ledger.registry import Record, projects, projects_many
from mugshots.events.codings import CODING_CHANGES
from mugshots.events.orders import RecordsSealed, RecordsUnsealed
from mugshots.events.photos import PHOTO_CHANGES, PhotoReframed
from mugshots.events.records import (
    BOOKING_CORRECTIONS,
    OFFENDER_CORRECTIONS,
    MergeUndone,
    OffenderMerged,
)
from mugshots.predictions.events import PhotoPredicted
from retrieval import events
from retrieval.matrix_rows import refresh
from retrieval.models import FeatureSet, ModelVersion, RankingState, RosterFit


@projects_many(*OFFENDER_CORRECTIONS, OffenderMerged, MergeUndone)
def offenders_changed(records: Sequence[Record[Any]]) -> None:
    refresh("offender", records)


@projects_many(*BOOKING_CORRECTIONS)
def bookings_changed(records: Sequence[Record[Any]]) -> None:
    refresh("booking", records)


@projects_many(*PHOTO_CHANGES, PhotoReframed, PhotoPredicted)
def photos_changed(records: Sequence[Record[Any]]) -> None:
    refresh("photo", records)


@projects_many(*CODING_CHANGES)
def codings_changed(records: Sequence[Record[Any]]) -> None:
    refresh("coding", records)


@projects(RecordsSealed, RecordsUnsealed)
def records_sealed_or_unsealed(record: Record[Any]) -> None:
    refresh("booking", [replace(record, stream=booking) for booking in record.event.bookings])


@projects(events.ModelPublished)
def model_published(record: Record[events.ModelPublished]) -> None:
    ModelVersion.objects.create(**ModelVersion.origin(record), **dict(record.event))


@projects(events.ModelActivated)
def model_activated(record: Record[events.ModelActivated]) -> None:
    _update_state(record, model=record.event.name, model_held=record.event.held)


@projects(events.RosterFitted)
def roster_fitted(record: Record[events.RosterFitted]) -> None:
    own = {"id": uuid5(record.stream, f"roster {record.position}")}
    RosterFit.objects.create(**RosterFit.origin(record) | own, **dict(record.event))
    _update_state(record, generation=record.position)


@projects(events.SetSelected)
def set_selected(record: Record[events.SetSelected]) -> None:
    FeatureSet.objects.create(
        **FeatureSet.origin(record) | {"id": uuid5(record.stream, f"set {record.event.number}")},
        **record.event.model_dump(exclude={"held"}),
    )
    _update_state(record, set_held=record.event.held)


@projects(events.FeaturesConstrained)
def features_constrained(record: Record[events.FeaturesConstrained]) -> None:
    _update_state(record, **dict(record.event))


@projects(events.HoldsReleased)
def holds_released(record: Record[events.HoldsReleased]) -> None:
    _update_state(record, model_held=False, set_held=False)


@projects(events.MatrixRebuildOrdered)
def matrix_rebuild_ordered(record: Record[events.MatrixRebuildOrdered]) -> None:
    _update_state(record, generation=record.position)


def _update_state(record: Record[Any], **values: Any) -> None:
    if not RankingState.objects.filter(id=record.stream).update(**values):
        RankingState.objects.create(**RankingState.origin(record), **values)
