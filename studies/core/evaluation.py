"""Scoring the rankers on a study, by the code that the nightly run and live searches use."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, Searches
from analytics.core.fitting import refit
from analytics.core.fitting.holdout import gallery_of, query_of
from analytics.core.fitting.predictions import with_photo_model
from analytics.core.roster_fit import fit_roster
from analytics.core.rows import usable
from analytics.core.score import score
from analytics.core.selection import DEFAULT_K, score_methods, select_by_model
from analytics.core.studies.study import Study
from photo_model.core.phrases import EmbedTexts, Phrases, probe_directions
from photo_model.core.regression import Embeddings, predict_gallery
from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.probes import sightings
from retrieval.core.records import Filters
from studies.core.interviews import Length, hold_interviews, plan_for
from studies.core.lineups import PhotoModelReading, build_lineups


@dataclass(frozen=True)
class Pictures:
    """What the image-text model makes of a study."""

    embeddings: Embeddings
    embed_texts: EmbedTexts


def evaluate(
    study: Study,
    *,
    train: int | None = None,
    select: int | None = None,
    questions: Length | None = None,
    pictures: Pictures | None = None,
    measures: Mapping[int, bytes] | None = None,
) -> dict[str, Any]:
    """Fit on the codings and the first `train` training searches, and score the test searches.

    "learned" is the model that a nightly run would leave in force: the paper's ranker, unless
    the candidate won its trial. Searches for an uncoded target are counted but not scored,
    except by "learned_with_photos", which `pictures` adds. A score with no search to count is None.
    With the `measures` of the photos by row, which may be none, it also builds lineups.
    """
    if isinstance(questions, int) and questions < 1:
        raise ValueError("An interview needs at least one question.")
    evidence = study.evidence(train)
    test = usable(replace(evidence, searches=study.test)).searches
    if not len(study.test):
        raise ValueError("The study has no test search to score.")
    phrased = any(scale.read_from_photos for scale in study.scales)
    if not (len(test) or phrased or pictures or measures is not None):
        raise ValueError("The study has no test search with a coded target to score.")
    features = len(study.scales)
    outcome = refit(evidence, in_force=Model.euclidean(features))
    records = study.photos, study.codings
    galleries = {
        "euclidean": gallery_of(Model.euclidean(features), *records),
        "matches": gallery_of(Model.matches(features), *records),
        "learned": gallery_of(outcome.model, *records, roster=fit_roster(evidence)),
    }
    result: dict[str, Any] = {
        "photos": len(study.photo_names),
        "searches": len(test),
        "unscored": len(study.test) - len(test),
        "rankers": {
            name: _score(ranks_of(gallery, study, test)) for name, gallery in galleries.items()
        },
        "promotion": {"won": outcome.trial.won, **vars(outcome.trial), **outcome.basis},
    }
    if select is not None:
        result["selection"] = score_methods(evidence, test, select) if len(test) else None
    gallery, searches, reading = galleries["learned"], test, None
    if pictures is not None:
        (gallery, found, reading), searches = (
            gallery_with_photos(study, evidence, pictures),
            study.test,
        )
        ranks = ranks_of(gallery, study, searches)
        coded = np.isin(searches.target, usable(evidence).codings.photo)
        result["rankers"]["learned_with_photos"] = score(ranks)
        result["photo_model"] = found | {
            "searches": len(ranks),
            "coded_targets": _score(ranks[coded]),
            "uncoded_targets": _score(ranks[~coded]),
        }
    if questions is not None:
        result["interview"] = None
        if len(searches):
            plan = plan_for(study.scales, select_by_model(evidence, DEFAULT_K))
            heard, lengths = hold_interviews(gallery, plan, searches, questions)
            result["interview"] = score(ranks_of(gallery, study, heard)) | lengths
    if measures is not None:
        names, built = study.photo_names, build_lineups(study, gallery, measures, reading)
        result["lineups"] = [
            (each.search, names[each.suspect], [names[row] for row in each.fillers])
            for each in built
            if each.stands
        ]
    return result


def _score(ranks: NDArray[np.float64]) -> dict[str, float] | None:
    return score(ranks) if len(ranks) else None


def ranks_of(gallery: Gallery, study: Study, searches: Searches) -> NDArray[np.float64]:
    """With no answer everyone is tied, and those who cannot be ranked are tied for last."""
    ranked = gallery.coverage(Filters()).remaining
    last = (ranked + 1 + len(study.photo_names)) / 2
    return np.array(
        [
            (gallery.rank_of(query_of(searches, row), target) or last)
            if searches.answers[row].any() or (gallery.roster and searches.said[row])
            else (ranked + 1) / 2
            for row, target in enumerate(study.photos.person[searches.target])
        ],
        dtype=np.float64,
    )


def gallery_with_photos(
    study: Study, evidence: Evidence, pictures: Pictures
) -> tuple[Gallery, dict[str, Any], PhotoModelReading]:
    """The whole gallery after the photo worker's turn and then a nightly run, and their report."""
    phrases = Phrases.of(study.scales, pictures.embed_texts)
    predicted, fit = predict_gallery(evidence, pictures.embeddings, phrases)
    evidence = replace(evidence, predicted=predicted)
    outcome = refit(
        evidence, in_force=with_photo_model(Model.euclidean(evidence.features), evidence)
    )
    found = fit.agreement
    roster = fit_roster(evidence)
    report = {
        "promoted": outcome.trial.won,
        "agreement": {
            scale.key: {"correlation": found.correlation[slot], "earned": found.earned[slot]}
            for slot, scale in enumerate(study.scales)
        },
    }
    vectors = np.array(list(pictures.embeddings.values()))
    seen = sightings(vectors, probe_directions(pictures.embed_texts))
    reading = PhotoModelReading(
        predicted,
        {s.key: (found.count[slot], found.error[slot]) for slot, s in enumerate(study.scales)},
        dict(zip(pictures.embeddings, seen, strict=True)),
    )
    return (
        gallery_of(outcome.model, study.photos, study.codings, predicted, roster),
        report,
        reading,
    )
