from mugshots.admin import bookings, codings, duplicates, imports, offenders, photos

__all__ = ["bookings", "codings", "duplicates", "imports", "offenders", "photos"]
