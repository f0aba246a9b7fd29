"""Eyes, with their lids, lashes, bags and wrinkles."""

import numpy as np

from demo.portraits.canvas import Canvas, mix, rgb
from demo.portraits.palette import Palette
from demo.portraits.person import Person
from demo.portraits.shapes import SIDES, Array, Mask, Window, bell, blob, oval, ramp, stroke

_LASH = rgb(26, 19, 18)


class _Eye:
    """`along` runs from 0 at the inner corner to 1 at the outer."""

    def __init__(self, person: Person, side: int) -> None:
        lean = person.lean
        self.side = side
        self.x, self.y = side * person.eye_x, person.eye_y(side)
        self.scale = person.by_sex(1, 1.02) + 0.15 * lean("eye_size")
        self.length = 44 * self.scale
        self.opening = self.scale * (
            person.by_sex(14.6, 15.2) + 4.2 * lean("eye_opening") + lean("eye_depth")
        )
        self.tilt = self.scale * (person.by_sex(2.2, 3.4) + 6.5 * lean("eye_tilt"))
        self.window = Window(self.x - 40, self.y - 32, self.x + 40, self.y + 26)
        self.along = (self.window.x - self.x) * side / self.length + 0.5

    def _axis(self, along: Array) -> Array:
        return self.y + 1.5 - self.tilt * (along - 0.5)

    def upper(self, along: Array) -> Array:
        part = along.clip(0, 1) ** 0.9
        return self._axis(along) - 0.62 * self.opening * (4 * part * (1 - part)) ** 0.85

    def lower(self, along: Array) -> Array:
        part = along.clip(0, 1) ** 1.25
        return self._axis(along) + 0.36 * self.opening * (4 * part * (1 - part)) ** 0.9

    def at(self, along: float, below: float) -> tuple[float, float]:
        x = self.x + self.side * (along - 0.5) * self.length
        return x, self.y + 1.5 - self.tilt * (along - 0.5) + below


def draw_eyes(canvas: Canvas, person: Person, palette: Palette) -> None:
    for side in SIDES:
        eye = _Eye(person, side)
        _draw_wear(canvas, person, palette, eye)
        _draw_ball(canvas, palette, eye)
        _draw_lids(canvas, person, palette, eye)
        _draw_lashes(canvas, person, eye)


def _draw_wear(canvas: Canvas, person: Person, palette: Palette, eye: _Eye) -> None:
    rim = 0.36 * eye.opening
    circles, bags = person.amount("dark_circles"), person.amount("eye_bags")
    hollow = [eye.at(-0.1, -2), eye.at(0.2, rim + 6), eye.at(0.6, rim + 8), eye.at(1.05, 6)]
    canvas.shade(stroke(hollow, 14, 3.5), 0.02 + 0.33 * circles, rgb(0.94, 1.04, 0.92))
    if bags:
        sag = rim + 9 + 7 * bags
        pouch = [eye.at(0.02, 7), eye.at(0.3, sag - 2), eye.at(0.68, sag), eye.at(1.08, 10)]
        canvas.shade(stroke(pouch, 2 + 2 * bags, 1.5), 0.36 * bags**0.8)
        canvas.paint(blob(*eye.at(0.55, sag - 7), 14, 3), palette.gleam, 0.3 * bags)
    if wrinkles := person.amount("eye_wrinkles"):
        for fan in (-1, 0, 1, 2):
            reach = 1.25 + 0.22 * wrinkles - 0.05 * abs(fan)
            line = [
                eye.at(1.06 - 0.04 * abs(fan), 3.5 * fan),
                eye.at(1.2, 5 * fan + 0.5),
                eye.at(reach + 0.05, 9 * fan + 2),
            ]
            canvas.shade(
                stroke(line, 1.3, 0.6).within(person.head),
                (0.34 + 0.14 * palette.depth) * wrinkles**0.8,
            )
        under = [eye.at(0.2, rim + 3), eye.at(0.6, rim + 6), eye.at(1.0, rim + 3)]
        canvas.shade(stroke(under, 1.1, 0.6), 0.22 * wrinkles)


