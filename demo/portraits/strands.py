"""Turn many single hairs into masks, all at once."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from demo.portraits.shapes import Array, Mask, Window


def short_hairs(roots: Array, reaches: Array) -> Mask:
    """Fine straight hairs from (count, 2) roots, each as long as its (count, 2) reach."""
    window = Window.around(np.concatenate([roots, roots + reaches]), 2)
    steps = np.linspace(0, 1, int(2 * np.abs(reaches).max()) + 2, dtype=np.float32)
    roots, reaches = roots.astype(np.float32), reaches.astype(np.float32)
    x, y = (roots[:, axis, None] + reaches[:, axis, None] * steps for axis in (0, 1))
    sheet = _blank_sheet(window)
    sheet.ravel()[_places(window, x, y)] = 255
    return Mask(window, _halved(sheet))


@dataclass(frozen=True)
class Locks:
    """Locks of hair as (locks, steps) spines, the later ones lying over the earlier."""

    x: Array
    y: Array
    width: Array
    tone: Array


def comb(
    locks: Locks, window: Window, rng: np.random.Generator, strands: int
) -> tuple[Array, Array]:
    """Split each lock into strands. Returns their cover and their tone times that cover."""
    x, y, width, tone = (
        np.asarray(part, np.float32)[:, None]
        for part in (locks.x, locks.y, locks.width, locks.tone)
    )
    dx, dy = np.gradient(x, axis=2), np.gradient(y, axis=2)
    width = width / np.sqrt(dx * dx + dy * dy + 1e-6)
    shape = (len(x), strands, 1)
    offset = np.linspace(-0.5, 0.5, strands)[:, None] + rng.normal(0, 0.3 / strands, shape)
    # Darker edges round each lock and part it from its neighbours.
    shine = (1.03 - 0.45 * offset**2 + rng.normal(0, 0.085, shape)).astype(np.float32)
    offset = offset.astype(np.float32)
    places = _places(window, x + offset * (dy * width), y - offset * (dx * width))
    # Strands of unequal length feather the ends. The unwanted part goes to the gutter.
    steps = np.linspace(0, 1, x.shape[2])
    places *= (steps >= rng.uniform(-0.1, 0.1, shape)) & (steps <= rng.uniform(0.78, 1.05, shape))
    tones = ((tone * 120) * shine).clip(1, 255).astype(np.uint8)

    sheet = _blank_sheet(window)
    stamp = np.array([0, 1, sheet.shape[1], sheet.shape[1] + 1])[:, None, None]
    sheet.ravel()[places[:, None] + stamp] = tones[:, None]
    return _halved((sheet > 0) * np.uint8(255)), _halved(sheet) * (255 / 120)


def _blank_sheet(window: Window) -> Array:
    """Twice the window's resolution, with a gutter that catches hairs which stray outside."""
    return np.zeros((2 * window.shape[0] + 4, 2 * window.shape[1] + 4), np.uint8)


def _places(window: Window, x: Array, y: Array) -> Array:
    rows, columns = window.shape
    column = (2 * x + (2 - 2 * window.left)).clip(0, 2 * columns + 2).astype(np.int32)
    row = (2 * y + (2 - 2 * window.top)).clip(0, 2 * rows + 2).astype(np.int32)
    return row * (2 * columns + 4) + column


def _halved(sheet: Array) -> Array:
    return np.asarray(Image.fromarray(sheet).reduce(2))[1:-1, 1:-1] * np.float32(1 / 255)
