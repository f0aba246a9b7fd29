"""Keeping, with a search, the gallery-wide figures that its costs rested on. They name no one."""

import zlib
from base64 import b64decode, b64encode

import numpy as np
from numpy.typing import NDArray

from retrieval.core.records import Query


def pack(shares: NDArray[np.float64], query: Query) -> str:
    """The answered features' rows of `shares`, shape (F, codes), as text."""
    return b64encode(zlib.compress(shares[query.answers > 0].astype("<f4").tobytes(), 1)).decode()


def unpack(packed: str, query: Query) -> NDArray[np.float64]:
    """Shape (F, codes), with zeros for the features that were not answered."""
    answered = query.answers > 0
    rows = np.frombuffer(zlib.decompress(b64decode(packed)), "<f4").reshape(answered.sum(), -1)
    shares = np.zeros((len(answered), rows.shape[1]))
    shares[answered] = rows
    return shares
