from mugshots.admin import (
    bookings,
    catalogue,
    codings,
    duplicates,
    imports,
    offenders,
    orders,
    photos,
)

__all__ = [
    "bookings",
    "catalogue",
    "codings",
    "duplicates",
    "imports",
    "offenders",
    "orders",
    "photos",
]
