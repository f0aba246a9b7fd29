"""Compiling a loop once, and again after any change to the code that goes into it."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit

# A loop takes in functions and constants from these folders, and Numba watches only its own file.
_SOURCES = ("retrieval/core/*.py", "mugshots/core/looks.py", "mugshots/core/scale.py")
_FILES = sorted(file for pattern in _SOURCES for file in Path(__file__).parents[2].glob(pattern))
_VERSION = sha256(b"".join(file.read_bytes() for file in _FILES)).hexdigest()[:16]


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Numba names its cache after the function, so each version of the code gets its own."""
    function.__qualname__ += f"_{_VERSION}"
    return njit(cache=True, nogil=True)(function)
