"""Which people to ask the ranker for, and which of them make the best fillers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from mugshots.core.scale import HIGHEST, LOWEST
from retrieval.core.probes import COMPARED
from retrieval.core.records import AGES, Said, SexCode
from witnesses.core.fillers.comparison import GROSS, PLAIN, Comparison, Terms
from witnesses.core.fillers.covers import could_show
from witnesses.core.fillers.features import Floats, Mask
from witnesses.core.fillers.looks import measures_of
from witnesses.core.fillers.pictures import QUALITIES

# People taken from each of the two rankings.
POOL = 150
# Weights beside a salient feature's 1: of one that is described, of all such, and of all others.
_DESCRIBED, _ALL_DESCRIBED, _ALL_OTHERS = 3, 4, 0.5
# These are what a witness most often describes, and count for more, as distinctive ones do.
_BODILY, _BODY = ("age", "masculinity", "build", "skin_tone", "hair_length", "hair_shade"), 24
# What a plain and a gross difference cost, over and above their squares.
_PLAIN_COST, _GROSS_COST = 20, 900
# For each nat by which a mark of the suspect's draws mock witnesses from someone who lacks it.
_MARK_COST = 8
# A photo that is not measured is taken to be this far off on every quality.
_UNMEASURED = 0.8
# For each unit of cosine distance between the photo model's embeddings, and the distance that is
# assumed without one.
_LIKENESS, _UNSIGHTED = 40, 0.15
# Readings of a gap alone: the default phrases, and the lightness of a part of the photo in L*.
_PHRASES_PRECISION = 3.0
_LIGHTNESS, _L_A_POINT = (("hair_shade", "hair", 3.0), ("skin_tone", "face", 1.0)), 20
# Without the model, the photos' outlines stand in, which show at least the spread of the hair.
_OUTLINE = 40
# A near-twin is within this distance, and within this share of the distance that is usual.
_TWIN, _TWIN_SHARE = 0.02, 1 / 3
_YEARS = 3


@dataclass(frozen=True)
class Ranking:
    """One search of the gallery."""

    answers: dict[str, int]
    said: Said
    # A filter, which lets through anyone whose sex is not recorded.
    sex: SexCode


def rankings(terms: Terms) -> list[Ranking]:
    """For people like the suspect at a glance, and for those who also fit the description."""
    alone, suspect = Comparison(terms, []), terms.suspect
    stated, catalogue = alone.looks.stated[0], terms.features.catalogue
    years = round(np.nan_to_num(suspect.years))
    age = (years - _YEARS, years + _YEARS) if AGES[0] <= years <= AGES[1] else None
    said = terms.description.said
    sex = suspect.sex or terms.description.sex
    age = age or said.age or terms.description.read_said.age
    height = (suspect.height_cm,) * 2 if suspect.height_cm else said.height_cm
    marks = [each.mark for each in alone.marks if each.mark.place and could_show(each.mark)]

    def answers(wanted: Mask) -> dict[str, int]:
        slots = np.flatnonzero((wanted & ~np.isnan(stated))[: len(catalogue)])
        return {catalogue[s].key: round(float(stated[s].clip(LOWEST, HIGHEST))) for s in slots}

    glance = answers(terms.features.salient) or answers(alone.own.known[0])
    placed = tuple(dict.fromkeys((mark.kind, mark.place) for mark in marks))
    return [
        Ranking(glance, Said(sex, age), suspect.sex),
        Ranking(glance | answers(alone.described), Said(sex, age, height, placed), suspect.sex),
    ]


def in_order(comparison: Comparison) -> list[int]:
    """The rows of everyone who could be a filler, best first."""
    distance = _model_distance(comparison)
    cost = _costs(comparison) + _LIKENESS * np.nan_to_num(distance, nan=_UNSIGHTED)
    if not comparison.terms.suspect.sighting:
        cost += _OUTLINE * (1 - comparison.outlines @ comparison.outlines[0])
    others = distance[1:][~np.isnan(distance[1:])]
    twins = distance < min(_TWIN, _TWIN_SHARE * np.median(others) if len(others) else 0)
    order = np.argsort(cost.round(6), kind="stable").tolist()
    return [row for row in order if not (row in comparison.bars or twins[row])]


def choose(comparison: Comparison, count: int, keep: Sequence[int] = ()) -> list[int]:
    """The rows in `keep`, and then the best others up to `count`.

    Where some must differ, they had better differ in different ways, or the suspect stands out.
    """
    order, (_, gaps), chosen = in_order(comparison), comparison.graded, list(keep)

    def tolerable(row: int) -> bool:
        alike = (gaps[[*chosen, row]] >= PLAIN).sum(axis=0)[gaps[row] >= PLAIN]
        return bool(gaps[row].max() < GROSS and (alike <= count / 2).all())

    for rows in (filter(tolerable, order), order):
        for row in islice(strangers(comparison, rows, chosen), max(count - len(chosen), 0)):
            chosen.append(row)
    return chosen


def strangers(comparison: Comparison, rows: Iterable[int], beside: Sequence[int]) -> Iterator[int]:
    """Those of the rows who are neither an earlier one again, nor one of those `beside`."""
    taken = np.zeros(len(comparison.people), dtype=np.bool_)
    for row in beside:
        taken |= comparison.same_person(row)
    for row in rows:
        if not taken[row]:
            yield row
            taken |= comparison.same_person(row)


def _costs(comparison: Comparison) -> Floats:
    """Mostly each person's expected squared distance from the suspect, so doubt costs too."""
    salient = comparison.salient
    described = comparison.described & ~salient & ~comparison.hidden
    others = comparison.own.known[0] & ~salient & ~described & ~comparison.hidden
    foremost = np.isin(list(comparison.features.slots), _BODILY) | comparison.features.distinctive
    weights = (
        salient * np.where(foremost, _BODY, 1)
        + described * min(_DESCRIBED, _ALL_DESCRIBED / max(described.sum(), 1))
        + others * _ALL_OTHERS / max(others.sum(), 1)
    )
    gaps, doubt = _gaps(comparison)
    cost = (gaps**2 + doubt) @ weights
    _, graded = comparison.graded
    cost += _PLAIN_COST * comparison.plain.sum(axis=1) + _GROSS_COST * (graded >= GROSS).any(axis=1)
    pictures = np.nan_to_num(comparison.pictures, nan=_UNMEASURED) ** 2
    cost += pictures @ ([each.weight for each in QUALITIES] * ~comparison.greyed)
    for mark in comparison.marks:
        cost += _MARK_COST * mark.pull * ~mark.shared
    # Someone born on the suspect's day may be their twin, or themselves under another name.
    if (birthday := comparison.terms.suspect.birthday) is not None:
        cost += _GROSS_COST / 2 * np.array([p.birthday == birthday for p in comparison.people])
    tattoos = [len(comparison.tattoos_of(row)) for row in range(len(cost))]
    return np.asarray(cost + _PLAIN_COST * np.array(tattoos))


