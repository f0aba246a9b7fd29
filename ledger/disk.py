"""Recognising a full disk, which deserves a message of its own."""

import errno

from django.db import DatabaseError
from psycopg.errors import DiskFull


def is_disk_full(error: BaseException | None) -> bool:
    """Whether it is this server's disk or the database's."""
    cause = error.__cause__ if isinstance(error, DatabaseError) else error
    number = getattr(cause, "errno", None)
    return isinstance(cause, DiskFull) or number in (errno.ENOSPC, errno.EDQUOT)
