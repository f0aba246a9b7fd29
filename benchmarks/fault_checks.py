"""How a step of the fault drill fails."""

import time
from collections.abc import Callable

from benchmarks.served import PATIENCE


def require(holds: object, problem: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {problem}")


def until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        require(time.monotonic() < deadline, "the system did not recover by itself")
        time.sleep(0.05)
