"""The shape of a head of hair, and the paths that its locks follow."""

import numpy as np

from demo.portraits.person import Person
from demo.portraits.shapes import ORIGIN_Y, SIDES, Array, curve, ramp

_SAMPLES = 65


class Haircut:
    """Each half of the hair is a patch between the hairline and the silhouette.

    `out` runs from 0 on the hairline to 1 on the silhouette. `down` runs from 0 at the parting,
    through 1 at the top of the ear, to 2 at the ends of hanging hair.
    """

    def __init__(self, person: Person) -> None:
        lean, amount, rng = person.lean, person.amount, person.chance("haircut")
        self.person = person
        self.length = lean("hair_length") * 2 + 3
        self.curl = amount("hair_curl")
        self.mess = (lean("hair_tidiness") + 1) / 2
        self.bald = amount("crown_baldness")
        self.coiled = self.curl > 0.7
        self.parted = rng.random() < (self.length - person.by_sex(2.3, 1.8)) / 0.8
        self.sweep = person.side("parting")
        offset = rng.choice([4, 26, 38] if self.length > 3.7 else [30, 44])
        self.parting_x = float(-self.sweep * offset) if self.parted and not self.coiled else 0.0

        bulk = 2.2 ** lean("hair_volume") * (1 + 0.22 * lean("hair_density"))
        bulk *= 1 + 0.45 * self.curl**2
        self.side_depth = min(56, self._by_length(0.5, 5, 14, 18, 19) * bulk)
        self.side_depth *= 1 - 0.5 * self.bald
        self.top_depth = min(58, self._by_length(0.5, 9, 20, 18, 16) * bulk)
        self.top_depth = min(self.top_depth, person.crown_y + ORIGIN_Y - 14)
        self.top_depth *= max(0.0, 1 - 1.7 * self.bald) ** 1.5
        self.end_y = self._by_length(-5, 0, person.by_sex(45, 90), 170, 300) * (
            1 - 0.3 * self.curl**2
        )
        self.hangs = self.end_y > 75
        if not self.hangs:
            self.end_y = 0.0
        covered = amount("ear_coverage") * min(1.0, self.length - 1)
        self.covers_ears = covered > (0.55 if self.hangs else 0.72)
        self.front_end_y = -10 + 80 * covered**1.3
        if self.covers_ears:
            self.front_end_y = max(self.front_end_y, self.end_y, 68)
        self.side_depth += covered * max(0.0, 22 - self.side_depth)

        recession = amount("hair_recession")
        self.front_y = max(person.hairline_y - 30 * recession**1.5, person.crown_y + 12)
        self._inner = {side: self._hairline(side, recession) for side in SIDES}
        self._outer = {side: self._silhouette(side) for side in SIDES}

    def _by_length(self, *levels: float) -> float:
        return float(np.interp(self.length, range(1, 6), levels))

    def _hairline(self, side: int, recession: float) -> Array:
        person = self.person
        peak = (person.lean("hairline") + 1) / 2
        corner_x = person.forehead_x * person.by_sex(0.73, 0.66)
        corner_y = person.hairline_y + person.by_sex(8, 15) - 6 * peak - 36 * recession
        corner_y = max(corner_y, person.crown_y + 24)
        corner_x = min(corner_x, person.half_width(corner_y) - 9)
        temple_x = person.forehead_x - 14 + 7 * recession
        points = [
            (self.parting_x, self.front_y),
            (
                (self.parting_x + side * corner_x) / 2,
                0.7 * self.front_y + 0.3 * corner_y - 2 - 5 * recession,
            ),
            (side * corner_x, corner_y),
            (side * temple_x, (corner_y - 30) / 2 - 3),
            (side * (person.temple_x - 12), -36),
            (side * (person.temple_x - 7), -8),
        ]
        line = curve(points, _SAMPLES)
        line[:, 1] += 17 * peak**2 * np.exp(-np.abs(line[:, 0]) / 17)
        end_y = max(self.end_y, self.front_end_y, 0)
        fall = np.linspace(-8, end_y, _SAMPLES)[1:]
        inwards = ramp(fall, 60, 220) * (person.cheek_x - person.neck_x - 14)
        x = person.temple_x - 7 + (person.cheek_x - person.temple_x) * ramp(fall, -8, 25) - inwards
        return np.concatenate([line, np.column_stack([side * x, fall])])

    def _silhouette(self, side: int) -> Array:
        person = self.person
        across = max(person.forehead_x, person.temple_x - 2) + self.side_depth
        start = np.arcsin(self.parting_x * 0.9 / across) * side
        arc = np.linspace(start, np.pi / 2, 49)
        rise = -58 - person.crown_y + self.top_depth + 1
        # Hair thins towards a bald crown instead of standing beside it like a wall.
        shorn = self.side_depth * self.bald * ramp(arc, np.pi / 2, np.pi / 2 - 0.55)
        x = (across - shorn) * np.sign(arc) * np.abs(np.sin(arc)) ** 0.95
        y = -58 - rise * np.abs(np.cos(arc)) ** 0.92
        if self.parted and not self.coiled:
            y += 0.2 * self.top_depth * np.exp(-(arc - start) * 9)
        end_y = max(self.end_y, self.front_end_y, 0)
        fall = np.concatenate([np.linspace(-58, -8, 17)[1:], np.linspace(-8, end_y, _SAMPLES)[1:]])
        if self.hangs or self.covers_ears:
            flare = self.side_depth * 0.4 * ramp(fall, -58, 90)
            flare -= (14 + 0.8 * self.side_depth) * ramp(fall, end_y * 0.25, end_y * 1.25)
        else:
            flare = (person.temple_x + 3 + 0.22 * max(0.0, end_y) - across) * ramp(
                fall, -62, end_y + 18
            )
        return np.column_stack(
            [side * np.concatenate([x, across + flare]), np.concatenate([y, fall])]
        )

    def locate(self, side: int, out: Array, down: Array) -> tuple[Array, Array]:
        place = (down * (_SAMPLES - 1)).clip(0, 2 * _SAMPLES - 2.001)
        index = place.astype(np.intp)
        part = place - index
        found = []
        for axis in (0, 1):
            inner, outer = (
                edge[index] + np.diff(edge)[index] * part
                for edge in (self._inner[side][:, axis], self._outer[side][:, axis])
            )
            found.append(inner + (outer - inner) * out)
        return found[0], found[1]

    def down_at(self, y: float) -> float:
        """The value of `down` at a height below the top of the ear."""
        return 1 + min(1.0, max(0.0, y + 8) / (max(self.end_y, self.front_end_y, 0) + 8))

    def outline(self, end_y: float, *, behind: bool) -> Array:
        """The solid mass of hair as far down as `end_y`, just inside the strands."""
        down = np.linspace(0, self.down_at(end_y), 70)
        narrowing = 0.3 * ramp(down, down[-1] - 0.2, down[-1]) * (end_y > 30)
        rim = 1 - (0.03 + 0.07 * self.mess) * min(1.0, max(0.0, self.length - 1.4))
        left, right = (np.column_stack(self.locate(side, rim - narrowing, down)) for side in SIDES)
        if behind:
            return np.concatenate([left[::-1], right])
        inner_left, inner_right = (
            np.column_stack(self.locate(side, narrowing, down)) for side in SIDES
        )
        return np.concatenate([left[::-1], right, inner_right[::-1], inner_left])

    def growth(self, x: Array, y: Array) -> Array:
        """The share of hair that baldness leaves at a place."""
        person = self.person
        edge_x = person.forehead_x * (0.35 + 0.62 * self.bald)
        edge_y = person.hairline_y + 15 + 45 * self.bald
        patch = ramp(np.abs(x), edge_x + 6, edge_x - 18) * ramp(y, edge_y + 16, edge_y - 12)
        patch = np.maximum(patch, ramp(y, edge_y - 14, edge_y - 50) * min(1.0, self.bald * 1.3))
        return 1 - patch * min(1.0, 1.35 * self.bald) ** 1.3
