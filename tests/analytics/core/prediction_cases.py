"""Faces with embeddings, for the tests of predictions."""

from dataclasses import replace

import numpy as np

from analytics.core.rows import take
from photo_model.core.phrases import Phrases
from photo_model.core.regression import predict_gallery
from tests.retrieval.core.ranking_cases import World


class Pictured(World):
    """The embeddings show the first `seen` features, each `blur` scale points off."""

    def __init__(self, features=8, seen=4, photos=400, length=24, blur=0.3):
        super().__init__(features, photos)
        shown = self.rng.normal(self.faces[:, :seen], blur)
        mixed = self.rng.normal(shown @ self.rng.normal(size=(seen, length)), 2 * (length > 50))
        self.embeddings = mixed.astype(np.float16)

    def predicted_evidence(self, coded=None, noise=0.8):
        """One search for each photo. Only the first `coded` photos have a coding."""
        evidence = self.evidence(noise)
        codings = replace(evidence.codings, values=self.view(noise))
        evidence = replace(evidence, codings=take(codings, slice(coded)))
        embeddings = dict(enumerate(self.embeddings))
        predicted, _ = predict_gallery(evidence, embeddings, Phrases.none(evidence.features))
        return replace(evidence, predicted=predicted)
