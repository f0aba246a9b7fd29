"""Curves and soft-edged masks.

Coordinates are pixels from the point between the eyes, with y running down.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter
from scipy.interpolate import CubicSpline

WIDTH, HEIGHT = 424, 530
ORIGIN_X, ORIGIN_Y = 212, 232
SIDES = (-1, 1)

Array: TypeAlias = NDArray[Any]
Points: TypeAlias = Sequence[tuple[float, float]] | Array

_COLUMNS = np.arange(WIDTH, dtype=np.float32)[None, :] + 0.5 - ORIGIN_X
_ROWS = np.arange(HEIGHT, dtype=np.float32)[:, None] + 0.5 - ORIGIN_Y


class Window:
    """The pixels inside a rectangle, so that a small mark costs little."""

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self.left = min(max(math.floor(left), -ORIGIN_X), WIDTH - ORIGIN_X - 2)
        self.top = min(max(math.floor(top), -ORIGIN_Y), HEIGHT - ORIGIN_Y - 2)
        self.right = max(min(math.ceil(right), WIDTH - ORIGIN_X), self.left + 2)
        self.bottom = max(min(math.ceil(bottom), HEIGHT - ORIGIN_Y), self.top + 2)
        self.shape = (self.bottom - self.top, self.right - self.left)
        self.rows = slice(self.top + ORIGIN_Y, self.bottom + ORIGIN_Y)
        self.columns = slice(self.left + ORIGIN_X, self.right + ORIGIN_X)
        self.x: Array = _COLUMNS[:, self.columns]
        self.y: Array = _ROWS[self.rows]

    @classmethod
    def around(cls, points: Array, margin: float) -> "Window":
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
        return cls(left - margin, top - margin, right + margin, bottom + margin)

    def spot(self, x: float, y: float, across: float, down: float) -> Array:
        """A bell curve of height 1 at (x, y)."""
        return bell(self.x, x, across) * bell(self.y, y, down)

    def spots(self, spots: Points | Sequence[Sequence[float]]) -> Array:
        """The sum of many bell curves, each given as (x, y, across, down, height)."""
        x, y, across, down, height = np.asarray(spots, dtype=np.float32).T
        rows = _bell((self.y - y) / down) * height
        # einsum keeps a small product away from the linear algebra library's threads.
        return np.einsum("ys,sx->yx", rows, _bell((self.x - x[:, None]) / across[:, None]))


@dataclass(frozen=True)
class Mask:
    """How much of each pixel in a window a shape covers, from 0 to 1."""

    window: Window
    cover: Array

    def __mul__(self, factor: Array | float) -> "Mask":
        return Mask(self.window, self.cover * factor)

    def seen_in(self, window: Window) -> Array:
        """The same shape on another window's pixels."""
        own, cover = self.window, np.zeros(window.shape, np.float32)
        left, right = max(own.left, window.left), min(own.right, window.right)
        top, bottom = max(own.top, window.top), min(own.bottom, window.bottom)
        if left < right and top < bottom:
            cover[
                top - window.top : bottom - window.top, left - window.left : right - window.left
            ] = self.cover[top - own.top : bottom - own.top, left - own.left : right - own.left]
        return cover

    def within(self, other: "Mask") -> "Mask":
        return self * other.seen_in(self.window)

    def outside(self, other: "Mask") -> "Mask":
        return self * (1 - other.seen_in(self.window))

    def blurred(self, radius: float) -> "Mask":
        image = Image.fromarray((self.cover * 255).astype(np.uint8))
        return Mask(self.window, _cover(_blur(image, radius)))


def _bell(distance: Array) -> Array:
    # The cap keeps the tails out of the subnormal floats, which are many times slower.
    return np.exp(-np.minimum(distance * distance, 18))


def bell(values: Array, centre: Array | float, spread: Array | float) -> Array:
    return _bell(((values - centre) / spread).astype(np.float32, copy=False))


def ramp(values: Array, start: Array | float, end: Array | float) -> Array:
    """Ease from 0 at `start` to 1 at `end`."""
    part = ((values - start) / (end - start)).astype(np.float32, copy=False).clip(0, 1)
    return part * part * (3 - 2 * part)


