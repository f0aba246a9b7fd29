"""The default features and words that a department lacks, ready to publish."""

from dataclasses import dataclass

from accounts.models import Department
from mugshots.core.offer import missing_scales, missing_words
from mugshots.core.scale import MAX_FEATURES
from mugshots.events.catalogue import CatalogueEntry
from mugshots.queries import current_catalogue


@dataclass(frozen=True)
class Offer:
    added: list[CatalogueEntry]
    filled: list[CatalogueEntry]

    def __bool__(self) -> bool:
        return bool(self.added or self.filled)

    def __str__(self) -> str:
        words = f"words and photo phrases for {len(self.filled)} of your features"
        parts = [f"the feature “{entry.label}”" for entry in self.added]
        return f"Mugbook now ships {' and '.join(parts + [words] * bool(self.filled))}."


def offer_to(department: Department) -> Offer:
    entries = current_catalogue(department.id).entries
    missing = missing_scales(entries)[: MAX_FEATURES - len(entries)]
    return Offer(
        added=[CatalogueEntry.model_validate(dict(scale)) for scale in missing],
        filled=[
            entries[key].model_copy(update=fields)
            for key, fields in missing_words(entries).items()
            if not entries[key].retired
        ],
    )
