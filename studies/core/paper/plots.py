"""Draws the simulated curves as the dashboards draw theirs, and has Typst turn them into PNG."""

from importlib.resources import files
from pathlib import Path

import typst

from analytics.charts import svg
from analytics.charts.data import ChartValue, Reference, Series
from analytics.charts.lines import lines
from studies.core.paper.curves import Curve

WIDTH, HEIGHT = 660, 340
# The last font is Typst's own, for a machine that has none.
_FONTS = "text { font-family: 'DejaVu Sans', Arial, Helvetica, 'Libertinus Serif' }"
_PAGE = b"""
#set page(width: 7.5in, height: auto, margin: 0.2in)
#strong(sys.inputs.title)
#image(bytes(sys.inputs.chart), format: "svg", width: 100%)
"""


def draw(curve: Curve, folder: Path) -> Path:
    """Write one PNG, and return its path."""
    at, note = curve.paper_mark
    chart = lines(
        curve.title,
        [ChartValue(x, x, x) for x in curve.x],
        [Series(name, [ChartValue(r, r, r) for r in ranks]) for name, ranks in curve.lines.items()],
        style=",.1f",
        names=(curve.x_label, curve.y_label),
        marks=[Reference(note, at)],
        logarithmic=(curve.log_x, True),
        width=WIDTH,
        height=HEIGHT,
    )
    rules = files("analytics").joinpath("static/analytics/charts.css").read_text() + _FONTS
    styled = chart.replace("</svg>", svg.element("style", rules) + "</svg>")
    path = folder / f"rank-by-{curve.name}.png"
    inputs = {"title": f"{curve.title} (simulated)", "chart": styled}
    path.write_bytes(typst.compile(_PAGE, format="png", ppi=130, sys_inputs=inputs))
    return path
