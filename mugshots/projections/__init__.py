from mugshots.projections import catalogue, codings, orders, records

__all__ = ["catalogue", "codings", "orders", "records"]
