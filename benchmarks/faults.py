"""Kill each part under load, and check that nothing acknowledged is lost or doubled.

    python -m benchmarks.faults

It exits 1 if a check fails. Linux only; filling a disk needs root, to mount a tiny one.
"""

import sys

from benchmarks.harness import installation

if __name__ == "__main__":
    with installation():
        from benchmarks.fault_drill import drill

        sys.exit(0 if drill() else 1)