def _draw_ball(canvas: Canvas, palette: Palette, eye: _Eye) -> None:
    window, y = eye.window, eye.window.y
    upper, lower = eye.upper(eye.along), eye.lower(eye.along)
    opening = (
        (y - upper + 0.5).clip(0, 1) * (lower - y + 0.5).clip(0, 1) * (lower - upper).clip(0, 1)
    )
    white = mix(rgb(238, 233, 228), palette.skin, 0.16 + 0.1 * palette.depth)
    ball = white * (0.7 + 0.3 * bell(eye.along, 0.5, 0.4))
    ball = mix(ball, palette.lips, ramp(eye.along, 0.14, 0.04))

    radius = 10 * eye.scale**0.9
    centre_x, centre_y = eye.x - eye.side * 0.5, eye.y - 1.0
    dx, dy = window.x - centre_x, y - centre_y
    distance = np.sqrt(dx * dx + dy * dy)
    fibres = 1 + 0.07 * np.sin(np.arctan2(dy, dx) * 13)
    # Light enters at the top left of the cornea and pools on the far side of the iris.
    glow = 0.92 + 0.035 * dy + 0.012 * dx
    iris = palette.iris * (glow * fibres * (1 - 0.55 * ramp(distance, radius - 3, radius)))
    ball = mix(ball, iris, (radius - distance + 0.5).clip(0, 1))
    ball = mix(ball, rgb(12, 10, 11), (radius * 0.38 - distance + 0.5).clip(0, 1))
    ball = ball * (1 - 0.5 * ramp(y - upper, 6, -1))
    canvas.paint(Mask(window, opening), ball)
    catchlight = oval(centre_x - 3, centre_y - min(2.8, 0.15 * eye.opening), 1.8, 1.6)
    canvas.paint(catchlight, rgb(255, 255, 255), 0.92)


def _draw_lids(canvas: Canvas, person: Person, palette: Palette, eye: _Eye) -> None:
    window, y, along = eye.window, eye.window.y, eye.along
    lower = eye.lower(along)
    span = ramp(along, -0.04, 0.12) * ramp(along, 1.06, 0.92)
    canvas.paint(Mask(window, bell(y, lower + 0.6, 1.0) * span), palette.gleam, 0.25)
    canvas.shade(Mask(window, bell(y, lower + 2.2, 1.5) * span), 0.14)

    hood = person.lean("upper_lids")
    lid = 4.0 - 3.8 * hood + 1.2 * person.lean("eye_depth")
    crease = eye.upper(0.5 + (along - 0.5) * 0.84) - lid + 5 * max(hood, 0) * (along - 0.3)
    reach = ramp(along, -0.08, 0.2) * ramp(along, 1.18 + 0.12 * hood, 0.9)
    fold = bell(y, crease, 1.1) + 0.45 * bell(y, crease - 1, 3.4)
    canvas.shade(Mask(window, fold * reach), 0.27 + 0.1 * palette.depth)
    overhang = Mask(window, bell(y, crease - 4.5, 3) * ramp(along, 0.2, 0.7) * reach)
    canvas.paint(overhang, palette.skin, 0.8 * hood)


def _draw_lashes(canvas: Canvas, person: Person, eye: _Eye) -> None:
    window, y, along = eye.window, eye.window.y, eye.along
    bold = (person.lean("lashes") + 1) / 2
    weight = (person.by_sex(0.7, 0.95) + 1.0 * bold) * (0.55 + 0.6 * along.clip(0, 1))
    span = ramp(along, -0.03, 0.1) * ramp(along, 1.06 + 0.06 * bold, 0.97)
    line = (weight + 0.5 - np.abs(y - eye.upper(along) + weight * 0.5)).clip(0, 1)
    canvas.paint(Mask(window, line * span), _LASH, 0.66 + 0.34 * bold)
    lower_line = bell(y, eye.lower(along) + 1, 0.9) * span * ramp(along, -0.2, 0.8)
    canvas.paint(Mask(window, lower_line), _LASH, 0.12 + 0.45 * bold**2)

    length = 7 * bold**2 * person.by_sex(0.75, 1)
    if length > 1:
        rise = (eye.upper(along) - y).clip(0, 12)
        root = along * eye.length - rise * (along - 0.25) * (1 + 0.2 * rise)
        hairs = (0.5 + 0.5 * np.sin(root * 2.0)) * ramp(rise, length + 1.5, 0.5) * (rise > 0)
        rooted = ramp(root / eye.length, 0.15, 0.5) * ramp(root / eye.length, 1.02, 0.95)
        canvas.paint(Mask(window, hairs * rooted), _LASH)
