"""An administrator's changes to the catalogue, from the admin and the API alike."""

import re
from collections.abc import Sequence
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.core.scale import OwnTerm
from mugshots.events.catalogue import CatalogueEntry
from mugshots.operations import catalogue
from mugshots.queries import catalogue_stream, current_catalogue
from staff.catalogue_offer import offer_to
from witnesses.core.statements.vocabulary import parts

_MOST_ENDINGS = 3
_NEGATION = re.compile(r"\b(no|not|non|without|never|lacking|\w+n['’]t)\b", re.IGNORECASE)
# The commonest slips only. No list can tell appearance from everything else.
_NOT_APPEARANCE = re.compile(
    r"\b(criminal|thug|gang|gangster|felon|convict|thief|addict|terrorist|guilty|innocent"
    r"|dangerous|violent|suspicious|(dis)?honest|(un)?trustworthy|ethnic|african|asian|arab"
    r"|caucasian|european|hispanic|latin[oa]|mexican|indian|jewish|muslim"
    r"|(black|white) (person|people|man|men|woman|women|male|female))s?\b",
    re.IGNORECASE,
)


@operation(Right.MANAGE_DEPARTMENT)
def revise_features(
    act: Act, *, features: Sequence[CatalogueEntry], expected_version: int | None = None
) -> UUID:
    entries = current_catalogue(act.department.id).entries
    for feature in features:
        _check_words(feature, entries.get(feature.key))
    return catalogue.publish_features(act, features=features, expected_version=expected_version)


@operation(Right.MANAGE_DEPARTMENT)
def add_feature(act: Act, *, feature: CatalogueEntry) -> UUID:
    _check_words(feature, None)
    return catalogue.add_feature(act, feature=feature)


@operation(Right.MANAGE_DEPARTMENT)
def change_feature(act: Act, *, key: str, expected_version: int | None, **fields: object) -> UUID:
    """Only these fields of one feature."""
    entry = current_catalogue(act.department.id).entries[key]
    features = [CatalogueEntry.model_validate(dict(entry) | fields)]
    return revise_features(act, features=features, expected_version=expected_version)


@operation(Right.MANAGE_DEPARTMENT)
def set_term(act: Act, *, key: str, term: OwnTerm, wanted: bool) -> UUID:
    """Add or remove one, whatever else has changed since the page was opened."""
    terms = current_catalogue(act.department.id).entries[key].terms
    kept = [each for each in terms if each != term] + [term] * wanted
    return change_feature(act, key=key, expected_version=None, terms=kept)


@operation(Right.MANAGE_DEPARTMENT)
def accept_offer(act: Act) -> UUID:
    if offer := offer_to(act.department):
        catalogue.publish_features(act, features=[*offer.filled, *offer.added])
    return catalogue_stream(act.department.id)


def _check_words(feature: CatalogueEntry, old: CatalogueEntry | None) -> None:
    """Of phrases, only new ones: a study's are its data, and were loaded as they came."""
    for field in ("low_phrases", "high_phrases"):
        for phrase in getattr(feature, field):
            if phrase not in getattr(old, field, ()):
                _check_phrase(phrase, field)
    for term in feature.terms:
        _check_term(term)


def _check_phrase(phrase: str, field: str) -> None:
    if found := _NEGATION.search(phrase):
        raise Invalid(
            f"The photo model cannot read “{found[0]}”. Say what is there instead, "
            "such as “a clean-shaven face”.",
            field=field,
        )
    if found := _NOT_APPEARANCE.search(phrase):
        raise Invalid(
            f"A phrase describes appearance, never character, crime or ethnicity: “{found[0]}”.",
            field=field,
        )


def _check_term(term: OwnTerm) -> None:
    if unknown := set(term.of).difference(parts()):
        raise Invalid(
            f"Words cannot be said of “{min(unknown)[:80]}”. Choose from: {', '.join(parts())}.",
            field="of",
        )
    if not all(any(map(str.isalpha, words)) for words in term.words):
        raise Invalid("Each entry needs at least one word.", field="words")
    # Each * multiplies the spellings that every session's vocabulary must hold.
    if any(words.count("*") > _MOST_ENDINGS for words in term.words):
        raise Invalid(f"Use * at most {_MOST_ENDINGS} times in an entry.", field="words")
