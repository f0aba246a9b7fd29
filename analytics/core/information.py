"""Entropy, mutual information and correlation of five-point levels. Information is in bits."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, entr

from analytics.core.rows import BLOCK
from mugshots.core.scale import BLANK, HIGHEST

LN2 = float(np.log(2))
# A level or BLANK: the size of an axis that is indexed by a cell's value.
SYMBOLS = HIGHEST + 1


def histogram(levels: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Rows of an (N, F) matrix at each level, shape (F, SYMBOLS). Column BLANK counts blanks."""
    return np.stack([(levels == level).sum(axis=0) for level in range(SYMBOLS)], axis=1)


def correlation(levels: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Pearson r of each pair of columns over the rows that hold both, and the number of those.

    `levels` has shape (N, F) and both results (F, F). r is NaN where a column does not vary.
    """
    n, sums, squares, products = np.zeros((4, levels.shape[1], levels.shape[1]))
    for start in range(0, len(levels), BLOCK):
        # A block's sums are whole numbers below 2**24, so single precision is exact.
        x = levels[start : start + BLOCK].astype(np.float32)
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
    """H(rows) + H(columns) - H(cells) for each table of a stack, corrected for small samples.

    The plug-in estimate finds half a bit in 25 pairs that are pure chance. So the entropies are
    Grassberger's, and the result is held between 0 and the plug-in estimate. Shape (F,).
    """
    cells = tables.reshape(len(tables), tables.shape[1] * tables.shape[2])
    rows, columns = tables.sum(axis=2), tables.sum(axis=1)
    plug_in, corrected = (h(rows) + h(columns) - h(cells) for h in (entropy, _grassberger))
    return np.maximum(np.minimum(corrected, plug_in), 0)


def _grassberger(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """ln N - sum of n G(n) / N in bits, where G(n) = ln 2 + digamma(floor(n / 2) + 1/2)."""
    total = np.maximum(counts.sum(axis=-1), 1)
    weighted = (counts * (LN2 + digamma(counts // 2 + 0.5))).sum(axis=-1)
    return np.asarray((np.log(total) - weighted / total) / LN2)
