"""A matrix of correlations. Darkness shows strength; squares are positive and diamonds negative."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.utils.safestring import SafeString

from analytics.charts import svg

STRENGTHS = (0.1, 0.2, 0.4, 0.6)
WIDTH, MARGIN, LARGEST_CELL = 1080, 170, 30


def heat_map(
    title: str, labels: Sequence[str], pairs: Iterable[tuple[int, int, float]]
) -> SafeString:
    """`pairs` holds two places in `labels`, and their r."""
    entries = [
        (f"{'+' if positive else '−'}{least}", _cells(positive, level, [(-7, -7)], 14))
        for positive in (False, True)
        for level, least in list(enumerate(STRENGTHS, start=1))[:: 1 if positive else -1]
    ]
    legend, top = svg.legend(entries, WIDTH)
    cell = min((WIDTH - MARGIN) // len(labels), LARGEST_CELL) or 1
    side, top = cell * len(labels), int(top) + MARGIN - 30
    corners: dict[tuple[bool, int], list[tuple[int, int]]] = defaultdict(list)
    for first, second, r in pairs:
        if level := bisect(STRENGTHS, abs(r)):
            corners[r > 0, level] += [
                (MARGIN + cell * a, top + cell * b) for a, b in ((first, second), (second, first))
            ]
    parts = [legend, *(_cells(*kind, places, cell) for kind, places in corners.items())]
    parts.append(svg.line(MARGIN, top, MARGIN + side, top + side, "grid"))
    parts.append(svg.element("rect", x=MARGIN, y=top, width=side, height=side, class_="frame"))
    size = "" if cell > 13 else "small"
    for place, label in enumerate(labels):
        middle, words = cell * (place + 0.5) + 3, svg.clipped(label, 21 if cell > 13 else 28)
        parts.append(svg.text(words, MARGIN - 5, top + middle, f"end {size}"))
        turned = f"translate({MARGIN + middle:.0f} {top - 5}) rotate(-90)"
        parts.append(svg.text(words, 0, 0, size, transform=turned))
    return svg.picture(title, parts, top + side + 2, WIDTH)


def _cells(positive: bool, level: int, corners: Sequence[tuple[int, int]], size: int) -> str:
    """One path for all cells of a kind, since a large catalogue has thousands."""
    half = size / 2
    diamond = f"m{half} 0l{half} {half}-{half} {half}-{half}-{half}z"
    shape = f"h{size}v{size}h-{size}z" if positive else diamond
    path = "".join(f"M{x} {y}{shape}" for x, y in corners)
    return svg.element("path", d=path, class_=f"{'plus' if positive else 'minus'}{level}")
