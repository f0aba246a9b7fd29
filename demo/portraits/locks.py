"""Lay locks of hair over a haircut: combed, cropped, coiled or hanging as a fringe."""

import numpy as np

from demo.portraits.haircut import Haircut
from demo.portraits.shapes import SIDES, Array, ramp
from demo.portraits.strands import Locks

# A lock is traced in steps of about a pixel, so its steps tell its length.
LONG_LOCK_STEPS = 100


def combed_locks(cut: Haircut, end_y: float, rng: np.random.Generator, *, behind: bool) -> Locks:
    """Locks that flow from the parting, or back from the hairline, down to `end_y`."""
    flowing = cut.parted or end_y > 60
    halves = []
    for side in SIDES:
        if flowing:
            out, down = _flowing_paths(cut, end_y, rng, behind=behind)
        else:
            out, down = _cropped_paths(cut, end_y, side, rng)
        x, y = cut.locate(side, out, np.abs(down))
        # Locks swept across the top carry on into the other half.
        halves.append((np.where(down < 0, 2 * cut.parting_x - x, x), y))
    x, y = (np.concatenate(parts) for parts in zip(*halves, strict=True))
    return _styled(cut, x, y, 11 if flowing else 5, rng)


def _steps(cut: Haircut, reach: float) -> Array:
    return np.linspace(0, 1, int(reach * (1.15 + 0.9 * cut.curl)))


def _flowing_paths(
    cut: Haircut, end_y: float, rng: np.random.Generator, *, behind: bool
) -> tuple[Array, Array]:
    """The haircut's `out` and `down` along long locks that follow the hairline."""
    last = cut.down_at(end_y)
    shape = (int((42 + max(0.0, end_y - 30) / 9) * (0.6 if behind else 1)), 1)
    steps = _steps(cut, 135 + max(0.0, end_y - 150) / 2.5)
    span = rng.uniform(0.45, 0.62, shape)
    start = rng.uniform(0.7 if behind else -0.35, last - 0.2, shape).clip(0, last - span * 0.9)
    trimmed = rng.random(shape) * (0.03 + 0.16 * (last - 1) + 0.06 * cut.mess)
    down = np.minimum(start + span * steps, last) - trimmed * steps
    drift = rng.normal(0, 0.03 + 0.2 * cut.mess**2, shape)
    out = np.linspace(0, 1, shape[0])[:, None] + drift * steps**2
    if behind:
        out -= (1 - out) * 0.9 * ramp(down, 1.1, 1.7)
    return out, down


