from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction

from accounts.acts import Act, operation
from accounts.events import Policy
from accounts.models import Department
from accounts.operations import found_department
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from mugshots import queries
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.scale import MAX_FEATURES, Scale
from mugshots.events.catalogue import (
    CatalogueEntry,
    CataloguePublishedWithPhrases,
    FirstCatalogueEntry,
)
from mugshots.models import Catalogue
from mugshots.operations.catalogue_checks import check_entry


def entries_of(scales: Sequence[Scale]) -> list[CatalogueEntry]:
    """As a whole catalogue. Part of a longer list loses its conditions on the other features."""
    keys, entries = {scale.key for scale in scales}, []
    for scale in scales:
        conditions = [each for each in scale.senseless_when if each.feature in keys]
        entries.append(CatalogueEntry.model_validate(dict(scale, senseless_when=conditions)))
    return entries


@transaction.atomic
def open_department(
    *,
    slug: str,
    policy: Policy,
    at: datetime,
    scales: Sequence[Scale] = DEFAULT_CATALOGUE,
    demo: bool = False,
) -> Department:
    """A department together with its first catalogue, so that none is ever without one."""
    department = found_department(slug=slug, policy=policy, at=at, demo=demo)
    publish_features(Act(department, None, at), features=entries_of(scales))
    return department


@operation(Right.MANAGE_DEPARTMENT)
def add_feature(act: Act, *, feature: CatalogueEntry) -> UUID:
    if feature.key in queries.current_catalogue(act.department.id).keys:
        raise Conflict("The catalogue already has a feature with this key.", field="key")
    return publish_features(act, features=[feature])


@operation(Right.MANAGE_DEPARTMENT)
def publish_features(
    act: Act, *, features: Sequence[CatalogueEntry], expected_version: int | None = None
) -> UUID:
    """Add or reword these features in a new version of the catalogue. The rest carry over."""
    latest = Catalogue.objects.filter(department=act.department).order_by("number").last()
    before = latest.entries if latest else {}
    given = {feature.key: _revised(before.get(feature.key), feature) for feature in features}
    if len(given) < len(features):
        raise Invalid("Two features have the same key.")
    after = before | given
    for key, feature in given.items():
        check_entry(feature, before.get(key), after)
    if len(after) > MAX_FEATURES:
        raise Invalid(f"A catalogue holds at most {MAX_FEATURES} features.")
    if all(feature.retired for feature in after.values()):
        raise Invalid("At least one feature must stay in use.")
    stream = queries.catalogue_stream(act.department.id)
    if changed := tuple(key for key in after if after[key] != before.get(key)):
        published = CataloguePublishedWithPhrases(features=tuple(after.values()), changed=changed)
        act.append(stream, published, expected_version)
    return stream


def _revised(old: CatalogueEntry | None, new: CatalogueEntry) -> CatalogueEntry:
    """A program that knows nothing of phrases and points rewords a feature without losing them."""
    if old is None:
        return new
    stated = new.model_fields_set | set(FirstCatalogueEntry.model_fields)
    new = old.model_copy(update={name: getattr(new, name) for name in stated})
    if new.points and new.points == old.points:
        # People see the points, so a reworded end would otherwise reach nobody.
        first, *middle, last = new.points
        first = new.low if new.low and new.low != old.low else first
        last = new.high if new.high and new.high != old.high else last
        return new.model_copy(update={"points": (first, *middle, last)})
    return new
