"""How like the suspect the suggested fillers are, by ratings that the builder never saw.

    python -m benchmarks.fillers [STUDY_DIR] [--embeddings FILE.npy] [--train] [--sheets DIR]

A study must have a second-codings.csv. With no folder it simulates small coded galleries.
"""

import argparse
import csv
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from analytics.core.fitting.holdout import gallery_of
from analytics.core.rows import take
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study, with_phrases
from analytics.core.studies.study import Study
from benchmarks.photos import BODILY
from benchmarks.true_gaps import counts_of, far_share
from demo.portraits import draw_portrait
from mugshots.images import read_image
from photo_model import encoder
from retrieval.core.gallery import Gallery
from retrieval.core.matrix import from_code
from retrieval.core.model import Model
from retrieval.core.photo_measures import measure
from studies.core.evaluation import Pictures, gallery_with_photos
from studies.core.lineups import FILLERS, StudyLineup, build_lineups
from witnesses.core.fillers.fairness import MockWitnesses

FAR = 1.5
MOCK_WITNESSES = 300
SHEETS, A_SHEET, TILE = 6, 5, (200, 250)
SECOND_PHRASES = Path(__file__).with_name("second_phrases.csv")

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Judge:
    """R ratings that the builder was not given, but for each search's own description."""

    photo: NDArray[np.int64]  # (R,)
    search: NDArray[np.int64]  # (R,) its row among the scored searches, or -1
    values: Floats  # (R, F)
    bodily: list[int]

    @classmethod
    def of(cls, folder: Path, whole: Study, given: Study) -> "Judge":
        keys = [scale.key for scale in whole.scales]
        with (folder / "second-codings.csv").open() as file:
            rows = list(csv.DictReader(file))
        second = [whole.photo_names.index(row["photo"]) for row in rows]
        parts = [
            (given.test.target, given.test.answers),
            (np.array(second), np.array([[row[key] for key in keys] for row in rows], np.uint8)),
        ]
        if not len(given.codings.photo):
            parts.append((whole.codings.photo, whole.codings.values))
        if not len(given.train):
            parts.append((whole.train.target, whole.train.answers))
        photo, values = (np.concatenate(each) for each in zip(*parts, strict=True))
        search = np.where(np.arange(len(photo)) < len(given.test), np.arange(len(photo)), -1)
        return cls(photo, search, values.astype(np.float64), [keys.index(key) for key in BODILY])

    def ratings(self, search: int, people: Sequence[int]) -> list[Floats]:
        return [self.values[(self.photo == each) & (self.search != search)] for each in people]

    def far(self, search: int, people: Sequence[int]) -> NDArray[np.bool_]:
        """Which fillers are far from the suspect, who comes first, on some bodily feature."""
        means = np.array([each.mean(axis=0) for each in self.ratings(search, people)])
        return np.asarray((np.abs(means[1:] - means[0])[:, self.bodily] >= FAR).any(axis=1))

    def verdict(self, lineups: Mapping[int, Sequence[int]]) -> str:
        """On lineups by search, each with its suspect first."""
        far = np.mean([self.far(*each) for each in lineups.items()])
        rated = [self.ratings(*each) for each in lineups.items()]
        faces = self.ratings(-2, np.unique(self.photo).tolist())
        suspects = [suspect for suspect, *fillers in rated for _ in fillers]
        fillers = [each for _, *fillers in rated for each in fillers]
        every, ones, others = (counts_of(each)[self.bodily] for each in (faces, suspects, fillers))
        truly = far_share(every, ones, others, FAR)
        return f"{far:.1%} are far, and an estimated {truly:.1%} by the faces' true means"

    def own_noise(self) -> float:
        """How often two pairs of ratings of one face are that far apart."""
        fours = [
            own for each in np.unique(self.photo) if len(own := self.ratings(-2, [each])[0]) == 4
        ]
        gaps = np.array([own[:2].mean(axis=0) - own[2:].mean(axis=0) for own in fours])
        return float((np.abs(gaps[:, self.bodily]) >= FAR).any(axis=1).mean())

    def suspect_share(self, search: int, people: Sequence[int], description: Floats) -> float:
        """Each mock witness sees each feature as one of its raters did, and picks the nearest."""
        random, features = np.random.default_rng(search), np.arange(len(description))
        shape = MOCK_WITNESSES, len(features)
        seen = [
            own[random.integers(len(own), size=shape), features]
            for own in self.ratings(search, people)
        ]
        misfit = ((np.array(seen) - description) ** 2).sum(axis=2)
        return float(((misfit + random.random(misfit.shape)).argmin(axis=0) == 0).mean())


