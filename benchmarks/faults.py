"""Make an operator's slips, then kill each part under load. Nothing may be lost or doubled.

    python -m benchmarks.faults

It exits 1 if a check fails. Linux only; filling a disk needs root, to mount a tiny one.
"""

import sys

from benchmarks.fault_slips import drill_slips
from benchmarks.harness import installation

if __name__ == "__main__":
    drill_slips()
    with installation():
        from benchmarks.fault_drill import drill

        sys.exit(0 if drill() else 1)
