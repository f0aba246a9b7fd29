"""Time every page, admin page, API call and command on simulated galleries of several sizes.

    python -m benchmarks.speed

Needs the `benchmarks` dependency group. A million photos take about an hour and 20 GB of disk.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from benchmarks.harness import installation

Figures = dict[str, dict[str, float]]
PARTS = ["http", "crowd", "commands"]


def measure(size: int, parts: list[str], keep: Path | None) -> Figures:
    with installation(keep and keep.resolve() / str(size)) as servers:
        return import_module("benchmarks.speed_survey").survey(servers, size, parts)


def summary(figures: dict[int, Figures]) -> str:
    small, large = figures[min(figures)], figures[max(figures)]
    pages = small.get("page seconds", {}).keys() & large.get("page seconds", {}).keys()
    growth = {page: large["page seconds"][page] / small["page seconds"][page] for page in pages}
    lines = [f"{'Photos':60}" + "".join(f"{size:12,}" for size in figures)]
    for group, rows in large.items():
        names = list(rows)
        if group == "page seconds":
            names = list(
                dict.fromkeys(
                    [*sorted(pages, key=growth.get)[:-6:-1], *sorted(pages, key=rows.get)[:-6:-1]]
                )
            )
            group = f"{group}: of {len(pages)} addresses, the five that grew most, then the slowest"
        lines.append(f"\n{group}")
        for name in names:
            values = (each.get(group.partition(":")[0], {}).get(name) for each in figures.values())
            lines.append(
                f"  {name[:58]:58}"
                + "".join(f"{'':12}" if v is None else f"{v:12,.3f}" for v in values)
            )
    if not (writes := large.get("write seconds")):
        return "\n".join(lines)
    lines.append(f"\nLargest growth of a page: {max(growth.values()):.1f} times")
    searches = [page for page in pages if "/people/?" in page]
    slowest = max(large["page seconds"][page] for page in searches)
    lines.append(
        f"Of {len(searches)} people searches, the slowest takes {slowest:.3f} s, "
        f"and the largest growth is {max(map(growth.__getitem__, searches)):.1f} times"
    )
    lines.append(
        f"A whole search over faiss's scan: {writes['search'] / writes['faiss scan']:.1f} times"
    )
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--parts", choices=PARTS, nargs="*", default=PARTS)
    parser.add_argument("--keep", type=Path, help="keep the galleries here, to measure them again")
    parser.add_argument("--out", type=Path, help="write every figure here, as JSON")
    arguments = parser.parse_args()
    found, sizes = {}, sorted(arguments.sizes)
    for size in sizes:
        parts = [part for part in arguments.parts if part != "crowd" or size == sizes[-1]]
        # A process for each, since Django can be set up only once.
        with ProcessPoolExecutor(1) as process:
            found[size] = process.submit(measure, size, parts, arguments.keep).result()
    if arguments.out:
        arguments.out.write_text(json.dumps(found, indent=1))
    print(summary(found))
