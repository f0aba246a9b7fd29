"""Elements, markers, legends and axes that every chart shares."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape

# Of the 12-unit type: a character on the wide side of average, and a line. SVG cannot wrap or
# measure text.
LETTER, LINE = 7.4, 15
_MARKERS = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m-3.6-3.6h7.2v7.2h-7.2z",
    "m0-5l4.8 8.4h-9.6z",
    "m0-5l5 5-5 5-5-5z",
    "m0 5l4.8-8.4h-9.6z",
)


def element(name: str, inner: str = "", /, **attributes: object) -> str:
    """`inner` is markup. Anything that a person typed goes through `text`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="'
        f'{round(value, 1) if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{inner}</{name}>"


def text(words: str, x: float, y: float, kind: str = "", **more: object) -> str:
    return element("text", escape(words), x=x, y=y, class_=kind, **more)


def line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, class_=kind)


def marker(series: int, x: float, y: float, tip: str = "", *, hollow: bool = False) -> str:
    title = tip and element("title", escape(tip))
    shape = _MARKERS[series % len(_MARKERS)]
    return element(
        "path", title, d=f"M{x:.1f} {y:.1f}{shape}", class_=f"mark s{series}" + " hollow" * hollow
    )


def wrapped(words: str, width: float) -> list[str]:
    return textwrap.wrap(words, int(width / LETTER)) or [""]


def paragraph(lines: Sequence[str], x: float, y: float, kind: str = "") -> str:
    return "".join(text(each, x, y + LINE * row, kind) for row, each in enumerate(lines))


def legend(entries: Sequence[tuple[str, str]], width: float) -> tuple[str, float]:
    """Each name beside its swatch, which is drawn about the origin. Also the height taken."""
    x, y, bottom, parts = 0.0, 10.0, 0.0, []
    for name, swatch in entries:
        length, words = 44 + len(name) * LETTER, wrapped(name, width - 32)
        if x and x + length > width:
            x, y = 0.0, bottom + 4
        moved = f"translate({x + 13:.0f} {y:.0f})"
        parts.append(element("g", swatch + paragraph(words, 18, 4), transform=moved))
        x, bottom = x + length, y + LINE * len(words)
    return "".join(parts), bottom


def picture(title: str, parts: Iterable[str], height: float, width: float) -> str:
    return element(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        role="img",
        aria_label=f"Chart: {title}. Its table follows.",
        class_=f"chart w{width:.0f}",
    )


@dataclass(frozen=True)
class Axis:
    """Maps values onto the range from `start` to `end`."""

    ticks: Sequence[float]
    start: float
    end: float
    scale: Callable[[float], float] = float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        """Round ticks that take in zero and every value."""
        spanned = [0.0, *values]
        low, high = min(spanned), max(spanned)
        rough = (high - low or 1) / 5
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * m for m in (1, 2, 5, 10) if power * m >= rough * 0.999)
        first, last = math.floor(low / step + 1e-6), math.ceil(high / step - 1e-6)
        last = last if last > first else first + 5
        return cls([round(i * step, 10) for i in range(first, last + 1)], start, end)

    @classmethod
    def logarithmic(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        """Powers of ten that take in every value. All must be positive."""
        powers = [math.log10(value) for value in values]
        first = math.floor(min(powers))
        last = max(math.ceil(max(powers)), first + 1)
        return cls([10**power for power in range(first, last + 1)], start, end, math.log10)

    def __call__(self, value: float) -> float:
        low, high, at = map(self.scale, (self.ticks[0], self.ticks[-1], value))
        return self.start + (self.end - self.start) * (at - low) / (high - low)

    def labels(self, style: str) -> list[tuple[str, float]]:
        """For a horizontal axis: as many of its ticks as fit side by side, with their places."""
        labels = [(tick_label(tick, style), self(tick)) for tick in self.ticks]
        room = max(len(words) for words, _ in labels) * LETTER + 6
        every = math.ceil(room / (labels[1][1] - labels[0][1]))
        zero = self.ticks.index(0) if 0 in self.ticks else 0
        return labels[zero % every :: every]


def tick_label(value: float, style: str) -> str:
    return f"{round(value * 100, 8):g}%" if style.endswith("%") else f"{value:,.10g}"
