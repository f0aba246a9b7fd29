"""Draws the simulated curves. Lines differ in marker and dash as well as in colour."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from analytics.core.paper.curves import Curve

# Blue and vermilion from Okabe and Ito's colour-blind safe palette.
_STYLES = (
    ("#0072B2", "o", "-"),
    ("#D55E00", "s", "-"),
    ("#0072B2", "^", "--"),
    ("#D55E00", "D", "--"),
)


def draw(curve: Curve, folder: Path) -> Path:
    """Write one PNG, and return its path."""
    figure = Figure(figsize=(7.5, 5), dpi=130, layout="constrained")
    axes = figure.subplots()
    for (label, ranks), (colour, marker, dash) in zip(curve.lines.items(), _STYLES, strict=False):
        axes.plot(curve.x, ranks, label=label, color=colour, marker=marker, linestyle=dash, ms=5)
    axes.set(title=f"{curve.title} (simulated)", xlabel=curve.x_label, ylabel=curve.y_label)
    axes.set(yscale="log", xscale="log" if curve.log_x else "linear")
    axes.set_ylim(bottom=0.85, top=2.5 * axes.get_ylim()[1])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    x, note = curve.paper_mark
    axes.axvline(x, color="0.35", linestyle=":")
    axes.text(x, 0.98, f" {note}", transform=axes.get_xaxis_transform(), va="top", color="0.25")
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    path = folder / f"rank-by-{curve.name}.png"
    figure.savefig(path)
    return path
