"""Uploads and reports of imports, under an expungement."""

from collections.abc import Callable, Iterable, Sequence

from accounts.acts import Act
from mugshots.core import keys
from mugshots.importing.staging import Folder
from mugshots.models import Import
from mugshots.operations.imports.jobs import discard
from orders.scope import OrderScope


def _unfinished(scope: OrderScope) -> Iterable[Import]:
    return Import.objects.filter(department=scope.department).exclude(state__in=Import.OVER)


def count(scope: OrderScope) -> dict[str, int]:
    named, folders = _names_the_person(scope), Folder.every(scope.department)
    return {
        "unfinished imports, with their uploads": len(list(_unfinished(scope))),
        "import reports, from which rows go": sum(len(each.naming(named)) for each in folders),
    }


def erase(act: Act, scope: OrderScope) -> None:
    """An upload cannot be searched to the last image, so every one that is still here goes."""
    for job in _unfinished(scope):
        discard(act, job=job.id)
    for folder in Folder.every(scope.department):
        folder.drop_all_but_reports()
        folder.scrub(_names_the_person(scope))


def _names_the_person(scope: OrderScope) -> Callable[[Sequence[str]], bool]:
    matcher = scope.identity.matcher(given_names=False)
    # As a whole cell, even a number too short to look for in text says whose row it is.
    numbers = set(map(keys.identifier, scope.identity.booking_numbers | scope.identity.person_ids))
    return lambda cells: any(keys.identifier(c) in numbers or matcher.find(c) for c in cells)
