"""The colours of a person's skin, lips, eyes and hair."""

from collections.abc import Sequence

import numpy as np

from demo.portraits.canvas import SKIN_SHADOW, mix, rgb
from demo.portraits.person import Person
from demo.portraits.shapes import Array

_Scale = Sequence[tuple[int, int, int]]

_SKIN: _Scale = [(244, 213, 192), (229, 186, 156), (199, 151, 116), (152, 106, 78), (106, 73, 57)]
_HAIR: _Scale = [(216, 192, 146), (164, 132, 92), (102, 76, 55), (57, 43, 35), (28, 25, 26)]
_RED_HAIR: _Scale = [(220, 152, 92), (190, 106, 56), (154, 72, 38), (122, 46, 28), (84, 31, 25)]
_BLUE_EYES: _Scale = [(150, 184, 208), (106, 136, 156), (114, 98, 64), (88, 56, 34), (38, 26, 22)]
_GREEN_EYES: _Scale = [(160, 192, 182), (112, 142, 108), (132, 98, 54), (84, 52, 32), (38, 26, 22)]
GREY_HAIR = rgb(204, 203, 200)


def _along(scale: _Scale, lean: float) -> Array:
    stops = np.linspace(-1, 1, len(scale))
    return rgb(*(np.interp(lean, stops, channel) for channel in zip(*scale, strict=True)))


class Palette:
    def __init__(self, person: Person) -> None:
        lean, rng = person.lean, person.chance("palette")
        self.depth = (lean("skin_tone") + 1) / 2
        undertone = rng.uniform(-1, 1)
        flush = person.amount("skin_redness")
        self.skin = (
            _along(_SKIN, lean("skin_tone"))
            * rgb(1, 1 + 0.012 * undertone, 1 - 0.025 * undertone)
            * rgb(1 + 0.01 * flush, 1 - 0.06 * flush, 1 - 0.04 * flush)
        )
        # Dark skin is modelled more by the light it reflects than by its shadows.
        self.gleam = mix(self.skin * 1.15, rgb(255, 244, 236), 0.5 - 0.2 * self.depth)
        rose = person.by_sex(-0.01, 0.07) * rng.uniform(0.6, 1.7) - 0.03 * person.amount("age") ** 2
        self.lips = self.skin * mix(
            rgb(0.87, 0.68 - rose, 0.72 - rose), rgb(1.04, 0.85 - rose, 0.98 - rose), self.depth
        )
        self.iris = _along(_BLUE_EYES if rng.random() < 0.6 else _GREEN_EYES, lean("eye_shade"))
        red = person.amount("hair_redness") ** 1.3
        # Hair of the very same value as the skin would leave no hairline to see.
        self.hair = (1 - 0.22 * self.depth**2) * mix(
            _along(_HAIR, lean("hair_shade")), _along(_RED_HAIR, lean("hair_shade")), red
        )
        self.greying = person.amount("hair_greying") ** 1.6
        brows = mix(
            _along(_HAIR, lean("brow_shade")), _along(_RED_HAIR, lean("brow_shade")), red / 2
        )
        self.brows = mix(
            brows * rgb(1, 0.94, 0.95) * (0.9 - 0.36 * self.depth), GREY_HAIR, 0.15 * self.greying
        )

    def lit_skin(self, light: Array) -> Array:
        """Skin under a field of light in which 1 is full light."""
        return self.skin * (1 - (1 - light) * SKIN_SHADOW)
