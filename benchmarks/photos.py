"""How well the photo model ranks, with few codings or none.

    python -m benchmarks.photos [STUDY_DIR] [--embeddings FILE.npy] [--phrases FILE.csv] [--train]

With no folder it draws portraits for a simulated study, which has a roster and the default phrases.
"""

import argparse
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches
from analytics.core.fitting.holdout import gallery_of
from analytics.core.rows import take
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study, with_phrases
from analytics.core.studies.study import Study
from demo.portraits import draw_portrait
from photo_model import encoder
from photo_model.core.active_learning import most_instructive
from retrieval.core.model import Model
from retrieval.core.records import Photos
from studies.core.evaluation import Pictures, gallery_with_photos, ranks_of

DRAWS = 5
DRAWN_PHOTOS = 1000
FIRST_PHOTOS = 120
BODILY = ("age", "masculinity", "build", "hair_length", "skin_tone", "hair_shade")


def drawn() -> tuple[Study, list[BytesIO]]:
    simulation = simulate(photos=DRAWN_PHOTOS, seed=1)
    keys, files = [scale.key for scale in simulation.study.scales], []
    for row, face in enumerate(simulation.faces.tolist()):
        files.append(file := BytesIO())
        look, female = dict(zip(keys, face, strict=True)), bool(simulation.female[row])
        draw_portrait(look, female=female, seed=row).save(file, "JPEG", quality=94)
    return simulation.study, files


def only(study: Study, keys: Sequence[str]) -> Study:
    slots = [slot for slot, scale in enumerate(study.scales) if scale.key in keys]

    def cut(searches: Searches) -> Searches:
        columns = ("answers", "asked", "asked_blind", "certain")
        return replace(searches, **{name: getattr(searches, name)[:, slots] for name in columns})

    return replace(
        study,
        scales=tuple(study.scales[slot] for slot in slots),
        codings=replace(study.codings, values=study.codings.values[:, slots]),
        train=cut(study.train),
        test=cut(study.test),
    )


def paper_ranks(study: Study) -> NDArray[np.float64]:
    gallery = gallery_of(Model.euclidean(len(study.scales)), study.photos, study.codings)
    return ranks_of(gallery, study, study.test)


def ranks(
    study: Study, pictures: Pictures, coded: Sequence[int] | NDArray, train: int | None = 0
) -> NDArray[np.float64]:
    """Of the test searches' targets, with only those photos coded."""
    study = replace(study, codings=take(study.codings, np.isin(study.codings.photo, coded)))
    gallery, *_ = gallery_with_photos(study, study.evidence(train), pictures)
    return ranks_of(gallery, study, study.test)


def coded_and_not(study: Study, pictures: Pictures, order: NDArray[np.int64]) -> list[float]:
    """Each half of the photos is coded in turn, so that every target is ranked both ways."""
    halves = np.array_split(order, 2)
    first, second = (ranks(study, pictures, half) for half in halves)
    in_first = np.isin(study.test.target, halves[0])
    return [np.where(side, first, second).mean() for side in (in_first, ~in_first)]


def summary(study: Study, draws: Sequence[NDArray[np.float64]]) -> dict[str, Any]:
    """The factor is the paper's mean rank, with every photo coded, over ours."""
    paper, found = paper_ranks(study).mean(), np.array(draws)
    factors = paper / found.mean(axis=1)
    return {
        "mean_rank": round(found.mean(), 1),
        "factor": round(paper / found.mean(), 2),
        "range": [round(factors.min(), 2), round(factors.max(), 2)],
        f"within_{FIRST_PHOTOS}": round((found <= FIRST_PHOTOS).mean(), 3),
    }


