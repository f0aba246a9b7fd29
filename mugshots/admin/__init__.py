from mugshots.admin import bookings, catalogue, codings, duplicates, imports, offenders, photos

__all__ = ["bookings", "catalogue", "codings", "duplicates", "imports", "offenders", "photos"]
