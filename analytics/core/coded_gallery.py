"""The evidence as measures and selection see it: searchable, coded photos and their searches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, Searches
from analytics.core.information import correlation, histogram
from analytics.core.rows import BLOCK, moments, usable_codings
from retrieval.core.matrix import to_code


@dataclass(frozen=True)
class CodedGallery:
    """N searchable photos with at least one feature coded, in the evidence's order."""

    row_of_photo: NDArray[np.int64]  # (P,) row here, or -1
    person: NDArray[np.int64]  # (N,)
    taken: NDArray[np.int32]  # (N,)
    codes: NDArray[np.uint8]  # (N, F) the mean coding in the live ranker's steps, or BLANK
    # (N, F) the same as a level, or BLANK. A half goes the way of the first coding,
    # because always rounding up, or to even, would bend the distribution.
    levels: NDArray[np.uint8]

    @classmethod
    def of(cls, evidence: Evidence) -> "CodedGallery":
        photos, codings = evidence.photos, evidence.codings
        used = np.flatnonzero(usable_codings(evidence))
        used = used[np.argsort(codings.photo[used], kind="stable")]
        kept, starts, row = np.unique(codings.photo[used], return_index=True, return_inverse=True)
        row_of_photo = np.full(len(photos.key), -1)
        row_of_photo[kept] = np.arange(len(kept))
        codes, levels = np.empty((2, len(kept), codings.values.shape[1]), dtype=np.uint8)
        for start in range(0, len(kept), BLOCK):
            block = slice(start, start + BLOCK)
            own = slice(*np.searchsorted(row, [block.start, block.stop]))
            first = codings.values[used[starts[block]]]
            count, total, _ = moments(codings.values[used[own]], row[own] - start, len(first))
            mean = total / np.maximum(count, 1)
            codes[block] = to_code(mean) * (count > 0)
            levels[block] = np.where(first >= mean, np.floor(mean + 0.5), np.ceil(mean - 0.5))
        return cls(row_of_photo, photos.person[kept], photos.taken[kept], codes, levels)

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
