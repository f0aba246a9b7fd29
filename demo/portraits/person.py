"""The person being drawn: their coded look, and where it puts the landmarks of the face."""

import zlib
from collections.abc import Mapping

import numpy as np

from demo.portraits.shapes import Array, curve, mirrored, polygon


class Person:
    """Names ending in `_x` are distances from the midline; those in `_y` are below the eyes."""

    def __init__(self, face: Mapping[str, float], *, female: bool, seed: int) -> None:
        self._face = face
        self._seed = seed
        self.female = female
        lean = self.lean
        self.lopsided = self.amount("face_symmetry") ** 1.5 * self.side("lopsided")

        stretch = (1 + 0.055 * lean("face_length")) * self.by_sex(0.995, 0.99)
        breadth = (1 + 0.085 * lean("face_width")) * self.by_sex(0.98, 0.965)
        self.brow_y = self.by_sex(-26, -26.5) - 6.5 * lean("brow_height")
        self.hairline_y = (self.by_sex(-112, -111) - 17 * lean("forehead_height")) * stretch
        self.crown_y = (-159 - 8 * lean("forehead_height")) * stretch
        self.nose_y = (self.by_sex(68, 67) + 9 * lean("nose_length")) * stretch
        self.upper_lip = self.by_sex(10, 11) + 5.5 * lean("upper_lip")
        self.lower_lip = self.by_sex(14, 15) + 6 * lean("lower_lip")
        philtrum = (self.by_sex(20, 18) + 6 * lean("nose_to_lip")) * stretch
        self.mouth_y = self.nose_y + philtrum + 4 + 0.65 * self.upper_lip
        chin = (self.by_sex(58, 56) + 9 * lean("chin_length")) * stretch
        self.chin_y = self.mouth_y + chin + 0.4 * self.lower_lip + 2 * lean("chin_projection")

        self.eye_x = 46 * breadth**0.4 + 7 * lean("eye_spacing")
        self.nose_x = self.by_sex(28.5, 26.5) + 7.5 * lean("nose_width")
        self.mouth_x = self.by_sex(41, 39.5) + 8.5 * lean("mouth_width")
        self.temple_x = 107 * breadth + 4 * lean("forehead_width")
        self.forehead_x = 104 * breadth + 8 * lean("forehead_width")
        self.cheek_x = 105.5 * breadth + 3 * lean("cheekbones") + 3 * lean("face_fullness")
        self.jaw_x = (
            self.by_sex(86, 83) * breadth + 10 * lean("jaw_width") + 4 * lean("face_fullness")
        )
        self.neck_x = min(
            self.by_sex(73, 63) + 12 * lean("neck_thickness") + 4 * lean("build"), self.jaw_x + 4
        )
        self.collar_y = self.chin_y + 32 + 17 * lean("neck_length")

        self.outline = self._outline()
        self.head = polygon(self.outline, 0.5)

    def lean(self, key: str) -> float:
        """A feature from -1 to 1, for scales whose middle is ordinary."""
        return (min(max(float(self._face[key]), 1), 5) - 3) / 2

    def amount(self, key: str) -> float:
        """A feature from 0 to 1, for scales that start at none. What rounds to 1 hardly shows."""
        return max(0.0, (self.lean(key) + 0.85) / 1.85)

    def by_sex(self, male: float, female: float) -> float:
        return female if self.female else male

    def chance(self, topic: str) -> np.random.Generator:
        """A stream for each topic, so that changing one feature reshuffles no other."""
        return np.random.default_rng([self._seed, zlib.crc32(topic.encode())])

    def side(self, topic: str) -> int:
        return 1 if self.chance(topic).random() < 0.5 else -1

    def half_width(self, y: float) -> float:
        right = self.outline[: len(self.outline) // 2]
        return float(np.interp(y, right[:, 1], right[:, 0]))

    def eye_y(self, side: int) -> float:
        return 4 * side * self.lopsided

    def _outline(self) -> Array:
        lean = self.lean
        arc = np.linspace(0, np.pi / 2, 16)
        dome = np.column_stack(
            [self.forehead_x * np.sin(arc) ** 0.92, -58 + (self.crown_y + 58) * np.cos(arc) ** 0.92]
        )
        roundness = (lean("face_outline") + 1) / 2
        jaw_y = self.mouth_y + self.by_sex(14, 8) - 7 * roundness
        chin_x = self.by_sex(29, 25) + 13 * lean("chin_shape") + 3 * lean("face_fullness")
        hollow_x = (self.cheek_x + self.jaw_x) / 2 + 3 + 6 * lean("cheeks") + 2 * roundness
        jowl = -1 + 9 * roundness + 2 * lean("face_fullness")
        corners = [
            (self.forehead_x, -55),
            (self.temple_x - 2, -18),
            (self.cheek_x, 22),
            (hollow_x, (22 + jaw_y) / 2),
            (self.jaw_x - 2.5 * lean("face_outline"), jaw_y),
            ((self.jaw_x + chin_x) / 2 + jowl * 0.7, (jaw_y + self.chin_y) / 2 + jowl * 0.7),
            (chin_x, self.chin_y - 2.5 + 1.5 * lean("chin_shape")),
            (0, self.chin_y),
        ]
        steps = np.linspace(0, len(corners) - 1, 57)
        edges = np.column_stack(
            [np.interp(steps, range(len(corners)), axis) for axis in zip(*corners, strict=True)]
        )
        smooth = curve(corners, 57)
        face = edges + (smooth - edges) * min(1.0, 0.25 + 1.3 * roundness)
        outline = mirrored(np.concatenate([dome, face]))
        outline[:, 0] += 7 * self.lopsided * (outline[:, 1].clip(0) / self.chin_y) ** 2
        return outline
