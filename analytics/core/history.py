"""A gallery's photos and codings with when each arrived, so that it can be grown again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.records import Codings, Photos


@dataclass(frozen=True)
class History:
    """Both oldest first. A photo's key is the ledger position at which it was added."""

    photos: Photos
    codings: Codings
    position: NDArray[np.int64]  # (C,) at which each coding was made
    month: NDArray[np.int64]  # (C,) likewise, in months since the year 0

    def regrown(self, model: Model, positions: Iterable[int]) -> Iterator[Gallery]:
        """One gallery, as it stood at each of these rising positions in turn."""
        gallery, photos, codings = Gallery(model), 0, 0
        for position in positions:
            added = int(np.searchsorted(self.photos.key, position, side="right"))
            made = int(np.searchsorted(self.position, position, side="right"))
            if (added, made) != (photos, codings):
                touched = np.arange(added) >= photos
                touched[self.codings.photo[codings:made]] = True
                gallery.put(*self._part(touched, made))
                photos, codings = added, made
            yield gallery

    def _part(self, touched: NDArray[np.bool_], made: int) -> tuple[Photos, Codings]:
        rows, codings = np.flatnonzero(touched), self.codings
        own = np.flatnonzero(touched[codings.photo[:made]])
        return (
            Photos(**{f.name: getattr(self.photos, f.name)[rows] for f in fields(Photos)}),
            Codings(
                np.searchsorted(rows, codings.photo[own]), codings.rater[own], codings.values[own]
            ),
        )
