"""Eyebrows."""

import numpy as np

from demo.portraits.canvas import Canvas
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import SIDES, curve, polygon, profile
from demo.portraits.strands import short_hairs


def draw_brows(canvas: Canvas, person: Person, palette: Palette) -> None:
    lean, rng = person.lean, person.chance("brows")
    thickness = person.by_sex(9, 8.2) * 1.85 ** lean("brow_thickness")
    arch = 4.8 + 4.6 * lean("brow_arch")
    rise = -0.5 + 8.5 * lean("brow_tilt")
    inner = float(np.interp(lean("brow_gap"), (-1, 0, 1), (0, 16, 26)))
    outer = min(person.eye_x + 33 + 12 * lean("brow_length"), person.temple_x - 8)
    along = np.linspace(0, 1, 24)
    girth = thickness / 2 * profile(along, (0, 0.1, 0.6, 0.85, 1), (0.6, 1, 0.9, 0.55, 0.1))
    for side in SIDES:
        level = person.brow_y + 1.6 * person.eye_y(side) + 0.4 * arch - 0.15 * thickness + 2
        spine = curve(
            [
                (
                    side * (inner + (outer - inner) * part),
                    level - arch * lift - rise * (part - 0.45),
                )
                for part, lift in ((0, 0), (0.35, 0.75), (0.7, 0.95), (1, -0.25))
            ]
        )
        across = np.column_stack([0 * girth, girth])
        body = polygon(np.concatenate([spine - across, (spine + across)[::-1]]), 1.3)
        head_fade = profile(side * body.window.x, (inner - 3, inner + 14), (0.45, 1))
        canvas.paint(body * head_fade, palette.brows, 0.72)

        count = int(16 * thickness)
        place, offset = rng.uniform(0, 0.93, count), rng.uniform(-1, 1, count)
        x, y, half = (np.interp(place, along, values) for values in (*spine.T, girth))
        slope = np.interp(place, along, np.gradient(spine[:, 1]) * 23 / (outer - inner))
        angle = np.arctan(slope) - 1.1 * np.exp(-place * 6) - 0.25 * offset - 0.1
        angle += rng.normal(0, 0.14, count)
        hairs = short_hairs(
            np.column_stack([x - side * 2, y + offset * half + 1]),
            np.column_stack([side * np.cos(angle), np.sin(angle)]) * (4.5 + 0.25 * thickness),
        )
        canvas.paint(hairs, palette.brows * 0.85, 0.8)
