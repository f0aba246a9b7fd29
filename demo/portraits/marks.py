"""What lies on the skin: lines, freckles, spots, moles, scars and tattoos."""

import numpy as np

from demo.portraits.canvas import Canvas, mix, rgb
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import (
    SIDES,
    Mask,
    Points,
    Window,
    blob,
    curve,
    grain,
    oval,
    polygon,
    ramp,
    stroke,
)

_INK = rgb(1.0, 0.9, 0.78)


def _crease(canvas: Canvas, palette: Palette, line: Points, depth: float, width: float) -> None:
    """A fold is a shadow with a lit lower lip."""
    if depth > 0.02:
        canvas.paint(
            stroke(np.add(line, (0, width + 0.6)), width, 1.2), palette.gleam, 0.55 * depth
        )
        canvas.shade(stroke(line, width, 0.45 * width), depth * (1 + 0.4 * palette.depth))


def draw_lines(canvas: Canvas, person: Person, palette: Palette) -> None:
    amount, rng = person.amount, person.chance("lines")
    worry, smile, old = amount("forehead_lines"), amount("smile_lines"), amount("age") ** 2
    low_y = person.brow_y - 20
    for row, strength in enumerate((0.85, 1, 0.7)):
        level = low_y + (person.hairline_y - low_y) * (0.06 + 0.24 * row)
        reach = person.forehead_x * (0.66 - 0.05 * row)
        line = [
            (reach * part, level + sag + rng.normal(0, 0.8))
            for part, sag in ((-1, 3), (-0.5, -2), (0, 0.5), (0.5, -2), (1, 3))
        ]
        _crease(canvas, palette, line, 0.3 * worry**0.85 * strength, 1.9)

    half, mouth_y = person.mouth_x, person.mouth_y
    for side in SIDES:
        fold_x = max(half, person.nose_x + 8)
        fold = [
            (side * (person.nose_x - 1), person.nose_y - 17),
            (side * (person.nose_x + fold_x + 13) / 2, person.nose_y + 3),
            (side * (fold_x + 11), mouth_y - 6 + 18 * smile),
        ]
        canvas.shade(stroke(np.add(fold, (side * 2, -2)), 8, 3), 0.04 + 0.19 * smile)
        canvas.shade(stroke(fold, 2.2, 1), 0.28 * smile**1.1)
        jowl = [
            (side * (half + 2), mouth_y + 4),
            (side * (half + 8), mouth_y + 20),
            (side * (half + 8), mouth_y + 40),
        ]
        canvas.shade(stroke(jowl, 3.5, 1.8).within(person.head), 0.25 * old)
        frown = [
            (side * 7, person.brow_y - 17),
            (side * 5.5, person.brow_y - 4),
            (side * 7, person.brow_y + 8),
        ]
        canvas.shade(stroke(frown, 1.8, 0.9), 0.22 * old)
        dimple = [
            (side * (half + 16), mouth_y - 15),
            (side * (half + 19), mouth_y - 4),
            (side * (half + 16), mouth_y + 8),
        ]
        canvas.shade(stroke(dimple, 5, 1.7).within(person.head), 0.34 * amount("dimples"))

    chin_x, cleft = 7 * person.lopsided, amount("chin_cleft")
    canvas.shade(blob(chin_x, person.chin_y - 17, 3, 10), 0.3 * cleft)
    canvas.paint(blob(chin_x + 7, person.chin_y - 19, 4, 8), palette.gleam, 0.2 * cleft)


def _cheek_place(person: Person, rng: np.random.Generator) -> tuple[float, float]:
    y = rng.uniform(26, person.mouth_y + 15)
    inner = person.nose_x + 8 if y < person.nose_y + 8 else person.mouth_x + 8
    x = inner + rng.random() * max(0.0, person.half_width(y) - 18 - inner)
    return (x if rng.random() < 0.5 else -x), y


