"""A matrix of correlations. Darkness shows strength; squares are positive and diamonds negative."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

from analytics.charts import svg

STRENGTHS = (0.1, 0.2, 0.4, 0.6)
SMALLEST_CELL, LARGEST_CELL = 15, 30

Pair = tuple[int, int, float]


def heat_map(title: str, labels: Sequence[str], pairs: Sequence[Pair], *, width: float) -> str:
    """`pairs` holds two places in `labels`, and their r, the strongest first.

    If not every label fits legibly, it draws those of the strongest pairs, and says so.
    """
    entries = [
        (f"{'+' if positive else '−'}{least}", _cells(positive, level, [(-7, -7)], 14))
        for positive in (False, True)
        for level, least in list(enumerate(STRENGTHS, start=1))[:: 1 if positive else -1]
    ]
    legend, below = svg.legend(entries, width)
    letters = min(max(map(len, labels)), int(width / 2 / svg.LETTER))
    margin = int(letters * svg.LETTER) + 8
    strongest = [place for first, second, _ in pairs for place in (first, second)]
    room = int(width - margin - 1) // SMALLEST_CELL
    drawn = sorted(list(dict.fromkeys([*strongest, *range(len(labels))]))[:room])
    parts = [legend]
    if len(drawn) < len(labels):
        note = f"The {len(drawn)} of {len(labels)} that overlap most. The CSV has them all."
        words = svg.wrapped(note, width * 0.9)
        parts.append(svg.paragraph(words, 1, below + 12, "name"))
        below += svg.LINE * len(words)
    cell = min(int(width - margin - 1) // len(drawn), LARGEST_CELL)
    side, top = cell * len(drawn), int(below) + margin
    offsets = {place: cell * order for order, place in enumerate(drawn)}
    corners: dict[tuple[bool, int], list[tuple[int, int]]] = defaultdict(list)
    for first, second, r in pairs:
        if first in offsets and second in offsets and (level := bisect(STRENGTHS, abs(r))):
            a, b = offsets[first], offsets[second]
            corners[r > 0, level] += [(margin + a, top + b), (margin + b, top + a)]
    parts += [_cells(*kind, places, cell) for kind, places in corners.items()]
    parts.append(svg.line(margin, top, margin + side, top + side, "grid"))
    parts.append(svg.element("rect", x=margin, y=top, width=side, height=side, class_="frame"))
    for place, offset in offsets.items():
        middle, label = offset + cell / 2 + 4, _shortened(labels[place], letters)
        parts.append(svg.text(label, margin - 5, top + middle, "end"))
        turned = f"translate({margin + middle:.0f} {top - 5}) rotate(-90)"
        parts.append(svg.text(label, 0, 0, transform=turned))
    return svg.picture(title, parts, top + side + 2, width)


def _shortened(label: str, letters: int) -> str:
    """In the middle, since labels that are alike differ at one end or the other."""
    half = (letters - 1) // 2
    return label if len(label) <= letters else f"{label[:half]}…{label[-half:]}"


def _cells(positive: bool, level: int, corners: Sequence[tuple[int, int]], size: int) -> str:
    """One path for all cells of a kind, since a large catalogue has thousands."""
    half = size / 2
    diamond = f"m{half} 0l{half} {half}-{half} {half}-{half}-{half}z"
    shape = f"h{size}v{size}h-{size}z" if positive else diamond
    path = "".join(f"M{x} {y}{shape}" for x, y in corners)
    return svg.element("path", d=path, class_=f"{'plus' if positive else 'minus'}{level}")
