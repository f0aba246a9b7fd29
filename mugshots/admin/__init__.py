from mugshots.admin import catalogue, codings, offenders, photos

__all__ = ["catalogue", "codings", "offenders", "photos"]
