"""Paint the hair: a layer behind the neck and a layer over the head."""

import numpy as np

from demo.portraits.canvas import Canvas, mix, rgb
from demo.portraits.haircut import Haircut
from demo.portraits.locks import LONG_LOCK_STEPS, coil_locks, combed_locks, fringe_locks
from demo.portraits.palette import GREY_HAIR, Palette
from demo.portraits.shapes import Array, Mask, Window, bell, grain, polygon, ramp
from demo.portraits.strands import Locks, comb


def draw_hair_behind(canvas: Canvas, cut: Haircut, palette: Palette) -> None:
    if not cut.hangs:
        return
    rng, person = cut.person.chance("hair behind"), cut.person
    outline = cut.outline(cut.end_y - 22, behind=True)
    window = Window.around(outline[outline[:, 1] > -70], 26)
    mass = polygon(outline, 2).seen_in(window) * ramp(window.y, -70, -45)
    ragged_y = cut.end_y - 28 - 5 * grain(window, 3, rng)[:1]
    mass = _crisp(mass, window, rng) * ramp(window.y, ragged_y + 6, ragged_y - 6)
    if cut.coiled:
        layers = [_coils(cut, Mask(window, mass).outside(person.head), rng)]
    else:
        layers = [combed_locks(cut, cut.end_y, rng, behind=True)]
    cover, tone = _layered(cut, window, mass, layers, rng)
    nape = ramp(np.abs(window.x), person.neck_x - 10, person.cheek_x + 22)
    canvas.paint(Mask(window, cover), _coloured(palette, tone, 0.36 + 0.4 * nape, 0.0))


def draw_hair(canvas: Canvas, cut: Haircut, palette: Palette) -> None:
    rng, person = cut.person.chance("hair"), cut.person
    end_y = cut.front_end_y
    outline = cut.outline(end_y - 6 - 0.1 * max(0.0, end_y), behind=False)
    window = Window.around(outline, 24)

    mass = polygon(outline, 2).seen_in(window)
    scalp = person.head.seen_in(window)
    mass = mix(_crisp(mass, window, rng), mass, scalp)
    # Thinning hair shows the scalp. Past the skull it would show the wall, so it is all or none.
    growth = cut.growth(window.x, window.y)
    growth = mix(ramp(growth, 0.2, 0.45), growth, scalp)
    mass *= scalp + (1 - scalp) * min(1.0, max(0.0, cut.length - 1.4) * 2)
    thinness = max(0.0, -person.lean("hair_density")) ** 1.6 * ramp(window.y, -20, -90)
    thinness = thinness * person.head.blurred(6).seen_in(window) ** 2
    mass *= (1 - 0.6 * thinness) * min(1.0, 0.38 + 0.9 * (cut.length - 1))

    layers: list[Locks] = []
    fringed = person.amount("fringe") > 0.15 and cut.bald < 0.6
    if cut.length < 1.45:
        mass = (mass * (1 + 0.16 * grain(window, 1, rng))).clip(0, 1)
    elif cut.coiled:
        if fringed:
            mass = np.maximum(mass, _coiled_fringe(cut, window) * scalp * growth)
        layers.append(_coils(cut, Mask(window, mass), rng))
    else:
        layers.append(combed_locks(cut, end_y, rng, behind=False))
        if fringed:
            layers.append(fringe_locks(cut, rng))
    cover, tone = _layered(cut, window, mass, layers, rng)
    cover = cover * growth * (1 - 0.25 * thinness)
    if cut.hangs and not cut.covers_ears and not cut.coiled:
        # Hair tucked behind the ears melts into the layer that hangs there.
        tucked = ramp(window.y, end_y - 40, end_y - 5)
        cover *= 1 - tucked * ramp(np.abs(window.x), person.temple_x + 6, person.temple_x + 20)

    shadow = Mask(window, np.roll(cover, (4, 2), axis=(0, 1))).blurred(4.5) * scalp
    canvas.shade(shadow, 0.34 * min(1.0, (cut.length - 1) / 1.6) * (1 - 0.6 * cut.bald))
    light, sheen = _lighting(cut, window)
    light += min(1.0, cut.length - 1) * (0.03 + 0.07 * cut.curl) * grain(window, 11, rng)
    # Hanging hair darkens where it turns in beside the face.
    beside_face = bell(np.abs(window.x), person.cheek_x - 10, 20) * ramp(window.y, -70, 10)
    light *= 1 - 0.3 * beside_face * ramp(window.y, person.chin_y + 60, person.chin_y - 40)
    canvas.paint(Mask(window, cover), _coloured(palette, tone, light, sheen))


