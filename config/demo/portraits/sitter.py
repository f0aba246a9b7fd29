"""The person being drawn: their coded look, and where it puts the landmarks of the face."""

import zlib
from collections.abc import Mapping

import numpy as np

from config.demo.portraits.shapes import Array, curve, mirrored, polygon


class Sitter:
    """Names ending in `_x` are distances from the midline; those in `_y` are below the eyes."""

    def __init__(self, face: Mapping[str, float], *, female: bool, seed: int) -> None:
        self._face = face
        self._seed = seed
        self.female = female
        lean = self.lean
        self.lopsided = self.amount("face_symmetry") ** 1.5 * self.side("lopsided")

        stretch = (1 + 0.085 * lean("face_length")) * self.by_sex(1, 0.955)
        breadth = (1 + 0.105 * lean("face_width")) * self.by_sex(1, 0.955)
        self.brow_y = self.by_sex(-26, -29) - 7.5 * lean("brow_height")
        self.hairline_y = (self.by_sex(-112, -111) - 21 * lean("forehead_height")) * stretch
        self.crown_y = (-160 - 12 * lean("forehead_height")) * stretch
        self.nose_y = (self.by_sex(69, 67) + 11 * lean("nose_length")) * stretch
        self.upper_lip = self.by_sex(9.5, 11) + 6 * lean("upper_lip")
        self.lower_lip = self.by_sex(14, 15.5) + 7 * lean("lower_lip")
        philtrum = (self.by_sex(22, 19) + 7.5 * lean("nose_to_lip")) * stretch
        self.mouth_y = self.nose_y + philtrum + 4 + 0.65 * self.upper_lip
        chin = (self.by_sex(60, 56) + 12 * lean("chin_length")) * stretch
        self.chin_y = self.mouth_y + chin + 0.4 * self.lower_lip + 3 * lean("chin_projection")

        self.eye_x = 46 * breadth**0.4 + 7 * lean("eye_spacing")
        self.nose_x = self.by_sex(28, 25) + 8 * lean("nose_width")
        self.mouth_x = self.by_sex(40, 38.5) + 9.5 * lean("mouth_width")
        self.temple_x = 107 * breadth + 4 * lean("forehead_width")
        self.forehead_x = 103 * breadth + 10 * lean("forehead_width")
        self.cheek_x = 107 * breadth + 4 * lean("cheekbones") + 3 * lean("face_fullness")
        self.jaw_x = (
            self.by_sex(89, 82) * breadth + 12 * lean("jaw_width") + 6 * lean("face_fullness")
        )
        self.neck_x = min(
            self.by_sex(72, 57) + 14 * lean("neck_thickness") + 5 * lean("build"), self.jaw_x + 4
        )
        self.collar_y = self.chin_y + 40 + 21 * lean("neck_length")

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
        jaw_y = self.mouth_y + 16 - 5 * roundness
        chin_x = self.by_sex(29, 22) + 15 * lean("chin_shape") + 3 * lean("face_fullness")
        hollow_x = (self.cheek_x + self.jaw_x) / 2 + 3 + 6 * lean("cheeks") + 2 * roundness
        jowl = 1 + 6 * roundness + 2 * lean("face_fullness")
        corners = [
            (self.forehead_x, -55),
            (self.temple_x - 2, -18),
            (self.cheek_x, 22),
            (hollow_x, (22 + jaw_y) / 2),
            (self.jaw_x, jaw_y),
            ((self.jaw_x + chin_x) / 2 + jowl * 0.7, (jaw_y + self.chin_y) / 2 + jowl * 0.7),
            (chin_x, self.chin_y - 2.5 + 1.5 * lean("chin_shape")),
            (0, self.chin_y),
        ]
        steps = np.linspace(0, len(corners) - 1, 57)
        edges = np.column_stack(
            [np.interp(steps, range(len(corners)), axis) for axis in zip(*corners, strict=True)]
        )
        smooth = curve(corners, 57)
        face = edges + (smooth - edges) * min(1.0, 0.45 + roundness)
        outline = mirrored(np.concatenate([dome, face]))
        outline[:, 0] += 9 * self.lopsided * (outline[:, 1].clip(0) / self.chin_y) ** 2
        return outline
