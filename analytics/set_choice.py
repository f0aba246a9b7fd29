"""Whether the nightly run may replace the selected set, and with what."""

from dataclasses import dataclass, replace

from accounts.models import Department
from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence
from analytics.core.figures import MIN_OBSERVATIONS
from analytics.core.promotion import MIN_TARGETS
from analytics.core.selection import IN_FORCE, SetChoice, choose_set, select_by_model
from mugshots.models import Catalogue
from retrieval import queries


@dataclass(frozen=True)
class SetInForce:
    # What witnesses are asked first: after pins, exclusions, retirements and the size of set.
    features: list[str]
    pinned: list[str]
    excluded: list[str]
    held: bool
    # How many known targets it was chosen on. None if no set was ever chosen.
    targets: int | None

    @classmethod
    def of(cls, department: Department) -> "SetInForce":
        state, stored = queries.ranking_state(department.id), queries.set_in_force(department.id)
        return cls(
            features=queries.selected_features(department),
            pinned=state.pinned,
            excluded=state.excluded,
            held=state.set_held,
            targets=stored.known_targets if stored else None,
        )


def choose(evidence: Evidence, catalogue: Catalogue, current: SetInForce) -> SetChoice:
    """Once there are targets enough for a trial, only a set that wins one replaces another."""
    allowed = set(catalogue.in_use) - set(current.excluded)
    pinned = [catalogue.slots[key] for key in current.pinned if key in allowed]
    excluded = [slot for key, slot in catalogue.slots.items() if key not in allowed]
    asked = tuple(catalogue.slots[key] for key in current.features)
    k = max(len(asked), 1)
    in_force = None if current.targets is None else asked
    choice = choose_set(evidence, k=k, in_force=in_force, pinned=pinned, excluded=excluded)

    def unchanged(reason: str) -> SetChoice:
        return replace(choice, features=asked, method=IN_FORCE, reason=reason)

    if current.held:
        return unchanged("The set in force stays, because an analyst chose it.")
    if (photos := len(CodedGallery.of(evidence))) < MIN_OBSERVATIONS:
        return unchanged(
            f"Choosing a set needs {MIN_OBSERVATIONS} coded photos, and there are {photos}."
        )
    if max(choice.targets, current.targets or 0) >= MIN_TARGETS:
        return choice
    # A few searches would only add noise, so until there are enough the set follows the gallery.
    gallery_alone = replace(evidence, searches=evidence.searches[:0])
    return replace(
        choice,
        features=select_by_model(gallery_alone, k, pinned=pinned, excluded=excluded),
        method="model",
        reason=f"With {choice.targets} of the {MIN_TARGETS} known targets that a comparison needs, "
        "the set is chosen on informativeness and orthogonality alone.",
    )
