"""The fillers that the lineup builder would first suggest for a study's test searches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.studies.study import Study
from mugshots.core.scale import BLANK
from retrieval.core.gallery import Gallery
from retrieval.core.probes import Sighting
from retrieval.core.records import Filters, Query
from witnesses.core.fillers import choice
from witnesses.core.fillers.assessment import Findings
from witnesses.core.fillers.comparison import Comparison, Terms
from witnesses.core.fillers.covers import Changes, zone_of
from witnesses.core.fillers.features import Description, Features
from witnesses.core.fillers.portraits import Portrait, portraits_of

FILLERS = 5


@dataclass(frozen=True)
class PhotoModelReading:
    """What the photo model made of a study. Sightings go by the photo's row."""

    predicted: NDArray[np.uint8]
    agreement: Mapping[str, tuple[int, float]]
    sightings: Mapping[int, Sighting]


@dataclass(frozen=True)
class StudyLineup:
    """People go by their photo's row."""

    search: str
    suspect: int
    fillers: list[int]
    findings: Findings

    @property
    def stands(self) -> bool:
        """It could be presented with no override."""
        return len(self.fillers) == FILLERS and not self.findings.reasons


def build_lineups(
    study: Study,
    gallery: Gallery,
    measures: Mapping[int, bytes],
    reading: PhotoModelReading | None = None,
) -> Iterator[StudyLineup]:
    """One for each test search. If the study has pictures, only those who have one are fillers."""
    features = Features(study.scales, agreement=reading.agreement if reading else {})
    keys, test = [scale.key for scale in study.scales], study.test
    by_day: dict[int, list[Portrait]] = {}
    for row, (name, suspect) in enumerate(zip(study.test_names, test.target.tolist(), strict=True)):
        day = int(test.incident[row])
        if day not in by_day:
            by_day = {day: _portraits(study, features, day, measures, reading)}
        people = by_day[day]
        answers = {k: v for k, v in zip(keys, test.answers[row].tolist(), strict=True) if v}
        terms = Terms(features, people[suspect], Description(answers, test.said[row]))
        found: set[int] = set()
        for number, ranking in enumerate(choice.rankings(terms)):
            query = Query(
                np.array([ranking.answers.get(key, BLANK) for key in keys], dtype=np.uint8),
                incident=day,
                filters=Filters(sex=ranking.sex),
                excluded=(int(study.photos.person[suspect]),),
                seed=2 * suspect + number,
                said=ranking.said,
            )
            found.update(gallery.search(query, choice.POOL).photos.tolist())
        pool = [each for each in sorted(found) if each in measures or not measures]
        comparison = Comparison(terms, [people[each] for each in pool])
        fillers = [pool[each - 1] for each in choice.choose(comparison, FILLERS)]
        # A mark calls for a cover, which needs no override.
        zones = (zone_of(each.mark) for each in comparison.marks if each.conspicuous)
        covered = replace(terms, changes=Changes(covers=tuple(filter(None, zones))))
        yield StudyLineup(name, suspect, fillers, Findings(covered, [people[f] for f in fillers]))


def _portraits(
    study: Study,
    features: Features,
    day: int,
    measures: Mapping[int, bytes],
    reading: PhotoModelReading | None,
) -> list[Portrait]:
    predicted, sightings = (reading.predicted, reading.sightings) if reading else (None, {})
    return [
        replace(each, measures=measures.get(row, b""), sighting=sightings.get(row))
        for row, each in enumerate(
            portraits_of(features, study.photos, study.codings, predicted, day)
        )
    ]