def _cropped_paths(
    cut: Haircut, end_y: float, side: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The same along short locks, which stand up on top and lie down at the sides."""
    last, shape, reach = cut.down_at(end_y), (210, 1), 10 + 15 * (cut.length - 1)
    steps = _steps(cut, reach)
    start = rng.uniform(0, last, shape)
    upright = ramp(start, 0.75, 0.25)
    lean = 0.3 * side * cut.sweep * upright + rng.normal(0, 0.04 + 0.5 * cut.mess**2, shape)
    down = start + (reach / 190) * (steps * (1 - 0.8 * upright) + 1.4 * lean * steps**2)

    rise = upright * reach / (cut.top_depth + 48)
    tip = 1 + rng.normal(0, 0.01 + 0.13 * cut.mess**2, shape)
    root = np.linspace(-0.1, 1, shape[0])[:, None].clip(-0.02) * (tip - 0.8 * rise)
    stray = rng.exponential(0.02 + 0.3 * cut.mess**3, shape).clip(0, 0.6) * (1 - upright)
    return root + rise * np.sin(steps * 1.3) + stray * steps**2, np.minimum(down, last)


def fringe_locks(cut: Haircut, rng: np.random.Generator) -> Locks:
    """A slight fringe is swept to one side; only a full one hangs straight across."""
    person = cut.person
    fall = person.amount("fringe") * min(1.0, (cut.length - 1) / 1.2)
    swept = min(1.0, 1.9 * (1 - fall) + rng.uniform(0, 0.3))
    shape = (int(64 * fall) + 4, 1)
    bare = max(0.0, 1.5 - 2.6 * fall)
    place = np.linspace(bare - 1, 1, shape[0])[:, None] + rng.normal(0, 0.03, shape)
    steps = np.linspace(0, 1, 170)

    drop = (person.brow_y + 6 - person.hairline_y) * fall
    tip_y = cut.front_y + 4 + drop * (1 + 0.6 * swept * place) + (16 + 14 * bare) * place**2
    tip_y = np.minimum(tip_y, -12) - rng.random(shape) * (5 + 18 * cut.mess) * (0.4 + 0.6 * fall)
    tip_x = place * (person.forehead_x - 14) + 30 * swept * (1 - place**2)
    tip_x = tip_x + rng.normal(0, 1 + 7 * cut.mess**2, shape)
    root_x = place * (52 - 14 * swept) - 30 * swept
    root_y = person.crown_y - 0.45 * cut.top_depth + root_x**2 / 200 + rng.uniform(0, 18, shape)
    root_y = np.minimum(root_y, tip_y - 16)
    x = root_x + (tip_x - root_x) * np.sin(steps * 1.3) / np.sin(1.3)
    y = root_y + (tip_y - root_y) * (0.55 * steps + 0.45 * steps**2)
    return _styled(cut, cut.sweep * x, y, 10, rng)


def coil_locks(cut: Haircut, centres: Array, rng: np.random.Generator) -> Locks:
    """A small ring of hair around each centre, lit on top."""
    shape = (len(centres), 1)
    typical = np.interp(cut.curl, (0.72, 1), (5.0, 2.4)) * min(1.0, 0.2 + cut.length / 3.5)
    radius = typical * rng.uniform(0.6, 1.3, shape)
    turn = rng.uniform(0, 2 * np.pi, shape) + np.linspace(0, 4.4, int(typical * 5) + 3)
    tone = rng.normal(0.95, 0.07, shape) - 0.2 * np.sin(turn + 0.5)
    x, y = centres[:, :1] + radius * np.cos(turn), centres[:, 1:] + radius * np.sin(turn)
    return Locks(x, y, 0.4 * radius + 0 * turn, tone)


def _styled(cut: Haircut, x: Array, y: Array, width: float, rng: np.random.Generator) -> Locks:
    """Thin, shuffle, wave and taper the locks."""
    density = cut.person.lean("hair_density")
    middle = x.shape[1] // 2
    survival = cut.growth(x[:, middle], y[:, middle]) ** 0.5 * min(1.0, 1.2 + 0.45 * density)
    order = rng.permutation(len(x))
    kept = order[(rng.random(len(x)) < survival)[order]]
    x, y = x[kept].astype(np.float32), y[kept].astype(np.float32)
    shape = (len(x), 1)
    steps = np.linspace(0, 1, x.shape[1], dtype=np.float32)

    dx, dy = np.gradient(x, axis=1), np.gradient(y, axis=1)
    pace = np.sqrt(dx * dx + dy * dy + 1e-6)
    wavelength = 88 - 85 * cut.curl
    # Neighbours wave roughly in step, as real hair does.
    phase = (
        (np.abs(x) * 0.6 + y) / wavelength
        if x.shape[1] > LONG_LOCK_STEPS
        else pace.cumsum(axis=1) / wavelength
    )
    phase = (2 * np.pi * phase + rng.normal(0, 0.4 + 2 * cut.curl**2 + cut.mess / 2, shape)).astype(
        np.float32
    )
    swing = min(5.5, 13 * cut.curl, x.shape[1] / 14) * np.sin(phase) * (0.3 + 0.7 * steps) / pace
    tone = rng.normal(1, 0.075 + 0.04 * cut.mess, shape) * (0.86 + 0.2 * np.sin(steps * 2.6))
    tone = tone * (1 + min(0.18, 0.36 * cut.curl) * np.cos(phase))
    taper = np.sin(0.45 + steps * 2.5) ** 0.6
    return Locks(x + swing * dy, y - swing * dx, width * taper * rng.uniform(0.7, 1.2, shape), tone)
