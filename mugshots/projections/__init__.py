from mugshots.predictions import projections as predictions
from mugshots.projections import catalogue, codings, imports, orders, records

# isort: split
# Last, since it reads the tables that the others write.
from mugshots.projections import coverage

__all__ = ["catalogue", "codings", "coverage", "imports", "orders", "predictions", "records"]
