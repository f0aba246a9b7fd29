"""Uploads and reports of imports, under an expungement."""

from collections.abc import Callable, Iterable, Sequence

from accounts.acts import Act
from feed import queries as feed
from feed.operations import erasure as feed_erasure
from mugshots.core import keys
from mugshots.core.names import NameMatcher
from mugshots.importing.staging import Folder
from mugshots.models import Import
from mugshots.operations.imports.jobs import discard
from orders.erasure.booking_text import whole_names
from orders.scope import OrderScope


def _unfinished(scope: OrderScope) -> Iterable[Import]:
    uploads = Import.objects.filter(department=scope.department, written_at=None)
    return uploads.exclude(state__in=Import.OVER)


def count(scope: OrderScope) -> dict[str, int]:
    named, folders = _names_the_person(scope), Folder.every(scope.department)
    return {
        "unfinished imports, with their uploads": len(list(_unfinished(scope))),
        "import reports, from which rows go": sum(len(each.naming(named)) for each in folders),
    } | feed_erasure.count(scope.department, named)


def erase(act: Act, scope: OrderScope) -> None:
    """An upload cannot be searched to the last image, so every one that is still here goes."""
    for job in _unfinished(scope):
        discard(act, job=job.id)
    fed = {Folder.of(scope.department, job.id) for job in feed.unfinished(scope.department)}
    for folder in Folder.every(scope.department):
        if folder not in fed:
            folder.drop_all_but_reports()
        folder.scrub(_names_the_person(scope))


def erase_from_feed(act: Act, scope: OrderScope) -> None:
    """Nobody would send the feed's files again, so they lose only what the journal now bars."""
    mentions = NameMatcher(phrases=whole_names(scope.identity.names - scope.staying_names))
    feed_erasure.erase(act, scope.booking_ids, _names_the_person(scope), mentions)


def _names_the_person(scope: OrderScope) -> Callable[[Sequence[str]], bool]:
    matcher = scope.identity.matcher(given_names=False)
    # As a whole cell, even a number too short to look for in text says whose row it is.
    numbers = set(map(keys.identifier, scope.identity.booking_numbers | scope.identity.person_ids))
    return lambda cells: any(keys.identifier(c) in numbers or matcher.find(c) for c in cells)
