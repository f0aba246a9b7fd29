"""Fitting the learned ranker, and the trial that it must win. docs/ranking.md gives the method."""

from analytics.core.fitting.estimate import fit
from analytics.core.fitting.trial import Refit, refit

__all__ = ["Refit", "fit", "refit"]
