from mugshots.predictions import projections as predictions
from mugshots.projections import catalogue, codings, imports, orders, photos, records

# isort: split
# Last, since they read the tables that the others write.
from mugshots.projections import coverage, erasure

__all__ = [
    "catalogue",
    "codings",
    "coverage",
    "erasure",
    "imports",
    "orders",
    "photos",
    "predictions",
    "records",
]
