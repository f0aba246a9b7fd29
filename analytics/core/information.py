"""Entropy, mutual information and correlation of five-point levels. Information is in bits."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from mugshots.core.scale import BLANK, HIGHEST

LN2 = float(np.log(2))
# A level or BLANK: the size of an axis that is indexed by a cell's value.
SYMBOLS = HIGHEST + 1
_BLOCK = 20_000


def histogram(levels: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Rows of an (N, F) matrix at each level, shape (F, SYMBOLS). Column BLANK counts blanks."""
    return np.stack([(levels == level).sum(axis=0) for level in range(SYMBOLS)], axis=1)


def correlation(levels: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Pearson r of each pair of columns over the rows that hold both, and the number of those.

    `levels` has shape (N, F) and both results (F, F). r is NaN where a column does not vary.
    """
    n, sums, squares, products = np.zeros((4, levels.shape[1], levels.shape[1]))
    for start in range(0, len(levels), _BLOCK):
        # A block's sums are whole numbers below 2**24, so single precision is exact.
        x = levels[start : start + _BLOCK].astype(np.float32)
        seen = (x != BLANK).astype(np.float32)
        n += seen.T @ seen
        sums += x.T @ seen
        squares += (x * x).T @ seen
        products += x.T @ x
    spread = n * squares - sums**2
    scale = np.sqrt(spread * spread.T)
    r = (n * products - sums * sums.T) / np.where(scale > 0, scale, np.nan)
    return r.clip(-1, 1), n


def entropy(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Plug-in estimate, -sum p log2 p over the last axis. It is 0 where there are no counts."""
    share = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(entr(share).sum(axis=-1) / LN2)


def cross_tables(
    coded: NDArray[np.uint8], answers: NDArray[np.uint8], where: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """Counts by feature, coder's level and witness's answer, shape (F, SYMBOLS, SYMBOLS).

    The arguments have shape (S, F). A cell counts if `where` is set and the coder could see it.
    """
    features = coded.shape[1]
    cell = (np.arange(features) * SYMBOLS + coded) * SYMBOLS + answers
    counts = np.bincount(cell[where & (coded != BLANK)], minlength=features * SYMBOLS**2)
    return counts.reshape(features, SYMBOLS, SYMBOLS)


def mutual_information(tables: NDArray[np.int64]) -> NDArray[np.float64]:
    """H(coder) + H(witness) - H(both) for each table, less Miller and Madow's bias. Shape (F,).

    The plug-in estimate runs high by about (cells - rows - columns + 1) / (2 n ln 2), counting
    those that are occupied. The result is held between 0 and the plug-in estimate.
    """
    flat = tables.reshape(len(tables), tables.shape[1] * tables.shape[2])
    parts = (tables.sum(axis=2), tables.sum(axis=1), flat)
    coder, witness, both = map(entropy, parts)
    rows, columns, cells = ((part > 0).sum(axis=1) for part in parts)
    bias = (cells - rows - columns + 1).clip(0) / (2 * LN2 * tables.sum(axis=(1, 2)).clip(1))
    return np.maximum(coder + witness - both - bias, 0)
