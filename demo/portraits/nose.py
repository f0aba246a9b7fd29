"""The nose: its relief, which is lit with the head, and the nostrils and creases drawn on top."""

import numpy as np

from demo.portraits.canvas import Canvas
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import SIDES, Mask, Window, bell, blob, oval, ramp, stroke


def _bend(person: Person) -> float:
    return 6.5 * person.amount("nose_straightness") ** 1.5 * person.side("nose")


def _tip_y(person: Person) -> float:
    return person.nose_y - 15 - 5 * person.lean("nose_tip_direction")


def _tip_radius(person: Person) -> float:
    return person.nose_x * (0.52 + 0.21 * person.lean("nose_tip_shape"))


def nose_relief(person: Person) -> Mask:
    """Height above the face, in pixels."""
    lean = person.lean
    window = Window(-70, -45, 70, person.nose_y + 16)
    tip_y, tip_radius, bend = _tip_y(person), _tip_radius(person), _bend(person)
    y = window.y
    descent = ramp(y, -25, tip_y + 8)
    x = window.x - bend * (bell(y, tip_y * 0.5, 17) - 0.45 * ramp(y, tip_y * 0.5, tip_y))

    root = 7 + 6 * lean("bridge_height")
    hump = bell(y, tip_y * 0.45, 15) * lean("nose_profile")
    crest = root * ramp(y, -42, -2) + (21 - root) * descent + 4 * hump
    crest *= ramp(y, person.nose_y + 4, tip_y - 2)
    root_width = 11.5 + 5.5 * lean("bridge_width")
    width = root_width + (tip_radius * 0.6 + person.nose_x * 0.36 - root_width) * descent + 2 * hump
    ridge = crest * np.exp(-np.minimum(np.abs(x / width) ** 2.3, 18))
    ridge += (
        (4 + 2 * lean("nose_tip_shape")) * bell(x, 0, tip_radius) * bell(y, tip_y, tip_radius * 0.8)
    )

    wing = 10.5 + 2 * lean("nostrils")
    spread = ((np.abs(x) - person.nose_x + wing) / wing) ** 2 + (
        (y - person.nose_y + 11) / (wing + 0.5)
    ) ** 2
    wings = 9 * np.exp(-np.minimum(spread**1.6, 18))
    return Mask(window, np.sqrt(ridge * ridge + wings * wings))


def draw_nostrils(canvas: Canvas, person: Person, palette: Palette) -> None:
    flare, upturn = person.lean("nostrils"), person.lean("nose_tip_direction")
    centre, base, half = -0.45 * _bend(person), person.nose_y, person.nose_x
    for side in SIDES:
        crease = [
            (centre + side * (half - 5), base - 23 - 2 * flare),
            (centre + side * (half + 0.5), base - 12),
            (centre + side * (half - 1.5), base - 3),
            (centre + side * (half - 10), base + 0.5),
        ]
        canvas.shade(stroke(crease, 2.2, 1.0), 0.26 + 0.1 * palette.depth + 0.06 * side)
        opening = oval(
            centre + side * half * 0.5,
            base - 4 - 1.3 * upturn,
            half * (0.235 + 0.085 * flare),
            2.9 + 1.0 * flare + 1.1 * upturn,
            slant=-side * (0.08 - 0.18 * upturn),
            edge=2.2,
        )
        canvas.shade(opening, 0.7)
    underside = [
        (centre - half * 0.42, base - 4),
        (centre, base + 1.5 - 3 * upturn),
        (centre + half * 0.42, base - 4),
    ]
    canvas.shade(stroke(underside, 2.6, 1.3), 0.22)
    radius = _tip_radius(person)
    for side in SIDES:
        x, y = centre + side * radius, _tip_y(person)
        bulb = [(x - side * 4, y - 13), (x, y - 3), (x - side * 2, y + 7)]
        canvas.shade(stroke(bulb, 3, 1.6), 0.13 * person.lean("nose_tip_shape"))
    glint = blob(centre - 2, _tip_y(person) - 3, radius * 0.42, radius * 0.32)
    canvas.paint(glint, palette.gleam, 0.45)
