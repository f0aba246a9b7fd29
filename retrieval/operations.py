"""Changing the ranker and the selected set, by an analyst or by the nightly run."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.queries import history
from ledger.refusals import Conflict, Invalid, Stale
from mugshots.queries import check_values, current_catalogue
from retrieval import events, queries
from retrieval.core.model import Model
from retrieval.core.roster import Errors
from retrieval.feature_sets import Conflicts, difference, restoration
from retrieval.models import BUILT_IN, FeatureSet, ModelVersion

# The methods of sets that an analyst made.
CONSTRAINED, RESTORED = "constrained", "restored"


@operation(Right.TUNE)
def promote_model(act: Act, *, model: Model, reason: str, evidence: dict[str, Any]) -> UUID:
    """Store a model that won its trial, and put it in force unless someone holds the ranker."""
    name = f"learned-{ModelVersion.objects.filter(department=act.department).count() + 1}"
    stored = act.create(events.ModelPublished(name=name, data=model.to_data(), evidence=evidence))
    if not queries.ranking_state(act.department.id).model_held:
        act.append(_stream(act), events.ModelActivated(name=name, reason=reason, held=False))
    return stored


@operation(Right.TUNE)
def put_roster_fit_in_force(act: Act, *, errors: Errors, searches: int) -> UUID:
    if errors == queries.roster_at(act.department.id, None, width=0).errors:
        return _stream(act)
    data = TypeAdapter(Errors).dump_python(errors, mode="json")
    return act.append(_stream(act), events.RosterFitted(errors=data, searches=searches))


@operation(Right.TUNE)
def choose_ranker(act: Act, *, name: str, reason: str, expected_version: int | None = None) -> UUID:
    """Roll back, or use one of the papers' rankers. The choice holds against the nightly run."""
    _expect(act, expected_version)
    stored = ModelVersion.objects.filter(department=act.department, name=name)
    if name not in BUILT_IN and not stored.exists():
        raise Invalid("There is no ranker of that name.", field="name")
    return act.append(_stream(act), events.ModelActivated(name=name, reason=reason, held=True))


@operation(Right.TUNE)
def select_set(
    act: Act,
    *,
    features: Sequence[str],
    method: str,
    reason: str,
    evidence: dict[str, Any],
    targets: int,
    held: bool,
) -> UUID:
    department = act.department
    catalogue, state = current_catalogue(department.id), queries.ranking_state(department.id)
    features = queries.constrained(features, catalogue, state, department.set_size)
    current = queries.set_in_force(department.id)
    if current and current.features == features and held == state.set_held:
        return _stream(act)
    selected = events.SetSelected(
        number=current.number + 1 if current else 1,
        features=tuple(features),
        method=method,
        reason=reason,
        evidence=evidence,
        targets=targets,
        held=held,
    )
    return act.append(_stream(act), selected)


@operation(Right.TUNE)
def restore_set(
    act: Act,
    *,
    feature_set: UUID,
    reason: str,
    conflicts: str = "",
    expected_version: int | None = None,
) -> UUID:
    """Go back to an earlier set. The choice holds against the nightly run.

    If that set no longer fits, `conflicts` must say what gives way.
    """
    earlier = act.find(FeatureSet, feature_set)
    _expect(act, expected_version)
    kept = restoration(act.department, earlier, lift=False)
    if kept.changes and conflicts not in Conflicts.values:
        raise Conflict(
            f"Under today's pins, exclusions, catalogue and set size, {earlier} would come back "
            f"{kept.changes}. Choose whether to lift the pins and exclusions or to adapt the set.",
            field="conflicts",
        )
    chosen = restoration(act.department, earlier, lift=conflicts == Conflicts.LIFT)
    if (chosen.pinned, chosen.excluded) != (kept.pinned, kept.excluded):
        lifted = events.FeaturesConstrained(pinned=chosen.pinned, excluded=chosen.excluded)
        act.append(_stream(act), lifted)
    how = "Adapted" if chosen.changes else "Restored"
    return select_set(
        act,
        features=chosen.features,
        method=RESTORED,
        reason=f"{how} from set {earlier.number} {chosen.changes}".strip() + f": {reason}",
        evidence={},
        targets=earlier.known_targets,
        held=True,
    )


@operation(Right.TUNE)
def constrain_features(
    act: Act,
    *,
    pinned: Sequence[str],
    excluded: Sequence[str],
    expected_version: int | None = None,
) -> UUID:
    """Takes effect for the next witness. The set that results is held if the last one was."""
    _expect(act, expected_version)
    department = act.department
    catalogue = current_catalogue(department.id)
    pinned, excluded = tuple(dict.fromkeys(pinned)), tuple(dict.fromkeys(excluded))
    check_values(catalogue, dict.fromkeys([*pinned, *excluded]))
    if set(pinned) & set(excluded):
        raise Invalid("A feature cannot be both pinned and excluded.")
    if len(pinned) > department.set_size:
        raise Invalid(f"At most {department.set_size} features can be pinned.", field="pinned")
    if len(excluded) == len(catalogue.in_use):
        raise Invalid("At least one feature must stay available.", field="excluded")
    before = queries.selected_features(department)
    act.append(_stream(act), events.FeaturesConstrained(pinned=pinned, excluded=excluded))
    current, after = queries.set_in_force(department.id), queries.selected_features(department)
    changes = difference(catalogue, before, after) or "with the same features"
    return select_set(
        act,
        features=after,
        method=CONSTRAINED,
        reason=f"Pins or exclusions changed. This is {current or 'catalogue order'} {changes}.",
        evidence={},
        targets=current.known_targets if current else 0,
        held=queries.ranking_state(department.id).set_held,
    )


@operation(Right.TUNE)
def release_holds(act: Act, *, expected_version: int | None = None) -> UUID:
    _expect(act, expected_version)
    state = queries.ranking_state(act.department.id)
    if not (state.model_held or state.set_held):
        raise Conflict("The nightly run already chooses both the ranker and the set.")
    return act.append(_stream(act), events.HoldsReleased())


@operation(Right.TUNE)
def order_matrix_rebuild(act: Act) -> UUID:
    return act.append(_stream(act), events.MatrixRebuildOrdered())


def _expect(act: Act, version: int | None) -> None:
    """Every nightly run orders a rebuild, which changes nothing that the user saw."""
    if version is None:
        return
    since = history(act.department.id, [_stream(act)]).filter(version__gt=version)
    changed = since.exclude(type=events.MatrixRebuildOrdered.event_type).exists()
    if changed or not 0 <= version <= act.version_of(_stream(act)):
        raise Stale


def _stream(act: Act) -> UUID:
    return queries.ranking_stream(act.department.id)
