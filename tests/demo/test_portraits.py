import csv
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

from demo.portraits import DRAWN_FEATURES, draw_portrait

Pixels = NDArray[np.float32]

CATALOGUE = Path(__file__).parents[2] / "mugshots" / "core" / "default_catalogue.csv"
FEATURES = list(csv.DictReader(CATALOGUE.read_text(encoding="utf-8").splitlines()))
KEYS = [feature["key"] for feature in FEATURES]
ORDINARY = {
    **{feature["key"]: 1.0 if feature["low"] == "none" else 3.0 for feature in FEATURES},
    "skin_tone": 2.0,
    "hair_length": 2.5,
    "hair_shade": 5.0,
    "hair_curl": 1.0,
    "hair_recession": 1.0,
    "ear_coverage": 1.0,
    "face_symmetry": 1.0,
    "nose_straightness": 1.0,
}

CHEEK = np.s_[300:330, 160:190]
EYES = np.s_[252:274, 165:315]
BROWS = np.s_[212:246, 150:330]
FOREHEAD = np.s_[150:205, 190:290]
CROWN = np.s_[95:120, 200:280]
CHIN = np.s_[410:445, 210:270]
ABOVE_LIP = np.s_[345:360, 210:270]
BESIDE_NECK = np.s_[420:470, 110:140]


def portrait(*, female: bool = False, seed: int = 1, **changes: float) -> Pixels:
    return np.asarray(draw_portrait(ORDINARY | changes, female=female, seed=seed), np.float32)


def skin(pixels: Pixels) -> NDArray[np.bool_]:
    """The wall is bluish and the hair is black, so above the collar only skin is warm."""
    return pixels[..., 0] > pixels[..., 2] + 25


def test_a_portrait_is_480_by_600_in_colour() -> None:
    image = draw_portrait(ORDINARY, female=True, seed=0)
    assert (image.size, image.mode) == ((480, 600), "RGB")


def test_the_same_person_is_drawn_the_same_whoever_was_drawn_between() -> None:
    first = portrait(beard=4)
    portrait(seed=2, hair_length=5)
    assert np.array_equal(first, portrait(beard=4))


def test_seed_and_sex_change_the_picture() -> None:
    assert not np.array_equal(portrait(), portrait(seed=2))
    assert not np.array_equal(portrait(), portrait(female=True))


def test_most_of_the_catalogue_is_drawn() -> None:
    assert DRAWN_FEATURES.issubset(KEYS)
    assert len(DRAWN_FEATURES) >= 70


@pytest.mark.parametrize("key", sorted(DRAWN_FEATURES))
def test_each_drawn_feature_shows_even_on_the_darkest_skin(key: str) -> None:
    low, high = (portrait(female=False, seed=1, **{"skin_tone": 5, key: end}) for end in (1, 5))
    assert (np.abs(high - low).max(axis=2) > 10).sum() > 60


@pytest.mark.parametrize(
    ("key", "region", "darkens"),
    [
        ("skin_tone", CHEEK, True),
        ("eye_shade", EYES, True),
        ("brow_shade", BROWS, True),
        ("brow_thickness", BROWS, True),
        ("fringe", FOREHEAD, True),
        ("hair_shade", CROWN, True),
        ("hair_greying", CROWN, False),
        ("crown_baldness", CROWN, False),
        ("hair_length", BESIDE_NECK, True),
        ("beard", CHIN, True),
        ("moustache", ABOVE_LIP, True),
    ],
)
def test_shade_follows_the_scale(key: str, region: tuple[slice, slice], darkens: bool) -> None:
    low, high = (portrait(female=False, seed=1, **{key: end})[region].mean() for end in (1, 5))
    assert (low - high if darkens else high - low) > 8


@pytest.mark.parametrize(
    ("key", "line"),
    [
        ("face_width", np.s_[345, :]),
        ("jaw_width", np.s_[385, :]),
        ("neck_thickness", np.s_[455, :]),
        ("ear_protrusion", np.s_[275, :]),
        ("forehead_height", np.s_[:220, 240]),
        ("hair_recession", np.s_[:220, 190]),
    ],
)
def test_size_grows_along_the_scale(key: str, line: tuple[slice | int, slice | int]) -> None:
    low, middle, high = (
        skin(portrait(female=False, seed=1, **{key: value}))[line].sum() for value in (1, 3, 5)
    )
    assert low < middle < high


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_any_mix_of_extremes_draws_a_face_against_the_wall(seed: int) -> None:
    ends = {0: [1.0], 1: [5.0]}.get(seed, [1.0, 5.0])
    face = dict(zip(KEYS, np.random.default_rng(seed).choice(ends, len(KEYS)), strict=True))
    pixels = portrait(female=seed % 3 == 0, seed=seed, **face)
    assert skin(pixels)[290:320, 225:255].mean() > 0.8
    assert pixels[:20, :20].min() > 150


def test_values_past_the_ends_of_a_scale_are_drawn_as_the_ends() -> None:
    assert np.array_equal(portrait(nose_width=9, beard=-2), portrait(nose_width=5, beard=1))
