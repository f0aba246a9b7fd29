"""The picture while it is being painted."""

from functools import cache

import numpy as np
from PIL import Image

from demo.portraits.shapes import HEIGHT, WIDTH, Array, Mask, Window


def rgb(red: float, green: float, blue: float) -> Array:
    """A colour, shaped to broadcast over the canvas's three planes."""
    return np.array([red, green, blue], np.float32).reshape(3, 1, 1)


def mix(first: Array, second: Array, share: Array | float) -> Array:
    return first + (second - first) * share


# Light scatters under skin, so its shadows lose less red than green and blue.
SKIN_SHADOW = rgb(0.76, 1.0, 1.1)


@cache
def _backdrop() -> Array:
    whole = Window(-WIDTH, -HEIGHT, WIDTH, HEIGHT)
    return mix(rgb(166, 175, 184), rgb(212, 218, 223), whole.spot(-50, -20, 330, 380))


class Canvas:
    def __init__(self) -> None:
        self._planes = _backdrop().copy()

    def _under(self, mask: Mask) -> Array:
        return self._planes[:, mask.window.rows, mask.window.columns]

    def paint(self, mask: Mask, colour: Array, opacity: float = 1) -> None:
        if opacity > 0:
            pixels = self._under(mask)
            change = colour - pixels
            change *= mask.cover * min(float(opacity), 1.0)
            pixels += change

    def shade(self, mask: Mask, depth: float, absorbed: Array = SKIN_SHADOW) -> None:
        """Darken what is already there, which works on every skin tone."""
        if depth > 0:
            pixels = self._under(mask)
            pixels *= 1 - mask.cover * (absorbed * float(depth))

    def image(self, size: tuple[int, int]) -> Image.Image:
        """The finished picture. Enlarging it a little softens single hairs and saves pixels."""
        planes = self._planes.clip(0, 255, out=self._planes).astype(np.uint8)
        picture = Image.merge("RGB", [Image.fromarray(plane) for plane in planes])
        return picture.resize(size, Image.Resampling.BICUBIC)
