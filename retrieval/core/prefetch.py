"""A hint to the processor, for compiled loops that know what they will read next."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

CACHE_LINE = 64


def _type_prefetch(_context: Any, address: Any) -> Any:
    """LLVM's portable prefetch. It never faults, whatever the address."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        read, second_level, data = number(0), number(2), number(1)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), read, second_level, data])

    return types.void(types.int64), generate


_prefetch_line: Any = intrinsic(_type_prefetch)


@njit(inline="always")
def prefetch(address: int | np.int64, size: int) -> None:
    """Start loading so many bytes, without waiting for them."""
    for line in range(0, size, CACHE_LINE):
        _prefetch_line(address + line)