def _crisp(mass: Array, window: Window, rng: np.random.Generator) -> Array:
    """A soft edge suits a hairline, but against the wall it would look like a halo."""
    return ramp(mass * (1 + 0.1 * grain(window, 2, rng)), 0.4, 0.75)


def _coiled_fringe(cut: Haircut, window: Window) -> Array:
    end_y = cut.front_y + (cut.person.brow_y - 20 - cut.front_y) * cut.person.amount("fringe")
    curls = 4 * grain(window, 11, cut.person.chance("fringe"))
    return ramp(window.y + curls - window.x**2 / 450, end_y + 3, end_y - 5)


def _coils(cut: Haircut, mass: Mask, rng: np.random.Generator) -> Locks:
    window = mass.window
    rows, columns = window.shape
    count = int(rows * columns / np.interp(cut.curl, (0.72, 1), (26, 11)))
    row, column = rng.integers(rows, size=count), rng.integers(columns, size=count)
    kept = rng.random(count) < mass.cover[row, column] ** 2
    row, column = row[kept], column[kept]
    centres = np.column_stack([column + window.left, row + window.top])
    tufts = np.column_stack([grain(window, 11, rng)[row, column] for _ in "xy"])
    return coil_locks(
        cut, centres + tufts * (1.2 + 3 * cut.mess) * min(1.0, cut.length / 3.5) ** 2, rng
    )


def _layered(
    cut: Haircut, window: Window, mass: Array, layers: list[Locks], rng: np.random.Generator
) -> tuple[Array, Array]:
    """Cover and tone of the locks lying on the darker mass beneath them."""
    cover, tone = mass, mass * (0.76 if layers else 0.55)
    for locks in layers:
        if len(locks.x):
            strands = 2 if cut.coiled else 8 if locks.x.shape[1] > LONG_LOCK_STEPS else 3
            over, over_tone = comb(locks, window, rng, strands)
            cover, tone = over + cover * (1 - over), over_tone + tone * (1 - over)
    return cover, tone / (cover + 1e-4)


def _lighting(cut: Haircut, window: Window) -> tuple[Array, Array]:
    person = cut.person
    across = window.x / (person.forehead_x + cut.side_depth)
    up = (window.y + 50).clip(None, 0) / (person.crown_y + 50 - cut.top_depth)
    radius = np.sqrt(across * across + up * up)
    light = 0.74 + 0.2 * up - 0.11 * across + 0.16 * bell(radius, 0.84, 0.16)
    glints = window.spots(
        [(-52, person.crown_y + 22, 46, 40, 1), (70, person.crown_y + 44, 30, 34, 0.5)]
    )
    sheen = bell(radius, 0.8, 0.12) * (glints + 0.4 * bell(window.y, 70, 60))
    return light, sheen * (1 - 0.6 * cut.curl) * min(1.0, (cut.length - 1) / 1.5)


def _coloured(palette: Palette, tone: Array, light: Array, sheen: Array | float) -> Array:
    # The palest strands turn grey first, which gives salt and pepper rather than a flat tint.
    grey = (palette.greying * (1 + 4 * (1 - palette.greying) * (tone - 0.95))).clip(0, 1)
    colour = mix(palette.hair, GREY_HAIR, grey) * ((0.22 + 0.82 * tone) * light)
    gloss = (rgb(255, 244, 230) - colour) * 0.36
    return colour + gloss * (tone * tone * tone * (sheen + 0.08 * light))
