"""Changing the ranker and the selected set, by an analyst or by the nightly run."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from mugshots.queries import check_values, current_catalogue
from retrieval import events, queries
from retrieval.core.model import Model
from retrieval.models import BUILT_IN, FeatureSet, ModelVersion

CONSTRAINED = "constrained"


@operation(Right.TUNE)
def promote_model(act: Act, *, model: Model, reason: str, evidence: dict[str, Any]) -> UUID:
    """Store a model that won its trial, and put it in force unless someone holds the ranker."""
    name = f"learned-{ModelVersion.objects.filter(department=act.department).count() + 1}"
    stored = act.create(events.ModelPublished(name=name, data=model.to_data(), evidence=evidence))
    if not queries.ranking_state(act.department.id).model_held:
        act.append(_stream(act), events.ModelActivated(name=name, reason=reason, held=False))
    return stored


@operation(Right.TUNE)
def choose_ranker(act: Act, *, name: str, reason: str) -> UUID:
    """Roll back, or use one of the papers' rankers. The choice holds against the nightly run."""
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
    # A stopgap that the nightly run confirms is recorded again, now with its evidence.
    confirmed = current and current.method == CONSTRAINED != method
    if current and current.features == features and held == state.set_held and not confirmed:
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
def restore_set(act: Act, *, feature_set: UUID, reason: str) -> UUID:
    """Go back to an earlier set. The choice holds against the nightly run."""
    earlier = act.find(FeatureSet, feature_set)
    return select_set(
        act,
        features=earlier.features,
        method="restored",
        reason=f"Restored from set {earlier.number}: {reason}",
        evidence={},
        targets=earlier.targets,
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
    """Takes effect for the next witness. The nightly run then refills the set on merit."""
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
    constrained = events.FeaturesConstrained(pinned=pinned, excluded=excluded)
    act.append(_stream(act), constrained, expected_version)
    current = queries.set_in_force(department.id)
    return select_set(
        act,
        features=current.features if current else [],
        method=CONSTRAINED,
        reason="Features were pinned or excluded.",
        evidence={},
        targets=0,
        held=queries.ranking_state(department.id).set_held,
    )


@operation(Right.TUNE)
def release_holds(act: Act) -> UUID:
    state = queries.ranking_state(act.department.id)
    if not (state.model_held or state.set_held):
        raise Conflict("The nightly run already chooses both the ranker and the set.")
    return act.append(_stream(act), events.HoldsReleased())


@operation(Right.TUNE)
def order_matrix_rebuild(act: Act) -> UUID:
    return act.append(_stream(act), events.MatrixRebuildOrdered())


def _stream(act: Act) -> UUID:
    return queries.ranking_stream(act.department.id)
