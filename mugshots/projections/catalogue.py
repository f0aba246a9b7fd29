from uuid import uuid5

from ledger.registry import Record, projects
from mugshots.events.catalogue import (
    CatalogueEntry,
    CataloguePublished,
    CataloguePublishedWithPhrases,
)
from mugshots.models import Catalogue, Feature


@projects(CataloguePublished, CataloguePublishedWithPhrases)
def catalogue_published(record: Record[CataloguePublished | CataloguePublishedWithPhrases]) -> None:
    features = [feature.model_dump(mode="json") for feature in record.event.features]
    version = {"id": uuid5(record.stream, str(record.version))}
    Catalogue.objects.create(
        **Catalogue.origin(record) | version, number=record.version, features=features
    )
    Feature.objects.bulk_create(
        [
            Feature(
                **Feature.origin(record) | {"id": uuid5(record.stream, f"feature {slot}")},
                slot=slot,
                **feature,
            )
            for slot, feature in enumerate(features)
        ],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=list(CatalogueEntry.model_fields),
    )
