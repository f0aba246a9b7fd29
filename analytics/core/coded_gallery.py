"""The evidence as measures and selection see it: searchable, coded photos and their searches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analytics.core.evidence import Evidence, Searches
from analytics.core.information import correlation, histogram
from mugshots.core.scale import BLANK


@dataclass(frozen=True)
class CodedGallery:
    """N searchable photos with at least one feature coded, in the evidence's order."""

    row_of_photo: NDArray[np.int64]  # (P,) row here, or -1
    person: NDArray[np.int64]  # (N,)
    taken: NDArray[np.int32]  # (N,)
    total: NDArray[np.uint16]  # (N, F) sum of the codings in which the feature was visible
    count: NDArray[np.uint16]  # (N, F) number of those
    # (N, F) the mean coding as a level, or BLANK. A half goes the way of the first coding,
    # because always rounding up, or to even, would bend the distribution.
    levels: NDArray[np.uint8]

    @classmethod
    def of(cls, evidence: Evidence) -> "CodedGallery":
        photos, codings = evidence.photos, evidence.codings
        used = np.flatnonzero(photos.searchable[codings.photo] & codings.values.any(axis=1))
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
        return cls(
            row_of_photo=row_of_photo,
            person=photos.person[kept],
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
        return histogram(self.levels)

    @cached_property
    def correlation(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return correlation(self.levels)
