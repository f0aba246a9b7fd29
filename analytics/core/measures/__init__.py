"""Measures of features, sets and raters. docs/science.md defines them."""

from analytics.core.measures.report import measure

__all__ = ["measure"]
