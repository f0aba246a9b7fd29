"""Galleries, evidence and models for the tests of ranking and fitting."""

from dataclasses import replace
from functools import cache

import numpy as np

from analytics.core.fitting import fit
from analytics.core.fitting.holdout import gallery_of, query_of
from analytics.core.rows import of_photos
from retrieval.core.model import Model
from retrieval.core.records import MARKS_RECORDED, UNKNOWN_DATE, Photos, Query
from tests.analytics.core.evidence_cases import evidence_of

KINDS = ("euclidean", "matches", "learned")


def levels(values):
    return np.rint(values).clip(1, 5).astype(np.uint8)


def ask(*answers, **terms):
    return Query(np.array(answers, dtype=np.uint8), **terms)


def gallery(codings, *, model=None, photo=None, **facts):
    """By default coding i is of photo i, who is person i."""
    evidence = evidence_of(codings, photo=photo)
    count = len(next(iter(facts.values()))) if facts else len(evidence.photos.key)
    photos = Photos.anonymous(count)
    facts = {name: np.array(facts[name], dtype=getattr(photos, name).dtype) for name in facts}
    model = model or Model.euclidean(evidence.features)
    return gallery_of(model, replace(photos, **facts), evidence.codings)


class World:
    """Independent faces, with the errors that a test asks for in codings and answers."""

    def __init__(self, features=8, photos=400, seed=0):
        self.rng = np.random.default_rng(seed)
        self.faces = self.rng.normal(3, 1, (photos, features))

    def view(self, noise=0.5, bias=0.0):
        return levels(self.rng.normal(self.faces + bias, noise))

    def evidence(self, noise=0.5):
        return evidence_of(self.view(), self.view(noise))


def mean_rank(model, evidence):
    found, searches = gallery_of(model, evidence.photos, evidence.codings), evidence.searches
    return np.mean([found.rank_of(query_of(searches, i), t) for i, t in enumerate(searches.target)])


@cache
def model_of(kind, features):
    """The learned kind has biased raters, and doubles the weight of a certain answer."""
    if kind in ("euclidean", "matches"):
        return Model(kind, features)
    world = World(features, photos=120)
    world.faces += world.rng.normal(0, 0.7, (120, 1))
    evidence = world.evidence(noise=np.linspace(0.3, 2, features))
    rater = np.arange(120) % 3
    codings = replace(evidence.codings, rater=rater, values=world.view(bias=rater[:, None] / 3))
    learned = fit(replace(evidence, codings=codings)).learned
    return Model("learned", features, replace(learned, certainty=2.0))


def untidy_gallery(rng, count, features):
    """Photos and codings with repeats, ties, blanks, unknown facts and sealed bookings."""

    def sometimes(values, unknown, dtype=np.int32):
        return np.where(rng.random(count) < 0.2, unknown, values).astype(dtype)

    born = sometimes(rng.integers(-5000, 5000, count), UNKNOWN_DATE)
    photos = replace(
        Photos.anonymous(count),
        key=rng.permutation(count) * 2**40 + 3,
        person=rng.integers(0, max(count * 2 // 3, 1), count) * 1_000_003,
        searchable=rng.random(count) < 0.9,
        taken=sometimes(rng.integers(0, 8, count) * 500, UNKNOWN_DATE),
        booked=sometimes(rng.integers(0, 4000, count), UNKNOWN_DATE),
        born_from=born,
        born_to=np.where(born == UNKNOWN_DATE, born, born + 365),
        sex=rng.integers(0, 3, count, dtype=np.uint8),
        height_cm=sometimes(rng.integers(150, 200, count), 0, np.uint8),
        marks=sometimes(rng.integers(0, 8, count) | MARKS_RECORDED, 0, np.uint32),
    )
    photo = rng.integers(0, count, count * 3 // 2)
    values = rng.integers(1, 6, (len(photo), features)) * (rng.random((len(photo), features)) < 0.9)
    return photos, evidence_of(values, photo=photo, rater=rng.integers(-1, 4, len(photo))).codings


def part(photos, codings, rows):
    return Photos(**{name: each[rows] for name, each in vars(photos).items()}), of_photos(
        codings, rows
    )
