"""Invented people's bodies, as a jail would record them and as a witness would tell of them.

The rates of error and of gaps are model-authored, not measured in a real jail.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.simulator.faces import SCALES
from analytics.core.studies.roster_files import born_at_age
from mugshots.core import looks, marks
from mugshots.core.limits import ADULT_AGE
from mugshots.core.looks import LOOKS
from retrieval.core.records import MARKS_RECORDED, Photos, Said, SexCode

_COLUMN = {scale.key: column for column, scale in enumerate(SCALES)}
_MARKS = (("scar", "face"), ("tattoo", "face"), ("tattoo", "neck"), ("tattoo", "arm"))
# The share of bookings that lack each fact. Most rosters have no column for the last three.
_GAPS = {
    "sex": 0.01,
    "age": 0.02,
    "height": 0.08,
    "weight": 0.1,
    "hair": 0.08,
    "eyes": 0.08,
    "build": 0.65,
    "complexion": 0.65,
    "facial_hair": 0.65,
}
# In scale points. Facial hair also changes between the booking and the incident.
_CLERK_NOISE, _FACIAL_HAIR_NOISE = 0.6, 0.9
# The share of bookings on which a word is any other.
_SLIPS = 0.02
_MARK_RECORDED, _MARK_UNPLACED, _LIST_COMPLETE = 0.65, 0.15, 0.3
_WRONG_SEX, _ARM_SEEN, _PLACE_FORGOTTEN = 0.02, 0.2, 0.15


@dataclass(frozen=True)
class Bodies:
    """The truth about N people."""

    faces: NDArray[np.float32]  # (N, F)
    female: NDArray[np.bool_]
    age: NDArray[np.float64]
    height_cm: NDArray[np.float64]
    marks: NDArray[np.bool_]  # (N, len(_MARKS))


def _years(level: NDArray | float) -> NDArray:
    return np.add(20.5, 10 * (level - 1))


def _centimetres(level: NDArray | float) -> NDArray:
    return np.add(158.5, 8 * (level - 1))


def draw_bodies(
    faces: NDArray[np.float32], female: NDArray[np.bool_], rng: np.random.Generator
) -> Bodies:
    """People are some years older or younger than they look, and a little taller or shorter."""
    count = len(faces)
    age, height, scars, tattoos = (
        faces[:, _COLUMN[key]] for key in ("age", "height", "scars", "tattoos")
    )
    on_face = rng.random(count) < 0.25
    inked = (tattoos > 2) & on_face, (tattoos > 2) & ~on_face, rng.random(count) < 0.25
    return Bodies(
        faces,
        female,
        age=np.maximum(_years(age) * rng.lognormal(0, 0.09, count), ADULT_AGE),
        height_cm=_centimetres(height) - 2 * female + rng.normal(0, 2.5, count),
        marks=np.stack([scars > 2, *inked], axis=1),
    )


def record(bodies: Bodies, rng: np.random.Generator) -> Photos:
    """One booking each, with a clerk's errors and gaps."""
    count = len(bodies.age)

    def chance(share: float) -> NDArray[np.bool_]:
        return rng.random(count) < share

    def known(fact: str) -> NDArray[np.bool_]:
        return ~chance(_GAPS[fact])

    # Heights are self-reported, in whole inches, and so are weights.
    height = np.rint((bodies.height_cm + rng.normal(1, 2.5, count)) / 2.54) * 2.54
    bmi = 16.5 * 1.17 ** bodies.faces[:, _COLUMN["build"]] * rng.lognormal(0, 0.1, count)
    weight = bmi * (bodies.height_cm / 100) ** 2
    born_from, born_to = born_at_age(bodies.age.astype(np.int64) * known("age"))
    sex = np.where(bodies.female ^ chance(0.003), SexCode.FEMALE, SexCode.MALE) * known("sex")
    numbers = np.zeros((count, len(LOOKS)), dtype=np.uint8)
    for field, number in _looks(bodies, rng).items():
        slip = rng.integers(1, len(LOOKS[field]) + 1, count)
        numbers[:, list(LOOKS).index(field)] = np.where(chance(_SLIPS), slip, number) * known(field)
    anywhere, placed = MARKS_RECORDED * chance(_LIST_COMPLETE), np.zeros(count, dtype=np.int64)
    for (kind, place), present in zip(_MARKS, bodies.marks.T, strict=True):
        noted, vague = present & chance(_MARK_RECORDED), chance(_MARK_UNPLACED)
        placed |= marks.bits([(kind, place)]) * (noted & ~vague)
        anywhere |= placed | marks.bits([(kind, "")]) * (noted & vague)
    return replace(
        Photos.anonymous(count),
        born_from=born_from.astype(np.int32),
        born_to=born_to.astype(np.int32),
        sex=sex.astype(np.uint8),
        height_cm=(np.rint(height) * known("height")).astype(np.uint8),
        weight_kg=(np.rint(weight) * known("weight")).astype(np.uint16),
        marks=anywhere.astype(np.uint32),
        placed_marks=placed.astype(np.uint32),
        looks=numbers,
    )