def unaided(study: Study) -> Gallery:
    model = Model.euclidean(len(study.scales))
    return gallery_of(model, study.photos, study.codings, None, study.evidence().roster)


def settings_of(study: Study) -> Iterator[tuple[str, Study, bool]]:
    """A name, what the builder is given, and whether the photo model is on."""
    coded = replace(study, train=study.train[:0])
    uncoded = replace(coded, codings=take(study.codings, slice(0)))
    yield "phrases", uncoded, True
    yield (
        "second phrases",
        replace(uncoded, scales=with_phrases(study.scales, SECOND_PHRASES)),
        True,
    )
    yield "phrases and training searches", replace(uncoded, train=study.train), True
    yield "phrases and one coding", coded, True
    yield "one coding", coded, False
    yield "the photos' measures alone", uncoded, False


def nearest(values: Floats, study: Study) -> list[list[int]]:
    """For comparison: whoever is nearest on the bodily features, and nothing else considered."""
    lots = np.random.default_rng(0).random(len(values)) / 1000
    found = []
    for suspect in study.test.target:
        distance = ((values - values[suspect]) ** 2).sum(axis=1) + lots
        distance[~study.photos.searchable], distance[suspect] = np.inf, -1
        found.append(np.argsort(distance)[: FILLERS + 1].tolist())
    return found


def report(name: str, study: Study, lineups: Sequence[StudyLineup], judge: Judge) -> None:
    built = {row: [e.suspect, *e.fillers] for row, e in enumerate(lineups) if e.stands}
    print(f"{name}: {len(built) / len(lineups):.1%} need no override")
    print(f"  of their fillers, {judge.verdict(built)}")
    shares = np.array(
        [
            (
                MockWitnesses(each.findings.comparison, FILLERS)
                .estimate(each.findings.rows)
                .suspect_share,
                judge.suspect_share(row, [each.suspect, *each.fillers], study.test.answers[row]),
            )
            for row, each in enumerate(lineups)
        ]
    )
    thirds = (shares[rows].mean(axis=0) for rows in np.array_split(shares[:, 0].argsort(), 3))
    pairs = ", ".join(f"{said:.0%} and {found:.0%}" for said, found in thirds)
    print(f"  the suspect's share, estimated and found, by thirds: {pairs}")


def draw_sheets(folder: Path, shown: Sequence[bytes], lineups: Sequence[StudyLineup]) -> None:
    """Of different suspects, at random, in a random order that only key.csv gives."""
    random = np.random.default_rng(0)
    by_suspect = list({each.suspect: each for each in lineups if each.stands}.values())
    chosen = iter(random.permutation(len(by_suspect)).tolist())
    folder.mkdir(parents=True, exist_ok=True)
    key: list[tuple[object, ...]] = [("lineup", "search", "place of the suspect", "flags")]
    width, height = TILE[0] + 6, TILE[1] + 20
    for number in range(SHEETS):
        sheet = Image.new("RGB", ((FILLERS + 1) * width, A_SHEET * height), "white")
        for line in range(A_SHEET):
            lineup, label = by_suspect[next(chosen)], number * A_SHEET + line + 1
            order = random.permutation([lineup.suspect, *lineup.fillers]).tolist()
            for place, row in enumerate(order):
                corner = place * width, line * height
                ImageDraw.Draw(sheet).text(corner, f"{label}.{place + 1}", "black", font_size=14)
                photo = Image.open(BytesIO(shown[row])).resize(TILE)
                sheet.paste(photo, (corner[0], corner[1] + 17))
            flags = "; ".join(lineup.findings.stands_out)
            key.append((label, lineup.search, order.index(lineup.suspect) + 1, flags))
        sheet.save(folder / f"sheet-{number + 1}.png")
    with (folder / "key.csv").open("w", newline="") as file:
        csv.writer(file).writerows(key)


