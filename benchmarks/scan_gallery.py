"""A simulated department for the scan benchmark: bookings, a fitted model and fresh queries."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.fitting import refit
from analytics.core.rows import take
from analytics.core.simulator import describe, simulate
from analytics.core.simulator.faces import SCALES
from mugshots.core.scale import BLANK
from retrieval.core.gallery import Gallery
from retrieval.core.matrix import to_code
from retrieval.core.model import Model
from retrieval.core.predictions import PredictionWeights
from retrieval.core.records import Codings, Filters, Photos, Query, Said, SexCode
from retrieval.core.roster import Roster

INCIDENT = 20_000
YEAR = 365
FILTERS = Filters(
    sex=SexCode.MALE, born=(INCIDENT - 50 * YEAR, INCIDENT - 20 * YEAR), height_cm=(165, 195)
)
SAID = Said(SexCode.MALE, (25, 29), (178, 183), (("tattoo", "neck"),))
ROSTER = Roster(tuple(scale.key for scale in SCALES))
CHUNK = 50_000


@dataclass(frozen=True)
class SimulatedDepartment:
    photos: Photos
    codings: Codings  # one for each photo, in the same order
    faces: NDArray[np.float32]
    model: Model

    @classmethod
    def simulated(cls, count: int, rng: np.random.Generator) -> "SimulatedDepartment":
        """About three photos to every two people, scattered through the gallery."""
        simulation = simulate(photos=count, seed=1, test=1)
        evidence = simulation.study.evidence()
        model = refit(evidence, in_force=Model.euclidean(evidence.features)).candidate
        assert model is not None
        person = rng.integers(0, count * 8 // 7, count)
        people = person.max() + 1
        born = (INCIDENT - rng.integers(18 * YEAR, 65 * YEAR, people, dtype=np.int32))[person]
        booked = INCIDENT - rng.integers(0, 10 * YEAR, count, dtype=np.int32)
        photos = replace(
            evidence.photos,
            key=evidence.photos.key * 7,
            person=person,
            taken=booked,
            booked=booked,
            born_from=born,
            born_to=born,
            sex=rng.choice(len(SexCode), people, p=[0.02, 0.83, 0.15]).astype(np.uint8)[person],
            height_cm=rng.normal(175, 9, people).astype(np.uint8)[person],
        )
        return cls(photos, evidence.codings, simulation.faces, model)

    def chunk(self, start: int, size: int) -> tuple[Photos, Codings]:
        rows = slice(start, start + size)
        codings = self.codings
        return (
            Photos(**{name: column[rows] for name, column in vars(self.photos).items()}),
            Codings(codings.photo[rows] - start, codings.rater[rows], codings.values[rows]),
        )

    def load(self, model: Model, roster: Roster | None = None) -> Gallery:
        gallery = Gallery(model, roster)
        for start in range(0, len(self.photos.key), CHUNK):
            gallery.put(*self.chunk(start, CHUNK))
        return gallery

    def load_uncoded(self) -> Gallery:
        """With the roster, and with the codings standing in for the photo model's predictions."""
        features = self.model.features
        weights = PredictionWeights(
            np.full(features, 3.0), np.ones(features), weight=1.0, offset=np.zeros((features, 5))
        )
        model = replace(Model.euclidean(features), predictions=weights)
        gallery = Gallery(model, ROSTER)
        for start in range(0, len(self.photos.key), CHUNK):
            photos, codings = self.chunk(start, CHUNK)
            gallery.put(photos, take(codings, slice(0)), to_code(codings.values.astype(np.float32)))
        return gallery

    def query(self, answered: int, rng: np.random.Generator) -> Query:
        """A new witness of a random face, who answers exactly so many questions."""
        face = self.faces[rng.integers(len(self.faces))]
        answers = describe(face[None], rng)[0]
        answers = np.where(answers == BLANK, np.rint(face), answers).astype(np.uint8)
        answers[rng.permutation(len(answers))[answered:]] = BLANK
        return Query(answers, incident=INCIDENT, filters=FILTERS, seed=int(rng.integers(2**63)))
