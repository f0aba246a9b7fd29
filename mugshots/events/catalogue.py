from ledger.registry import Event, Value
from ledger.validation import in_words
from mugshots.core.scale import Scale


class FirstCatalogueEntry(Value):
    """As the first schema stored it."""

    key: str
    label: str
    low: str
    high: str
    question: str = ""
    group: str = ""
    changeable: bool = False
    salient: bool = False
    retired: bool = False


class CatalogueEntry(Scale):
    retired: bool = False


class CataloguePublished(Event, name="mugshots.catalogue_published"):
    features: tuple[FirstCatalogueEntry, ...]
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return _published(self)


class CataloguePublishedWithPhrases(Event, name="mugshots.catalogue_published", schema=2):
    features: tuple[CatalogueEntry, ...]
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return _published(self)


def _published(event: CataloguePublished | CataloguePublishedWithPhrases) -> str:
    in_use = sum(not feature.retired for feature in event.features)
    what = in_words(event.changed) if len(event.changed) <= 5 else f"{len(event.changed)} features"
    return f"The catalogue was published with {in_use} features in use (new or changed: {what})."