def on_ratings(options: argparse.Namespace) -> None:
    study = whole = read_study(options.folder)
    if options.train:
        targets = np.isin(np.arange(len(study.photo_names)), study.train.target)
        whole = replace(study, train=study.train[:0])
        photos = replace(study.photos, searchable=targets)
        study = replace(whole, photos=photos, test=study.train, test_names=study.train_names)
    files = list(study.pictured.values())
    shown = [read_image(BytesIO(file.read_bytes())).shown for file in files]
    measures = dict(enumerate(map(measure, shown)))
    model, kept = encoder.configured(), options.embeddings
    vectors = np.load(kept) if kept else np.array([*map(model.embed, files)])
    pictures = Pictures(dict(enumerate(vectors)), model.embed_texts)
    for name, given, sighted in settings_of(study):
        judge, gallery, reading = Judge.of(options.folder, whole, given), unaided(given), None
        values = np.zeros((len(files), len(study.scales)))
        values[given.codings.photo] = given.codings.values
        if sighted:
            gallery, _, reading = gallery_with_photos(given, given.evidence(), pictures)
            values = from_code(reading.predicted)
        lineups = list(build_lineups(given, gallery, measures, reading))
        report(name, given, lineups, judge)
        plain = dict(enumerate(nearest(values[:, judge.bodily], given)))
        print(f"  of the nearest on the bodily features alone, {judge.verdict(plain)}")
        if name == "phrases":
            print(f"  by two ratings a side, {judge.own_noise():.1%} are far from themselves")
            if options.sheets:
                draw_sheets(options.sheets, shown, lineups)


def on_drawn_people(people: int) -> None:
    """With a roster and one coding each, judged by the simulator's true faces."""
    simulation = simulate(photos=people, seed=101, train=0, test=200)
    study, faces, measures = simulation.study, simulation.faces, {}
    keys = [scale.key for scale in study.scales]
    for row, face in enumerate(faces.tolist()):
        look, female = dict(zip(keys, face, strict=True)), bool(simulation.female[row])
        draw_portrait(look, female=female, seed=row).save(file := BytesIO(), "JPEG")
        measures[row] = measure(file.getvalue())
    bodily = np.isin(keys, BODILY)
    uncoded = replace(study, codings=take(study.codings, slice(0)))
    for name, given in (("coded", study), ("uncoded", uncoded)):
        lineups = list(build_lineups(given, unaided(given), measures))
        built = [each for each in lineups if each.stands]
        gaps = np.array([faces[each.fillers] - faces[each.suspect] for each in built])
        far = (np.abs(gaps[..., bodily]) >= FAR).any(axis=2).mean()
        print(
            f"{people:,} people, {name}: {len(built) / len(lineups):.1%} need no override, "
            f"{far:.1%} of fillers are far"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--embeddings", type=Path, help="as benchmarks.photos keeps them")
    parser.add_argument("--train", action="store_true", help="the training targets alone, to tune")
    parser.add_argument("--sheets", type=Path, help="draw contact sheets of 30 lineups here")
    parser.add_argument("--people", type=int, nargs="+", default=[100, 300, 1000])
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if options.folder:
        on_ratings(options)
    else:
        for people in options.people:
            on_drawn_people(people)


if __name__ == "__main__":
    main()
