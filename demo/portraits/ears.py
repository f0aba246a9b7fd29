"""Ears."""

import numpy as np

from demo.portraits.canvas import Canvas, rgb
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import SIDES, blob, curve, oval, polygon, ramp, stroke

# Drawn in a box 1 wide and 1 tall, starting at the side of the head.
_RIM = [(-0.3, 0.22), (0.2, 0.05), (0.65, 0.0), (0.98, 0.17), (0.95, 0.45), (0.68, 0.7)]
_FOLD = [(0.1, 0.27), (0.42, 0.12), (0.72, 0.17), (0.72, 0.42), (0.48, 0.68)]
_INNER_RIDGE = [(0.25, 0.26), (0.52, 0.3), (0.52, 0.5), (0.25, 0.7)]


def draw_ears(canvas: Canvas, person: Person, palette: Palette) -> None:
    lean = person.lean
    height = person.by_sex(73, 68) + 15 * lean("ear_size")
    breadth = height * (0.26 + 0.125 * lean("ear_protrusion"))
    hang = (lean("ear_lobes") + 1) / 2
    lobe = [
        (0.3 + 0.3 * hang, 0.86 + 0.12 * hang),
        (0.18 * hang, 0.97 + 0.08 * hang),
        (-0.4, 1.05 - 0.2 * hang),
    ]
    top = 24 - height * 0.5
    upper_x, lower_x = person.half_width(top + 15) - 1, person.half_width(top + height) - 1
    for side in SIDES:
        outline, fold, ridge, bowl = (
            np.array(
                [
                    (
                        side * (upper_x + (lower_x - upper_x) * down**2 + breadth * out + 2 * down),
                        top + height * down + person.eye_y(side),
                    )
                    for out, down in part
                ]
            )
            for part in (_RIM + lobe, _FOLD, _INNER_RIDGE, [(0.12, 0.52)])
        )
        ear = polygon(curve(outline, 48), 0.5)
        clear = ramp(side * ear.window.x, upper_x - 6, upper_x + breadth * 0.7)
        light = 0.7 - 0.05 * side + 0.19 * clear
        canvas.paint(ear, palette.lit_skin(light) * rgb(1, 0.95, 0.95))
        canvas.shade(stroke(fold, 1 + breadth * 0.12, 1.1).within(ear), 0.34)
        canvas.paint(stroke(ridge, breadth * 0.16, 1.1), palette.gleam, 0.2)
        canvas.shade(blob(bowl[0, 0], bowl[0, 1], breadth * 0.27, height * 0.14).within(ear), 0.45)
        if person.female and person.chance("earrings").random() < 0.75:
            x, y = outline[-2] + (side * 2, -7)
            canvas.paint(oval(x, y, 3.4, 3.4), rgb(178, 142, 72))
            canvas.paint(blob(x - 0.7, y - 0.8, 1.9, 1.9), rgb(255, 246, 214))
