"""A study: a catalogue, a coded gallery, and searches split into training and test."""

from dataclasses import dataclass
from pathlib import Path

from analytics.core.evidence import Evidence, Searches
from mugshots.core.scale import Scale
from retrieval.core.records import Codings, Photos
from retrieval.core.roster import Roster


@dataclass(frozen=True)
class Study:
    scales: tuple[Scale, ...]
    # Coded photos in order of first appearance, then the uncoded. `Codings.photo` and
    # `Searches.target` index this.
    photo_names: tuple[str, ...]
    photo_files: dict[str, Path]
    rater_names: tuple[str, ...]  # `Codings.rater` indexes this
    photos: Photos
    codings: Codings
    train: Searches
    test: Searches
    train_names: tuple[str, ...]
    test_names: tuple[str, ...]

    @property
    def pictured(self) -> dict[int, Path]:
        """The files of the photos that have one, by row."""
        rows = enumerate(self.photo_names)
        return {row: self.photo_files[name] for row, name in rows if name in self.photo_files}

    def evidence(self, train: int | None = None) -> Evidence:
        """The codings and the first `train` training searches (all by default). No test row."""
        if train is not None and train < 0:
            raise ValueError("The number of training searches cannot be negative.")
        return Evidence(
            photos=self.photos,
            codings=self.codings,
            searches=self.train[:train],
            roster=Roster(tuple(scale.key for scale in self.scales)),
        )
