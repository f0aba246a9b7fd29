"""Lips, and the shadows that seat them in the face."""

import numpy as np

from demo.portraits.canvas import Canvas
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import SIDES, Mask, Window, bell, blob, grain, ramp, stroke


def draw_mouth(canvas: Canvas, person: Person, palette: Palette) -> None:
    lean, half, level = person.lean, person.mouth_x, person.mouth_y
    centre = 3 * person.lopsided
    window = Window(-half - 14, level - 28, half + 14, level + 42)
    y = window.y
    across = (window.x - centre) / half
    out = np.abs(across).clip(0, 1)
    lift, slant = 2.2 + 4.6 * lean("mouth_corners"), 4 * person.lopsided
    bow = (lean("lip_bow") + 1) / 2

    base = level - lift * (out**2.4 - 0.25) + slant * across
    seam = base + (0.5 + 1.3 * bow) * (bell(across, 0, 0.18) - 0.6 * bell(out, 0.36, 0.2))
    top = base - person.upper_lip * (1 - out**2.1) * (1 + 0.14 * bow)
    top += bow * (2 + 0.3 * person.upper_lip) * bell(across, 0, 0.14)
    bottom = base + person.lower_lip * (1 - out**2.3) ** 1.1
    inside = ramp(out, 1.0, 0.9)

    for side in SIDES:
        groove = [
            (centre + side * 4.5, person.nose_y + 3),
            (centre + side * 7, level - person.upper_lip),
        ]
        canvas.paint(stroke(groove, 3.5, 1.6), palette.gleam, 0.1 + 0.12 * bow)
    dip_y = (person.nose_y + level - person.upper_lip) / 2 + 3
    canvas.shade(blob(centre, dip_y, 4, 7), 0.04 + 0.08 * bow)
    under_lip = bell(y, bottom + 2.5, 4.5) * bell(across, 0.05, 0.55)
    canvas.shade(Mask(window, under_lip), 0.2 + 0.11 * lean("mouth_protrusion"))
    canvas.paint(Mask(window, bell(y, top - 1.4, 1.3) * ramp(out, 0.9, 0.3)), palette.gleam, 0.22)

    upper = ramp(y - top, -1.1, 1.1) * ramp(y - seam, 0.6, -0.4) * inside
    upper_light = 0.9 - 0.08 * palette.depth - 0.2 * ramp(y - seam, -person.upper_lip, 0)
    canvas.paint(Mask(window, upper), palette.lips * upper_light, 0.92)
    lower = ramp(y - seam, -0.6, 0.4) * ramp(y - bottom, 1.6, -1.8) * inside
    swell = bell(y, base + person.lower_lip * 0.42, person.lower_lip * 0.42)
    furrows = grain(window, 2, person.chance("lips"))[:1]
    lower_light = 0.82 + (0.25 + 0.02 * furrows) * swell * bell(across, -0.1, 0.9)
    canvas.paint(Mask(window, lower), palette.lips * lower_light, 0.92)
    gloss = swell**4 * bell(across, -0.14, 0.33) * (1 + 0.22 * furrows)
    canvas.paint(Mask(window, gloss * lower), palette.gleam, 0.36)

    parting = bell(y, seam, 1.15) * ramp(np.abs(across), 1.1, 0.98)
    canvas.shade(Mask(window, parting), 0.62)
    for side in SIDES:
        corner_y = level - 0.75 * lift + slant * side
        canvas.shade(blob(centre + side * (half + 0.5), corner_y, 4, 4), 0.2)
