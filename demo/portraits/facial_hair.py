"""Beard, moustache and sideburns, from stubble to full growth."""

import numpy as np

from demo.portraits.canvas import Canvas, mix, rgb
from demo.portraits.palette import GREY_HAIR, Palette
from demo.portraits.person import Person
from demo.portraits.shapes import SIDES, Array, Mask, Window, curve, grain, mirrored, polygon, ramp
from demo.portraits.strands import short_hairs


def draw_beard(canvas: Canvas, person: Person, palette: Palette) -> None:
    if sideburns := person.amount("sideburns"):
        end_y = 8 + 80 * sideburns
        for side in SIDES:
            heights = np.linspace(-30, end_y, 6)
            edge = np.array([person.half_width(y) for y in heights])
            breadth = np.linspace(11, 9 + 15 * sideburns, 6)
            x = side * np.concatenate([edge - 0.5, (edge - breadth)[::-1]])
            patch = polygon(np.column_stack([x, np.concatenate([heights, heights[::-1]])]), 2)
            patch *= ramp(patch.window.y, -34, -8) * ramp(patch.window.y, end_y + 8, end_y - 16)
            growth = 0.25 + 0.35 * sideburns + 0.2 * min(1.0, 3 * person.amount("hair_length"))
            _grow(canvas, person, palette, patch, growth, splay=0, longest=7)
    if beard := person.amount("beard"):
        _grow(canvas, person, palette, _beard_patch(person, beard), beard, splay=-0.003)


def draw_moustache(canvas: Canvas, person: Person, palette: Palette) -> None:
    if not (growth := person.amount("moustache")):
        return
    half, lip_y = person.mouth_x, person.mouth_y - person.upper_lip
    top_y = person.nose_y + 3 + 0.2 * (1 - growth) * (lip_y - person.nose_y)
    corner_y = person.mouth_y - 4 * person.lean("mouth_corners")
    upper = [
        (0, top_y + 1),
        (half * 0.45, top_y - 1),
        (half + 1, lip_y - 2 - 5 * growth),
        (half + 8 + 3 * growth, corner_y + 3 + 6 * growth),
    ]
    lower = [
        (half + 1, corner_y),
        (half * 0.55, lip_y + 1 + 2 * growth),
        (0, lip_y - 1 + 2 * growth),
    ]
    patch = polygon(mirrored(np.concatenate([curve(upper), curve(lower)])), 1.6)
    _grow(canvas, person, palette, patch, growth, splay=0.02, longest=7)


def _beard_patch(person: Person, growth: float) -> Mask:
    bulk = max(0.0, growth - 0.5) * 2
    jaw = person.outline[person.outline[:, 1] > 14]
    drop = ramp(jaw[:, 1], 30, person.chin_y)
    jaw = jaw + np.column_stack(
        [
            np.sign(jaw[:, 0]) * (1 + 6 * bulk * drop**0.3 * np.abs(jaw[:, 0]) / 90),
            (1 + 26 * bulk**1.4) * drop**2,
        ]
    )
    cheek_line = curve(
        [
            (person.mouth_x + 3, person.mouth_y - 6),
            (person.mouth_x + 20, person.mouth_y - 14 - 10 * growth),
            (person.cheek_x - 24, 66 - 14 * growth),
            (person.cheek_x - 9, 14),
        ]
    )
    shape = polygon(np.concatenate([jaw, (cheek_line * (-1, 1))[::-1], cheek_line]), 2)
    window = shape.window
    cheek_y = np.interp(np.abs(window.x), *cheek_line.T).astype(np.float32)
    return shape * (
        _clear_of_lips(person, window) * (0.12 + 0.88 * ramp(window.y - cheek_y, -6, 24))
    )


def _clear_of_lips(person: Person, window: Window) -> Array:
    bare_y = person.mouth_y + person.lower_lip
    bare: list[tuple[float, ...]] = [(side * 20, bare_y + 5, 14, 9, 0.7) for side in SIDES]
    bare.append((0, person.mouth_y, person.mouth_x * 0.8, person.lower_lip * 0.8, 2))
    return 1 - window.spots(bare).clip(0, 1)


def _grow(
    canvas: Canvas,
    person: Person,
    palette: Palette,
    patch: Mask,
    growth: float,
    *,
    splay: float,
    longest: float = 11,
) -> None:
    """Fill a patch with hair. `splay` turns the hairs outwards, in radians a pixel."""
    window, rng = patch.window, person.chance("facial hair")
    natural = mix(palette.hair, rgb(52, 48, 50), 0.45 * (1 - growth)) * (0.88 - 0.2 * palette.depth)
    colour = mix(natural, GREY_HAIR * 0.85, palette.greying * 0.85)
    colour = colour * (
        0.92 - window.x / 700 - 0.22 * ramp(window.y, person.chin_y - 25, person.chin_y + 25)
    )
    stubble = (1 + (0.36 - 0.26 * growth) * grain(window, 1, rng)) * min(0.92, 1.1 * growth**1.1)
    canvas.paint(Mask(window, (patch.cover * stubble).clip(0, 1)), colour * 0.85)
    if growth < 0.35:
        return
    rows, columns = window.shape
    count = int(rows * columns * 0.075) + 20
    length = 2 + longest * (growth - 0.3)
    pale = mix(colour * 1.3 + 14, GREY_HAIR * 1.05, min(1.0, 1.6 * palette.greying))
    for shade, opacity in ((colour * 0.55, 0.9), (pale, 0.5)):
        row, column = rng.integers(rows, size=count), rng.integers(columns, size=count)
        kept = rng.random(count) < patch.cover[row, column] ** 1.5
        if kept.any():
            x, y = column[kept] + window.left, row[kept] + window.top - length * 0.35
            angle = x * splay + rng.normal(0, 0.2 + 0.5 * person.amount("hair_curl") ** 2, len(x))
            reach = length * np.column_stack([np.sin(angle), np.cos(angle)])
            hairs = short_hairs(np.column_stack([x, y]), reach)
            canvas.paint(
                Mask(window, hairs.seen_in(window)), shade, opacity * min(1.0, 1.4 * growth)
            )