def table(study: Study, pictures: Pictures, *, whole: bool) -> dict[str, Any]:
    everyone = np.arange(len(study.photo_names))

    def row(*draws: Sequence[int] | NDArray, train: int | None = 0) -> dict[str, Any]:
        return summary(study, [ranks(study, pictures, coded, train) for coded in draws])

    rows: dict[str, Any] = {"paper": round(paper_ranks(study).mean(), 1), "none coded": row([])}
    if whole:
        orders = [np.random.default_rng(seed).permutation(everyone) for seed in range(DRAWS)]
        vectors = np.array(list(pictures.embeddings.values()))
        lessons = most_instructive(vectors[:0], vectors, 100)
        for count in (25, 100):
            rows[f"{count} coded"] = row(*(order[:count] for order in orders))
            rows[f"{count} coded, as advised"] = row(lessons[:count])
        both = np.mean([coded_and_not(study, pictures, order) for order in orders[:3]], axis=0)
        rows["half coded: a target when coded, and when not"] = both.round(1).tolist()
    rows["all coded"] = row(everyone)
    if len(study.train):
        rows["all coded, all training searches"] = row(everyone, train=None)
    return rows


def groups(study: Study, pictures: Pictures) -> dict[str, Any]:
    """Mean ranks under the paper's ranker, and with nothing coded.

    Groups go by the mean of every rating of the target, codings and searches alike.
    """
    keys, count = [scale.key for scale in study.scales], len(study.photo_names)
    photo = np.concatenate([study.codings.photo, study.test.target])
    values = np.vstack([study.codings.values, study.test.answers])

    def level(key: str) -> NDArray[np.float64]:
        column = values[:, keys.index(key)]
        total, seen = (np.bincount(photo, each, count) for each in (column, column > 0))
        return np.asarray(total / np.maximum(seen, 1))[study.test.target]

    skin, age, masculinity = level("skin_tone"), level("age"), level("masculinity")
    members = {
        "darkest fifth": skin >= np.quantile(skin, 0.8),
        "lightest fifth": skin <= np.quantile(skin, 0.2),
        "oldest fifth": age >= np.quantile(age, 0.8),
        "women": masculinity < 3,
        "men": masculinity >= 3,
    }
    both = paper_ranks(study), ranks(study, pictures, [])
    return {name: [each[rows].mean().round(1) for each in both] for name, rows in members.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--embeddings", type=Path, help="read them here, or keep them if new")
    parser.add_argument("--phrases", type=Path, help="in place of the study's own")
    parser.add_argument("--train", action="store_true", help="score the training searches, to tune")
    options = parser.parse_args()
    files: list[Any]
    if options.folder:
        study = read_study(options.folder)
        files = [study.photo_files[name] for name in study.photo_names]
    else:
        study, files = drawn()
    if options.phrases:
        study = replace(study, scales=with_phrases(study.scales, options.phrases))
    if options.train:
        study = replace(study, test=study.train, train=study.train[:0])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    model, kept = encoder.configured(), options.embeddings
    vectors = np.load(kept) if kept and kept.exists() else np.array([*map(model.embed, files)])
    if kept:
        np.save(kept, vectors)
    pictures = Pictures(dict(enumerate(vectors)), model.embed_texts)
    figures = {"every feature": table(study, pictures, whole=True)}
    if not options.folder:
        uncoded, roster = take(study.codings, slice(0)), study.evidence(0).roster
        alone = gallery_of(Model.euclidean(len(study.scales)), study.photos, uncoded, None, roster)
        no_roster = replace(study, photos=Photos.anonymous(DRAWN_PHOTOS))
        figures["none coded"] = {
            "roster alone": summary(study, [ranks_of(alone, study, study.test)]),
            "phrases alone": summary(study, [ranks(no_roster, pictures, [])]),
        }
    elif set(BODILY) <= {scale.key for scale in study.scales}:
        bodily = only(study, BODILY)
        figures["bodily features"] = table(bodily, pictures, whole=False)
        figures["groups"] = groups(study, pictures)
        figures["groups, on bodily features"] = groups(bodily, pictures)
    for title, rows in figures.items():
        print(title, *(f"  {name:48}{json.dumps(row)}" for name, row in rows.items()), sep="\n")


if __name__ == "__main__":
    main()
