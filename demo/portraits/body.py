"""Neck, shoulders and clothes."""

import numpy as np

from demo.portraits.canvas import Canvas, rgb
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import (
    SIDES,
    Array,
    Mask,
    bell,
    blob,
    curve,
    grain,
    mirrored,
    polygon,
    ramp,
    stroke,
)

_CLOTHS = [
    (52, 64, 88), (62, 64, 68), (94, 104, 84), (116, 62, 62), (132, 136, 142), (78, 106, 134),
    (222, 220, 212), (40, 42, 46), (150, 124, 90), (58, 96, 96), (100, 84, 112), (150, 170, 194),
]  # fmt: skip
_NEUTRAL = rgb(1, 1, 1)
_BELOW_FRAME = 400


def draw_neck(canvas: Canvas, person: Person, palette: Palette) -> None:
    half, collar_y = person.neck_x, person.collar_y
    edge = [
        (half + 2, 60),
        (half, person.chin_y - 40),
        (half + 2, collar_y - 30),
        (half + 20, collar_y + 2),
    ]
    neck = polygon(mirrored(np.concatenate([curve(edge), [(half + 20, collar_y + 85)]])), 0.5)
    x, y = neck.window.x, neck.window.y
    across = (x / (half + 4 + 30 * ramp(y, collar_y - 30, collar_y + 30))).clip(-1, 1)
    shadow_y = person.chin_y + 20 + 7 * person.lean("chin_projection") - (x - 10) ** 2 / 150
    light = 0.93 - 0.22 * across * across - 0.08 * across - 0.2 * ramp(y - shadow_y, 14, -18)

    sinew = 0.035 + 0.03 * person.lean("muscularity") - 0.02 * person.lean("build")
    sinew_x = 9 + (collar_y + 25 - y) * 0.42
    light -= sinew * bell(np.abs(x), sinew_x, 8) * ramp(y, collar_y + 35, collar_y + 5)
    for ring_y in (person.chin_y + 16, person.chin_y + 31):
        light -= 0.08 * person.amount("age") ** 3 * bell(y + x * x / 260, ring_y, 1.6)
    apple, apple_y = person.amount("adams_apple"), (person.chin_y + collar_y) / 2 + 8
    light += neck.window.spots(
        [
            (-1, apple_y - 3, 9, 8, 0.15 * apple),
            (2, apple_y + 9, 11, 6, -0.17 * apple),
            (0, collar_y + 26, 14, 9, -0.05),
        ]
    )
    canvas.paint(neck, palette.lit_skin(light))
    # Without this contact shadow the jaw melts into the neck, most of all on dark skin.
    jaw = person.outline[person.outline[:, 1] > 50]
    contact = polygon(np.add(jaw, (1, 7)), 4.5).within(neck)
    canvas.shade(contact, 0.24 + 0.14 * palette.depth, rgb(0.92, 1, 1))


def draw_double_chin(canvas: Canvas, person: Person, palette: Palette) -> None:
    if (weight := person.amount("double_chin")) < 0.15:
        return
    half, low_y = person.jaw_x - 3, person.chin_y + 27 * weight - 3
    edge = curve(
        [
            (half, person.mouth_y + 5),
            (half * 0.74, low_y - 25),
            (half * 0.38, low_y - 4),
            (0, low_y),
        ]
    )
    canvas.shade(
        stroke(mirrored(edge[8::5])[[0, 1, 2, 5, 6, 7]] + (0, 2), 7, 2.5), 0.2 * weight**1.5
    )
    fold = polygon(mirrored(edge), 1.2)
    x, y = fold.window.x, fold.window.y
    light = (
        0.62
        - 0.08 * palette.depth
        - x / 1400
        + 0.2 * bell(y + x * x / 110, (person.chin_y + low_y) / 2, 11)
    )
    canvas.paint(fold, palette.lit_skin(light), 2.2 * weight)


def draw_clothes(canvas: Canvas, person: Person) -> None:
    lean, rng = person.lean, person.chance("clothes")
    cloth = rgb(*_CLOTHS[rng.integers(len(_CLOTHS))])
    style = rng.choice(
        ["crew", "vee", "shirt", *(["scoop", "scoop"] if person.female else ["crew"])]
    )
    half, collar_y = person.neck_x + 5, person.collar_y
    top_y = collar_y - 22 - 5 * lean("muscularity")
    tip_x = person.by_sex(216, 204) + 36 * lean("shoulder_width") + 10 * lean("build")
    tip_y = collar_y + 40 - 9 * lean("muscularity")
    shoulder = [
        (half, top_y),
        ((half + tip_x) / 2 - 14, (top_y + tip_y) / 2 - 5 * lean("muscularity")),
        (tip_x - 22, tip_y),
        (tip_x + 10, tip_y + 50),
        (tip_x + 20, _BELOW_FRAME + 40),
    ]
    depth = {"crew": 24, "vee": 62, "scoop": 54, "shirt": 46}[style]
    pointed = style in ("vee", "shirt")
    turn = np.linspace(0, np.pi / 2, 16)
    drop = 1 - (turn / turn[-1]) ** 1.4 if pointed else np.cos(turn)
    neckline = np.column_stack([half * np.sin(turn), top_y + (collar_y + depth - top_y) * drop])
    whole_neckline = mirrored(neckline[::-1])

    canvas.shade(_band(whole_neckline, -4, 3), 0.25)
    garment = polygon(mirrored(np.concatenate([neckline, curve(shoulder, 40)])))
    x, y = garment.window.x, garment.window.y
    folds: list[tuple[float, ...]] = [
        (side * (tip_x - 42), tip_y + 100, 12, 50, -0.2) for side in SIDES
    ]
    folds.append((16, collar_y + 20, half + 20, 40, -0.12))
    ridge_y = np.interp(np.abs(x), *curve(shoulder)[:20].T).astype(np.float32)
    light = 0.9 - x / 1700 + 0.16 * bell(y - ridge_y, 10, 24) + garment.window.spots(folds)
    light += 0.012 * grain(garment.window, 1, rng) + 0.02 * grain(garment.window, 45, rng)
    canvas.paint(garment, cloth * light)
    if style == "shirt":
        _draw_collar(canvas, cloth, half, top_y, collar_y + depth)
    else:
        canvas.shade(_band(whole_neckline, 10, 0.6).within(garment), 0.16, _NEUTRAL)


def _band(neckline: Array, width: float, blur: float) -> Mask:
    beside = neckline * (1 + width / neckline[0, 0], 1) + (0, width)
    return polygon(np.concatenate([neckline, beside[::-1]]), blur)


def _draw_collar(canvas: Canvas, cloth: Array, half: float, top_y: float, button_y: float) -> None:
    canvas.shade(stroke([(2, button_y), (3, _BELOW_FRAME + 40)], 2.5, 0.7), 0.3, _NEUTRAL)
    for side in SIDES:
        inner = curve(
            [(half - 5, top_y - 10), (half * 0.66, (top_y + button_y) / 2), (0, button_y)]
        )
        outer = [
            (half * 0.36, button_y - 4),
            (half * 0.72, button_y + 16),
            (half + 19, top_y + 16),
            (half + 4, top_y - 7),
        ]
        flap = np.concatenate([inner, outer]) * (side, 1)
        canvas.shade(polygon(flap * (0.97, 1) + (0, 5), 2.5), 0.35, _NEUTRAL)
        canvas.paint(polygon(flap), cloth * (1.04 - 0.05 * side) + 6)
    canvas.paint(blob(-4, button_y + 24, 3, 3), cloth * 0.6 + 80)
