from mugshots.projections import catalogue, codings, imports, orders, records

__all__ = ["catalogue", "codings", "imports", "orders", "records"]
