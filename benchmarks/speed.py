"""Time every page, admin page, API call and command as one simulated gallery grows.

    python -m benchmarks.speed [--sizes 1000 100000 1000000] [--out FILE]

Needs the `benchmarks` dependency group. A million photos take about half an hour and 10 GB of disk.
"""

import argparse
import json
from pathlib import Path

from benchmarks.harness import installation

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--out", type=Path, help="write every figure here, as JSON")
    parser.add_argument("--keep", type=Path, help="keep the installation here, to measure it again")
    parser.add_argument("--only", choices=["commands", "http"])
    arguments = parser.parse_args()
    with installation(arguments.keep and arguments.keep.resolve()) as servers:
        from benchmarks.speed_survey import summary, survey

        figures = survey(servers, sorted(arguments.sizes), arguments.only)
    if arguments.out:
        arguments.out.write_text(json.dumps(figures, indent=1))
    print(summary(figures))
