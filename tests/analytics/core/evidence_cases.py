"""Evidence for the tests of the measures and of selection."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from analytics.core.evidence import Evidence, full_descriptions
from retrieval.core.records import UNKNOWN_RATER, Codings, Photos


def evidence_of(codings, answers=(), *, target=None, photo=None, rater=None):
    """By default coding i is of photo i, and search i is for it."""
    values = np.array(codings, dtype=np.uint8)
    answers = np.array(answers, dtype=np.uint8).reshape(-1, values.shape[1])
    photo = np.arange(len(values)) if photo is None else np.array(photo)
    rater = np.full(len(values), UNKNOWN_RATER) if rater is None else np.array(rater)
    target = np.arange(len(answers)) if target is None else np.array(target)
    return Evidence(
        photos=Photos.anonymous(photo.max(initial=-1) + 1),
        codings=Codings(photo, rater, values),
        searches=full_descriptions(target, answers),
    )


def with_searches(evidence, **changes):
    return replace(evidence, searches=replace(evidence.searches, **changes))


def asked_only(evidence, asked):
    answers = evidence.searches.answers * asked
    return with_searches(evidence, answers=answers, asked=asked, asked_blind=asked)


def noisy_evidence(noise, *, photos=200, searches=150, seed=0):
    """Independent, even features, each of which witnesses see with its own noise."""
    rng = np.random.default_rng(seed)
    codings = rng.integers(1, 6, (photos, len(noise)))
    target = np.arange(searches) % photos
    answers = np.rint(rng.normal(codings[target], noise)).clip(1, 5)
    return evidence_of(codings, answers, target=target)


@st.composite
def untidy_evidence(draw):
    """Like a live department's: sparse, with repeats, blanks, sealed and uncoded photos."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    photos = draw(st.sampled_from([0, 1, 2, 12, 40, 120]))
    features = draw(st.integers(1, 6))
    count = draw(st.sampled_from([0, photos, 3 * photos]))
    searches = draw(st.sampled_from([0, 1, 15, 160])) if photos else 0
    values = rng.integers(1, rng.choice([2, 3, 6], features), (count, features))
    values *= rng.random(values.shape) >= rng.choice([0, 0.1, 0.1, 1], features)
    evidence = evidence_of(
        values,
        rng.integers(0, 6, (searches, features)),
        target=rng.integers(0, max(photos, 1), searches),
        photo=rng.integers(0, max(photos, 1), count),
        rater=rng.choice([UNKNOWN_RATER, 7, 10**12], count),
    )
    people = replace(
        Photos.anonymous(photos),
        person=rng.integers(0, 2 * photos + 1, photos) * 1000,
        searchable=rng.random(photos) < 0.9,
        taken=rng.permutation(photos).astype(np.int32),
    )
    asked = rng.random((searches, features)) < draw(st.sampled_from([0.3, 1]))
    evidence = asked_only(replace(evidence, photos=people), asked)
    return with_searches(evidence, led=rng.random(searches) < 0.1)
