"""The head as a lit height map: skull, cheeks, nose and chin take their form from one lamp."""

import numpy as np

from demo.portraits.canvas import Canvas, rgb
from demo.portraits.nose import nose_relief
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import SIDES, Array, Mask, grain, ramp

_LAMP = (-0.30, -0.44, 0.846)
_HALFWAY_TO_LAMP = (-0.16, -0.25, 0.955)


def draw_head(canvas: Canvas, person: Person, palette: Palette) -> None:
    window, rng = person.head.window, person.chance("skin")
    height = _skull(person) + window.spots(_bones_and_flesh(person))
    nose = nose_relief(person)
    height += nose.seen_in(window)
    height += grain(window, 2.6, rng) * (0.008 + 0.11 * person.amount("skin_texture") ** 2)

    down, across = np.gradient(height)
    flatness = 1 / np.sqrt(1 + across * across + down * down)
    facing = (_LAMP[2] - _LAMP[0] * across - _LAMP[1] * down) * flatness
    light = 0.47 + 0.48 * facing + 0.12 * flatness - window.spots(_hollows(person))
    # Light bouncing up from the chest picks the jaw out from the shadow beneath it.
    light += 0.2 * (1 - flatness) ** 2 * ramp(window.y, person.mouth_y - 10, person.chin_y - 20)
    light += grain(window, 7, rng) * (0.003 + 0.009 * person.amount("age") ** 2)
    # The same shadow is harder to see on darker skin, so the modelling is stronger there.
    colour = palette.lit_skin(light + (light - 0.84) * 0.45 * palette.depth**2)
    colour *= 1 - window.spots(_flush(person)) * rgb(0.03 - 0.1 * palette.depth, 0.26, 0.2)

    x, y, z = _HALFWAY_TO_LAMP
    mirror = ((z - x * across - y * down) * flatness).clip(0.7, 1)
    oil = (person.lean("skin_shine") + 1) / 2
    sheen = mirror**14 * (0.08 + 0.3 * palette.depth) + mirror**60 * (0.75 * oil**2)
    colour += (palette.gleam - colour) * sheen
    canvas.paint(Mask(window, person.head.cover), colour)


def _skull(person: Person) -> Array:
    """Inflate the outline: flat across the features, turning away at the rim."""
    window = person.head.window
    centre_y = 15
    x, y = person.outline[:, 0], person.outline[:, 1] - centre_y
    bearings = np.linspace(-np.pi, np.pi, 129)
    rim = np.interp(bearings, np.arctan2(x, y), np.hypot(x, y), period=2 * np.pi)
    # A few harmonics follow the outline without carrying its corners into the face as creases.
    harmonics = np.fft.rfft(rim[:-1])[:9]
    smooth_rim = (np.fft.irfft(harmonics, 16384) * 128 + 5).astype(np.float32)
    below = window.y - centre_y
    bearing = ((np.arctan2(window.x, below) + np.pi) * (16383 / (2 * np.pi))).astype(np.intp)
    reach = np.sqrt(window.x**2 + below**2) / smooth_rim[bearing]
    inside = 1 - reach * reach * (0.45 + 0.55 * reach * reach)
    return 74 * np.sqrt((inside + np.sqrt(inside * inside + 0.004)) / 2)


def _bones_and_flesh(person: Person) -> list[tuple[float, ...]]:
    lean, eye_x = person.lean, person.eye_x
    ridge = person.by_sex(4, 2) + 4 * lean("brow_ridge")
    fleshy, firm = lean("face_fullness"), person.by_sex(1, 0.7)
    spots: list[tuple[float, ...]] = [
        (0, -85, 70, 42, 5 - 6 * lean("forehead_slope")),
        (0, -28, 18, 14, ridge * 0.5),
        (0, person.mouth_y - 6, 42, 28, 9 + 7 * lean("mouth_protrusion")),
        (0, person.mouth_y + person.lower_lip + 9, 26, 8, -2.2 * firm),
        (
            7 * person.lopsided,
            person.chin_y - 24,
            31 + 8 * lean("chin_shape"),
            20,
            11 + 8 * lean("chin_projection"),
        ),
    ]
    for side in SIDES:
        eye_y = person.eye_y(side)
        spots += [
            (side * (eye_x - 4), -31, 34, 13, ridge),
            (side * (eye_x - 5), eye_y - 3, 29, 19, -8 * firm + 5 * lean("eye_depth")),
            (side * eye_x, eye_y, 19, 13, 5 + 2 * lean("eye_depth")),
            (side * (person.cheek_x - 34), 34, 27, 19, 5 + 6 * lean("cheekbones")),
            (side * (person.cheek_x - 36), 78, 23, 29, -1.5 + 7 * lean("cheeks") + 2 * fleshy),
            (side * 50, 54, 25, 24, person.by_sex(3.5, 5) + 2 * fleshy),
            (side * (person.temple_x - 14), -34, 16, 24, -2 + 2.5 * fleshy),
            (
                side * (person.jaw_x - 24),
                person.mouth_y + 20,
                20,
                22,
                5 * person.amount("age") ** 2,
            ),
        ]
    return spots


def _hollows(person: Person) -> list[tuple[float, ...]]:
    """Places that little light reaches, whichever way they face."""
    lean = person.lean
    sunken = 0.07 - 0.09 * lean("eye_depth")
    gaunt = max(0.0, 0.02 - 0.09 * lean("cheeks") + 0.04 * lean("cheekbones"))
    spots: list[tuple[float, ...]] = [(3, person.nose_y + 4, person.nose_x * 0.8, 7, 0.16)]
    for side in SIDES:
        spots += [
            (side * (person.eye_x - 2), person.eye_y(side) - 5, 29, 17, sunken),
            (side * (person.eye_x - 24), -5, 10, 14, 0.07 + 0.05 * lean("bridge_height")),
            (side * person.eye_x, -17, 30, 7, 0.04 + 0.07 * lean("brow_ridge")),
            (side * (person.cheek_x - 30), 74, 19, 22, gaunt),
        ]
    return spots


def _flush(person: Person) -> list[tuple[float, ...]]:
    flush = 0.12 + 0.58 * person.amount("skin_redness")
    cheeks = [(side * 62, 50, 34, 30, flush + person.by_sex(0, 0.1)) for side in SIDES]
    return [*cheeks, (0, person.nose_y - 16, 20, 22, flush * 0.8)]
