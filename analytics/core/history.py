"""A gallery's photos and codings with when each arrived, so that it can be grown again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.rows import take, take_photos
from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.records import Codings, Photos
from retrieval.core.roster import Roster


@dataclass(frozen=True)
class Predictions:
    """Every one of the M predictions that were ever made, oldest first."""

    key: NDArray[np.int64]  # (M,) of the photo
    position: NDArray[np.int64]  # (M,)
    codes: NDArray[np.uint8]  # (M, F)


@dataclass(frozen=True)
class History:
    """Both oldest first. A photo's key is the ledger position at which it was added."""

    photos: Photos
    codings: Codings
    position: NDArray[np.int64]  # (C,) at which each coding was made
    month: NDArray[np.int64]  # (C,) likewise, in months since the year 0

    def regrown(
        self,
        model: Model,
        positions: Iterable[int],
        predictions: Predictions | None = None,
        roster: Roster | None = None,
    ) -> Iterator[Gallery]:
        """One gallery, as it stood at each of these rising positions in turn."""
        gallery, photos, codings, predicted = Gallery(model, roster), 0, 0, 0
        # Each photo's row in `predictions`, or -1.
        latest = np.full(len(self.photos.key), -1)
        for position in positions:
            added = int(np.searchsorted(self.photos.key, position, side="right"))
            made = int(np.searchsorted(self.position, position, side="right"))
            said = (
                int(np.searchsorted(predictions.position, position, "right")) if predictions else 0
            )
            if (added, made, said) != (photos, codings, predicted):
                touched = np.arange(added) >= photos
                touched[self.codings.photo[codings:made]] = True
                codes = None
                if predictions and said:
                    rows = np.searchsorted(self.photos.key, predictions.key[predicted:said])
                    np.maximum.at(latest, rows, np.arange(predicted, said))
                    touched[rows] = True
                    own = latest[:added][touched]
                    codes = predictions.codes[own] * (own >= 0)[:, None]
                gallery.put(*self._part(touched, made), codes)
                photos, codings, predicted = added, made, said
            yield gallery

    def _part(self, touched: NDArray[np.bool_], made: int) -> tuple[Photos, Codings]:
        rows = np.flatnonzero(touched)
        own = take(self.codings, np.flatnonzero(touched[self.codings.photo[:made]]))
        return take_photos(self.photos, rows), replace(own, photo=np.searchsorted(rows, own.photo))
