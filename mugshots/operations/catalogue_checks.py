"""What a feature's wording must satisfy, whether it comes from the admin, the API or a study."""

from collections.abc import Collection, Iterable

from ledger.refusals import Invalid
from ledger.validation import NOT_TEXT, check_fields, is_text
from mugshots.core.scale import LEVELS
from mugshots.events.catalogue import CatalogueEntry
from mugshots.models import Feature

TEXT_LENGTH = 200
MOST_TEXTS = 200


def check_entry(entry: CatalogueEntry, old: CatalogueEntry | None, keys: Collection[str]) -> None:
    """`keys` are those of the catalogue that it will be part of."""
    check_fields(Feature, entry.model_dump(mode="json"))
    if old and _swapped(old, entry):
        raise Invalid(
            f"Swapping the ends of “{old.label}” would reverse every existing coding. "
            "Retire it and add a new feature instead."
        )
    for field in ("points", "low_phrases", "high_phrases"):
        _check_texts(getattr(entry, field), field)
    if entry.points and len(entry.points) != len(LEVELS):
        raise Invalid("Give words for all five points, or for none.", field="points")
    if bool(entry.low_phrases) != bool(entry.high_phrases):
        missing = "high_phrases" if entry.low_phrases else "low_phrases"
        raise Invalid("Give phrases for both ends, or for neither.", field=missing)
    for condition in entry.senseless_when:
        if condition.feature == entry.key or condition.feature not in keys:
            raise Invalid(
                f"There is no other feature {condition.feature[:80]!r}.", field="senseless_when"
            )
        _check_levels(condition.levels, "senseless_when")
    for term in entry.terms:
        _check_levels([term.value], "terms")
    _check_texts([text for term in entry.terms for text in (*term.words, *term.of)], "terms")


def _swapped(old: CatalogueEntry, new: CatalogueEntry) -> bool:
    pairs = [((old.low, old.high), (new.low, new.high)), (old.points, new.points)]
    return any(before != after and before == after[::-1] for before, after in pairs)


def _check_texts(texts: Collection[str], field: str) -> None:
    if len(texts) > MOST_TEXTS:
        raise Invalid(f"Give at most {MOST_TEXTS} entries.", field=field)
    for text in texts:
        if not is_text(text):
            raise Invalid(f"An entry holds {NOT_TEXT}.", field=field)
        if not text.strip() or len(text) > TEXT_LENGTH or len(text.splitlines()) > 1:
            raise Invalid(f"Each entry is one line of 1 to {TEXT_LENGTH} characters.", field=field)


def _check_levels(levels: Iterable[int], field: str) -> None:
    if not levels or not set(levels) <= set(LEVELS):
        raise Invalid("A level is a whole number from 1 to 5.", field=field)