def draw_blemishes(canvas: Canvas, person: Person, palette: Palette) -> None:
    if freckles := person.amount("freckles"):
        window, rng = Window(-100, -90, 100, 100), person.chance("freckles")
        sunned = window.spots(
            [(-42, 40, 52, 40, 0.75), (42, 40, 52, 40, 0.75), (0, -62, 70, 30, 0.6)]
        )
        threshold = 2.5 - 2.6 * sunned * freckles**0.6
        dots = ramp(grain(window, 2.6, rng) - threshold, 0, 0.9) * ramp(sunned, 0.05, 0.3)
        canvas.shade(
            Mask(window, dots).within(person.head),
            0.16 + 0.12 * freckles + 0.1 * palette.depth,
            rgb(0.7, 1, 1.25),
        )

    rng = person.chance("acne")
    for index in range(int(38 * person.amount("acne") ** 1.4)):
        x, y = _cheek_place(person, rng)
        if index % 4 == 3:
            x, y = rng.uniform(-55, 55), person.brow_y - rng.uniform(18, 50)
        size = rng.uniform(1.8, 3.6)
        canvas.shade(
            blob(x, y, size, size), rng.uniform(0.2, 0.38), rgb(0.35 + 0.5 * palette.depth, 1, 0.95)
        )
        canvas.paint(blob(x - 0.6, y - 0.8, 1, 1), palette.gleam, 0.35)

    rng = person.chance("moles")
    for _ in range(round(7 * person.amount("moles") ** 1.2)):
        size = rng.uniform(1.8, 3.1)
        canvas.shade(oval(*_cheek_place(person, rng), size, size, edge=1.5), 0.62)


def draw_scars(canvas: Canvas, person: Person, palette: Palette) -> None:
    severity, rng, side = person.amount("scars"), person.chance("scars"), person.side("scar")
    if severity < 0.1:
        return
    tissue = mix(palette.gleam, palette.lips, 0.35)
    sites = [
        (side * (person.cheek_x - 36), 50.0, 27),
        (-side * (person.eye_x + 6), person.brow_y - 12, 17),
    ]
    for x, y, longest in sites[: 1 + (severity > 0.65)]:
        reach = longest * (0.35 + 0.65 * severity)
        slant = np.sign(x) * rng.uniform(0.2, 0.55) * reach
        line = [(x + slant, y - reach), (x + rng.uniform(-3, 3), y), (x - slant, y + reach)]
        canvas.shade(stroke(line, 4 + 3 * severity, 1.1), 0.2 + 0.16 * severity, rgb(0.55, 1, 0.9))
        canvas.paint(stroke(line, 1.2 + 1.4 * severity, 0.5), tissue, 0.8)


def _star(x: float, y: float, radius: float) -> Mask:
    turn = np.arange(10) * np.pi / 5
    reach = radius * np.tile([1, 0.42], 5)
    return polygon(np.column_stack([x + reach * np.sin(turn), y - reach * np.cos(turn)]), 0.5)


def draw_neck_tattoos(canvas: Canvas, person: Person) -> None:
    """Leafy sprigs: decoration that stands for no group."""
    extent, first, rng = person.amount("tattoos"), person.side("tattoo"), person.chance("tattoos")
    if extent < 0.1:
        return
    for side in (first, -first)[: 1 + (extent > 0.6)]:
        x, y, size = side * (person.neck_x - 20), person.chin_y + 10, 0.6 + 0.6 * extent
        stem = curve(
            [
                (x - side * 20 * size, y + 26 * size),
                (x - side * rng.uniform(0, 6), y + 6),
                (x + side * 5, y - 24 * size),
            ],
            7,
        )
        canvas.shade(stroke(stem, 2, 0.5), 0.62, _INK)
        for index, joint in enumerate(stem[1:]):
            leaf = np.array([(-1) ** index * 11 + side * 3, -8]) * size
            girth = leaf[::-1] * (0.22, -0.22)
            blade = curve(
                [joint, joint + leaf / 2 + girth, joint + leaf, joint + leaf / 2 - girth, joint]
            )
            canvas.shade(polygon(blade, 0.5), 0.62, _INK)


def draw_face_tattoos(canvas: Canvas, person: Person) -> None:
    side = person.side("tattoo")
    for index in range(int(4.9 * person.amount("tattoos")) - 1):
        x = side * (person.cheek_x - 27 - 3 * index)
        canvas.shade(_star(x, 22 + 16 * index, 8 - 1.3 * index), 0.66, _INK)
