"""The words that a department's statements are read by."""

from collections.abc import Collection
from functools import lru_cache

from mugshots.models import Catalogue
from witnesses.core.statements.vocabulary import Term, Vocabulary, default_terms


def vocabulary_of(catalogue: Catalogue, also: Collection[str] = ()) -> Vocabulary:
    """The shipped terms for the features in use and `also`, then its own, which prevail."""
    own = tuple(
        Term(feature=key, **dict(term))
        for key in catalogue.in_use
        for term in catalogue.entries[key].terms
    )
    return _built(frozenset([*catalogue.in_use, *also]), own)


@lru_cache(maxsize=32)
def _built(features: frozenset[str], own: tuple[Term, ...]) -> Vocabulary:
    return Vocabulary([*(term for term in default_terms() if term.feature in features), *own])