def profile(values: Array, knots: Sequence[float], levels: Sequence[float]) -> Array:
    return np.interp(values, knots, levels).astype(np.float32)


@cache
def _spline_weights(knots: int, samples: int) -> Array:
    spline = CubicSpline(np.linspace(0, 1, knots), np.eye(knots), bc_type="natural")
    return spline(np.linspace(0, 1, samples))


def curve(points: Points, samples: int = 24) -> Array:
    """A smooth line through the points."""
    return _spline_weights(len(points), samples) @ np.asarray(points)


def mirrored(right_half: Points) -> Array:
    """A line down the right of the picture, continued back up the left."""
    half = np.asarray(right_half)
    return np.concatenate([half, half[::-1] * (-1, 1)])


def _cover(image: Image.Image) -> Array:
    return np.asarray(image) * np.float32(1 / 255)


def _blur(image: Image.Image, radius: float) -> Image.Image:
    if radius < 3:
        return image.filter(ImageFilter.GaussianBlur(radius))
    step = int(radius / 1.5)
    small = image.reduce(step).filter(ImageFilter.GaussianBlur(radius / step))
    box = (0, 0, image.width / step, image.height / step)
    return small.resize(image.size, Image.Resampling.BILINEAR, box)


def polygon(points: Points, blur: float = 0) -> Mask:
    corners = np.asarray(points)
    window = Window.around(corners, 2 + 2.5 * blur)
    scale = 1 if blur >= 2 else 2 if blur else 3
    image = Image.new("L", (window.shape[1] * scale, window.shape[0] * scale))
    pixels = (corners - (window.left, window.top)) * scale
    ImageDraw.Draw(image).polygon(pixels.ravel().tolist(), fill=255)
    image = image.reduce(scale)
    return Mask(window, _cover(_blur(image, blur) if blur else image))


def stroke(points: Points, width: float, blur: float) -> Mask:
    """A soft brush stroke through the points that thins towards both ends."""
    length = np.hypot(*np.diff(points, axis=0).T).sum()
    dabs = 8 * (int(length / (10 * blur + width)) + 1)
    line = curve(points, dabs)
    widths = width * np.sin(np.linspace(0.12, np.pi - 0.12, dabs)) ** 0.8
    # Each dab spreads as a blurred band of that width would, and carries as much paint.
    spread = np.sqrt(2 * blur**2 + widths**2 / 6 + 0.15)
    paint = widths * (length / dabs) / (np.pi * spread**2)
    window = Window.around(line, 2.2 * spread.max())
    return Mask(window, window.spots(np.column_stack([line, spread, spread, paint])).clip(0, 1))


def blob(x: float, y: float, across: float, down: float) -> Mask:
    window = Window(x - 2.3 * across, y - 2.3 * down, x + 2.3 * across, y + 2.3 * down)
    return Mask(window, window.spot(x, y, across, down))


def oval(x: float, y: float, across: float, down: float, slant: float = 0, edge: float = 1) -> Mask:
    reach = down + abs(slant) * across + edge
    window = Window(x - across - edge, y - reach, x + across + edge, y + reach)
    dx = window.x - x
    radius = np.sqrt((dx / across) ** 2 + ((window.y - y - slant * dx) / down) ** 2)
    return Mask(window, ((1 - radius) * min(across, down) / edge + 0.5).clip(0, 1))


def grain(window: Window, size: float, rng: np.random.Generator) -> Array:
    """Noise with unit spread whose blotches are about `size` pixels across."""
    top, left = rng.integers(0, 64, 2)
    return _noise(size)[top : top + window.shape[0], left : left + window.shape[1]]


@cache
def _noise(size: float) -> Array:
    full = (WIDTH + 64, HEIGHT + 64)
    coarse = np.random.default_rng(0).standard_normal((int(full[1] / size), int(full[0] / size)))
    image = Image.fromarray(coarse.astype(np.float32)).resize(full, Image.Resampling.BICUBIC)
    return np.asarray(image)
