from ledger.registry import Event
from ledger.validation import in_words
from mugshots.core.scale import Scale


class CatalogueEntry(Scale):
    retired: bool = False


class CataloguePublished(Event, name="mugshots.catalogue_published"):
    features: tuple[CatalogueEntry, ...]
    changed: tuple[str, ...]

    def sentence(self) -> str:
        in_use = sum(not feature.retired for feature in self.features)
        what = in_words(self.changed) if len(self.changed) <= 5 else f"{len(self.changed)} features"
        return (
            f"The catalogue was published with {in_use} features in use (new or changed: {what})."
        )
