"""What the photo model said, which a past search needs for its explanation.

Embeddings, and the weights fitted on them, are in no event.
"""

from typing import Any

from ledger.registry import Event, Value


class FeatureAgreement(Value):
    """Of held-out predictions with people's codings."""

    photos: int
    correlation: float
    error: float  # root mean square, in scale points
    earned: float  # 0 where the model cannot see the feature


class PredictorFitted(Event, name="mugshots.predictor_fitted"):
    name: str
    image_models: str
    encoder: str
    photos: int
    agreement: dict[str, FeatureAgreement]
    # The same by sex, age and recorded race, with no group small enough to point at anyone.
    groups: list[dict[str, Any]]

    def sentence(self) -> str:
        basis = f"{self.photos:,} coded photos" if self.photos else "the catalogue's phrases alone"
        return f"The photo model {self.name} was fitted on {basis}."


class PhotoPredicted(Event, name="mugshots.photo_predicted"):
    """On the photo's own stream, so that whatever seals or erases the photo covers it."""

    predictor: str
    # In hexadecimal, one byte for each feature in catalogue order: 0 for no prediction, and
    # otherwise 1 + 60 * (value - 1).
    codes: str

    def sentence(self) -> str:
        return f"The photo was model-coded by {self.predictor}."
