"""Entropy and mutual information in bits, from counts."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from analytics.core.coded_gallery import SYMBOLS
from mugshots.core.scale import BLANK

LN2 = float(np.log(2))


def entropy(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Plug-in estimate, -sum p log2 p over the last axis. It is 0 where there are no counts."""
    share = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(entr(share).sum(axis=-1) / LN2)


def cross_tables(coded: NDArray[np.uint8], answers: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Counts by feature, coder's level and witness's answer, shape (F, SYMBOLS, SYMBOLS).

    Both arguments have shape (S, F). A pair counts only where neither side is BLANK.
    """
    features = coded.shape[1]
    cell = (np.arange(features) * SYMBOLS + coded) * SYMBOLS + answers
    both = (coded != BLANK) & (answers != BLANK)
    counts = np.bincount(cell[both], minlength=features * SYMBOLS**2)
    return counts.reshape(features, SYMBOLS, SYMBOLS)


def mutual_information(tables: NDArray[np.int64]) -> NDArray[np.float64]:
    """H(coder) + H(witness) - H(both) for each table, less Miller and Madow's bias. Shape (F,).

    The plug-in estimate runs high by about (cells - rows - columns + 1) / (2 n ln 2), counting
    those that are occupied. The result is held between 0 and the plug-in estimate.
    """
    parts = (tables.sum(axis=2), tables.sum(axis=1), tables.reshape(len(tables), -1))
    coder, witness, both = map(entropy, parts)
    rows, columns, cells = ((part > 0).sum(axis=1) for part in parts)
    bias = (cells - rows - columns + 1).clip(0) / (2 * LN2 * tables.sum(axis=(1, 2)).clip(1))
    return np.maximum(coder + witness - both - bias, 0)
