"""The evidence as measures and selection see it: searchable, coded photos and their searches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analytics.core.evidence import Evidence, Searches
from mugshots.core.scale import BLANK, HIGHEST

# A level or BLANK: the size of an axis that is indexed by a cell's value.
SYMBOLS = HIGHEST + 1
_BLOCK = 20_000


@dataclass(frozen=True)
class CodedGallery:
    """N searchable photos that have a coding, in the order of the evidence's P photos."""

    row_of_photo: NDArray[np.int64]  # (P,) row here, or -1
    person: NDArray[np.int64]  # (N,) numbered from 0 in order of first appearance
    taken: NDArray[np.int32]  # (N,)
    total: NDArray[np.uint16]  # (N, F) sum of the codings in which the feature was visible
    count: NDArray[np.uint16]  # (N, F) number of those
    # (N, F) the mean coding as a level, or BLANK. A half goes the way of the first coding,
    # because always rounding up, or to even, would bend the distribution.
    levels: NDArray[np.uint8]

    @classmethod
    def of(cls, evidence: Evidence) -> "CodedGallery":
        photos, codings = evidence.photos, evidence.codings
        used = np.flatnonzero(photos.searchable[codings.photo])
        kept, first, row = np.unique(codings.photo[used], return_index=True, return_inverse=True)
        row_of_photo = np.full(len(photos.key), -1)
        row_of_photo[kept] = np.arange(len(kept))
        summing = sparse.csr_array(
            (np.ones(len(used), dtype=np.uint16), (row, used)),
            shape=(len(kept), len(codings.photo)),
        )
        total = summing @ codings.values
        count = summing @ (codings.values != BLANK)
        up = (codings.values[used[first]] * count >= total) & (count > 0)
        levels = (2 * total + np.maximum(count, 1) - 1 + up) // np.maximum(2 * count, 1)
        _, appears, person = np.unique(photos.person[kept], return_index=True, return_inverse=True)
        return cls(
            row_of_photo=row_of_photo,
            person=np.argsort(np.argsort(appears))[person],
            taken=photos.taken[kept],
            total=total,
            count=count,
            levels=levels.astype(np.uint8),
        )

    def __len__(self) -> int:
        return len(self.person)

    @property
    def features(self) -> int:
        return int(self.levels.shape[1])

    def means(self, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        """Mean codings, shape (len(rows), F), NaN where no coder could see the feature."""
        count = self.count[rows]
        return self.total[rows] / np.where(count > 0, count, np.nan)

    def holding(self, searches: Searches) -> Searches:
        """The searches whose target is in this gallery."""
        return searches[self.row_of_photo[searches.target] >= 0]

    def independent(self, searches: Searches) -> Searches:
        """Of those, the ones that were not selected on the search's own success."""
        return self.holding(searches[~searches.led])

    def target_people(self, searches: Searches) -> NDArray[np.int64]:
        return self.person[self.row_of_photo[searches.target]]

    def target_levels(self, searches: Searches) -> NDArray[np.uint8]:
        return self.levels[self.row_of_photo[searches.target]]

    @cached_property
    def histogram(self) -> NDArray[np.int64]:
        """Photos at each level, shape (F, SYMBOLS). Column BLANK counts the not visible."""
        return np.stack([(self.levels == level).sum(axis=0) for level in range(SYMBOLS)], axis=1)

    @cached_property
    def correlation(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Pearson r of each pair of features over the photos that show both, and their number.

        Both have shape (F, F). r is NaN where either feature does not vary.
        """
        n, sums, squares, products = np.zeros((4, self.features, self.features))
        for start in range(0, len(self), _BLOCK):
            x = self.levels[start : start + _BLOCK].astype(np.float64)
            seen = (x != BLANK).astype(np.float64)
            n += seen.T @ seen
            sums += x.T @ seen
            squares += (x * x).T @ seen
            products += x.T @ x
        spread = n * squares - sums**2
        scale = np.sqrt(spread * spread.T)
        r = (n * products - sums * sums.T) / np.where(scale > 0, scale, np.nan)
        return r.clip(-1, 1), n
