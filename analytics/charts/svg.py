"""Elements, markers, legends and axes that every chart shares."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

WIDTH = 520
# Of an average character of the 12-unit type. SVG cannot wrap or measure text.
LETTER = 6.8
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


def clipped(words: str, letters: int) -> str:
    return words if len(words) <= letters else words[: letters - 1] + "…"


def legend(entries: Sequence[tuple[str, str]], width: float = WIDTH) -> tuple[str, float]:
    """Each name beside its swatch, which is drawn about the origin. Also the height taken."""
    x, y, parts = 0.0, 10.0, []
    for name, swatch in entries:
        length = 44 + len(name) * LETTER
        if x and x + length > width:
            x, y = 0.0, y + 19
        moved = f"translate({x + 13:.0f} {y:.0f})"
        parts.append(element("g", swatch + text(name, 18, 4), transform=moved))
        x += length
    return "".join(parts), y + 16 if entries else 0


def picture(title: str, parts: Iterable[str], height: float, width: float = WIDTH) -> SafeString:
    box, label = f"0 0 {width:.0f} {height:.0f}", f"Chart: {title}. Its table follows."
    return mark_safe(
        element("svg", "".join(parts), viewBox=box, role="img", aria_label=label, class_="chart")
    )


@dataclass(frozen=True)
class Axis:
    """Maps values onto the stretch from `start` to `end`."""

    ticks: Sequence[float]
    start: float
    end: float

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

    def __call__(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return self.start + (self.end - self.start) * (value - low) / (high - low)


def tick_label(value: float, style: str) -> str:
    return f"{round(value * 100, 8):g}%" if style.endswith("%") else f"{value:,g}"
