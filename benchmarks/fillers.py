"""How often a suggested lineup holds a plain difference, on simulated galleries.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python -m benchmarks.fillers

Fillers are chosen by the product's own rules, from the codings and the demo's drawn portraits, out
of the pools that the Euclidean ranker would give. They are judged by the simulator's true faces.
"""

import argparse
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from analytics.core.simulator import Simulation, describe, simulate
from analytics.core.simulator.faces import SCALES
from demo.portraits import draw_portrait
from mugshots.core.scale import BLANK
from witnesses.core import lightness, lineups

FILLERS, QUESTIONS, PLAIN = 5, 10, 2
SALIENT = np.array([scale.salient for scale in SCALES])
KEYS = [scale.key for scale in SCALES]
SKIN = KEYS.index("skin_tone")
MEASURES = (
    "a filler coded 2 or more away",
    "a filler truly 2 or more away",
    "a filler truly 3 or more away",
    "a filler truly 1 or more away in skin tone",
    "under two fillers truly within 1.5",
)


def as_faces(values: NDArray[np.uint8]) -> lineups.Faces:
    return np.where(values == BLANK, np.nan, values)


def by_codings(
    description: lineups.Faces, suspect: lineups.Faces, others: lineups.Faces, salient: lineups.Mask
) -> NDArray[np.intp]:
    references = [description, suspect, np.where(salient, suspect, np.nan)]
    nearest = [
        np.argsort(lineups.distance(each, others))[: lineups.POOL]
        for each in references
        if not np.isnan(each).all()
    ]
    pool = np.unique(nearest)
    return pool[lineups.best_fillers(description, suspect, others[pool], salient)]


def trial(simulation: Simulation, suspects: int, *, at_a_glance: bool) -> list[list[bool]]:
    """A row of MEASURES for each lineup that could be built."""
    faces, coded = simulation.faces, as_faces(simulation.study.codings.values)
    descriptions = as_faces(describe(faces[:suspects], np.random.default_rng(0)))
    descriptions[:, QUESTIONS:] = np.nan
    salient = SALIENT & at_a_glance

    @cache
    def light(person: int) -> float:
        face = dict(zip(KEYS, faces[person].tolist(), strict=True))
        drawn = draw_portrait(face, female=bool(simulation.female[person]), seed=person)
        return lightness.face_lightness(drawn)

    rows = []
    for suspect, description in enumerate(descriptions):
        others = np.flatnonzero(simulation.female == simulation.female[suspect])
        others = others[others != suspect]
        best = others[by_codings(description, coded[suspect], coded[others], salient)].tolist()
        alike = (p for p in best if not at_a_glance or lightness.alike(light(p), light(suspect)))
        fillers = list(islice(alike, FILLERS)) if len(best) >= FILLERS else []
        if len(fillers) == FILLERS:
            gaps = np.abs(faces[fillers] - faces[suspect])
            rows.append(
                [
                    (np.abs(coded[fillers] - coded[suspect])[:, SALIENT] >= PLAIN).any(),
                    (gaps[:, SALIENT] >= PLAIN).any(),
                    (gaps[:, SALIENT] >= PLAIN + 1).any(),
                    (gaps[:, SKIN] >= 1).any(),
                    ((gaps[:, SALIENT] < 1.5).sum(axis=0) < 2).any(),
                ]
            )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102])
    parser.add_argument("--suspects", type=int, default=100, help="in each gallery")
    options = parser.parse_args()
    for people in options.people:
        galleries = [simulate(photos=people, seed=s, train=0, test=0) for s in options.seeds]
        for name, glance in (("fit and resemblance alone", False), ("matched at a glance", True)):
            rows = [
                row for g in galleries for row in trial(g, options.suspects, at_a_glance=glance)
            ]
            refused = 1 - len(rows) / (options.suspects * len(galleries))
            print(f"{people:,} people, {name}: {refused:.1%} refused. Of those built:")
            shares = np.mean(rows, axis=0) if rows else ()
            for measure, share in zip(MEASURES, shares, strict=False):
                print(f"  {share:6.1%}  {measure}")


if __name__ == "__main__":
    main()