def _model_distance(comparison: Comparison) -> Floats:
    """It takes in what no scale does, such as pose, clothing and the cut of the hair."""
    own = comparison.terms.suspect.sighting
    sightings = (each.sighting for each in comparison.people)
    return np.array([own.distance(each) if own and each else np.nan for each in sightings])


def _gaps(comparison: Comparison) -> tuple[Floats, Floats]:
    """Everyone's expected gap from the suspect on each scale, and its variance: both (N, F).

    Some readings of a photo tell how far apart two people are, but not where either one lies.
    """
    features, looks, people = comparison.features, comparison.looks, comparison.people
    unread = np.full(len(COMPARED), np.nan)
    phrases = np.array([each.sighting.relative if each.sighting else unread for each in people])
    measures, measured = measures_of(people)
    readings = [
        (scale.key, phrases[:, at], _PHRASES_PRECISION)
        for at, scale in enumerate(COMPARED)
        if features.sighted[features.slots[scale.key]]
    ] + [
        (key, np.where(measured, measures[part][:, 0] / -_L_A_POINT, np.nan), precision)
        for key, part, precision in _LIGHTNESS
    ]
    precisions = 1 / looks.variance
    totals = (looks.mean - looks.mean[0]) * precisions
    for key, values, precision in readings:
        gaps = values - values[0]
        totals[:, features.slots[key]] += np.nan_to_num(gaps) * precision
        precisions[:, features.slots[key]] += ~np.isnan(gaps) * precision
    return totals / precisions, looks.doubt / looks.variance / precisions
