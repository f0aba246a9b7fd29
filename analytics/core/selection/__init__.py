"""Choosing the features that witnesses are asked first: what the rest of Mugbook calls."""

from analytics.core.selection.choice import IN_FORCE, SetChoice, choose_set
from analytics.core.selection.methods import score_methods
from analytics.core.selection.model import DEFAULT_K, select_by_model

__all__ = [
    "DEFAULT_K",
    "IN_FORCE",
    "SetChoice",
    "choose_set",
    "score_methods",
    "select_by_model",
]