def _looks(bodies: Bodies, rng: np.random.Generator) -> dict[str, NDArray[np.int64]]:
    def judged(key: str, noise: float = _CLERK_NOISE) -> NDArray[np.float64]:
        level = bodies.faces[:, _COLUMN[key]]
        return level + rng.normal(0, noise, len(level)) * np.where(level > 1, 1, 0.3)

    def banded(field: str, level: NDArray, cuts: list[float], words: str) -> NDArray[np.int64]:
        numbers = np.array([looks.number(field, word) for word in words.split()])
        return numbers[np.digitize(level, cuts)]

    hair = banded("hair", judged("hair_shade"), [2, 2.3, 4.1], "BLN SDY BRO BLK")
    for key, cut, word in (
        ("hair_redness", 3, "RED"),
        ("hair_greying", 3, "GRY"),
        ("crown_baldness", 4.2, "BLD"),
    ):
        hair[judged(key) > cut] = looks.number("hair", word)
    beard, moustache = judged("beard", _FACIAL_HAIR_NOISE), judged("moustache", _FACIAL_HAIR_NOISE)
    whiskers = banded("facial_hair", beard, [1.7, 2.5, 3.4], "none stubble goatee beard")
    whiskers[(beard < 2.5) & (moustache > 3)] = looks.number("facial_hair", "moustache")
    build, skin = judged("build"), judged("skin_tone")
    return {
        "hair": hair,
        "eyes": banded("eyes", judged("eye_shade"), [2.1, 2.5, 2.9, 5.4], "BLU GRN HAZ BRO BLK"),
        "build": banded("build", build, [2.2, 3.5, 4.1], "thin medium stocky heavy"),
        "complexion": banded("complexion", skin, [1.5, 2.4, 3.3, 3.9], "FAR LGT MED MBR DRK"),
        "facial_hair": whiskers,
    }


def tell(bodies: Bodies, person: int, answers: NDArray[np.uint8], rng: np.random.Generator) -> Said:
    """What the witness who gave these answers, shape (F,), says beside them.

    It is the same impression in other units, so it shares the answers' errors and their skips.
    """

    def impression(key: str) -> float:
        answer, true = float(answers[_COLUMN[key]]), bodies.faces[person, _COLUMN[key]]
        return answer and float(np.clip(true + rng.normal(0, 0.6), answer - 0.5, answer + 0.5))

    def around(value: NDArray, reach: int) -> tuple[int, int]:
        return round(float(value)) - reach, round(float(value)) + reach

    age, height = impression("age"), impression("height")
    _, face_tattoo, _, arm_tattoo = bodies.marks[person]
    seen = [
        (kind, "" if rng.random() < _PLACE_FORGOTTEN else place)
        for kind, place, told in (
            ("scar", "face", answers[_COLUMN["scars"]] > 2),
            ("tattoo", "face" if face_tattoo else "neck", answers[_COLUMN["tattoos"]] > 2),
            ("tattoo", "arm", arm_tattoo and rng.random() < _ARM_SEEN),
        )
        if told
    ]
    female = bodies.female[person] ^ (rng.random() < _WRONG_SEX)
    return Said(
        sex=SexCode.FEMALE if female else SexCode.MALE,
        age=around(_years(age), 2) if age else None,
        height_cm=around(_centimetres(height), 3) if height else None,
        marks=tuple(dict.fromkeys(seen)),
    )
