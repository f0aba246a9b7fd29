"""Which row a waiting photo belongs to, by the file names that rows gave. In doubt, to none.

A name such as IMG_0001.jpg may be someone else's every night, so a name alone is never enough.
"""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from feed.waiting_room import WaitingPhoto
from mugshots.importing import photo_names
from mugshots.models.imports import ExpectedPhoto

# Less than the time between two nights' files.
SAME_NIGHT = timedelta(hours=12)
# A name with this many digits is a serial number or a time, which is not used twice.
_UNIQUE = re.compile(r"(?:\D*\d){6}")

Fit = tuple[int, bool, bool, bool]


@dataclass(frozen=True, eq=False)
class Claim:
    row: ExpectedPhoto
    # Whose booking it is. None if the row was rejected.
    offender: UUID | None
    # Whether the booking has fewer photos than its row names.
    wanting: bool


@dataclass(frozen=True, eq=False)
class Candidate:
    photo: WaitingPhoto
    traits: Mapping[str, str]
    # Whoever has this very photo in the gallery already.
    holders: Set[UUID]

    def fit(self, claim: Claim) -> Fit | None:
        """Greater is surer, and None is no fit."""
        row, photo = claim.row, self.photo
        same_folder = row.folder == self.traits["folder"]
        if row.folder_pattern == self.traits["folder_pattern"] and not same_folder:
            return None
        together = (
            photo.deliveries.index(row.delivery) + 1 if row.delivery in photo.deliveries else 0
        )
        apart = min(abs(photo.arrived_at - at) for at in (row.arrived_at, row.written_at))
        timely = apart <= SAME_NIGHT or _UNIQUE.match(photo_names.stem(photo.name))
        # 412/front.jpg holds its number only as long as it is in that folder.
        numbered = row.numbered and (same_folder or re.search(r"\d", photo_names.stem(photo.name)))
        if self.holders and not (numbered or claim.offender in self.holders):
            # A repeat must not pass for the next person to be given its name.
            return None
        if not (together or numbered or self.holders or (claim.wanting and timely)):
            return None
        return together, same_folder, row.name == self.traits["name"], claim.wanting


def claims_on(
    photo: Candidate, rivals: Sequence[Candidate], claims: Sequence[Claim]
) -> list[Claim]:
    """Those that it surely meets. The photos and the claims all have one name."""
    fits = {claim: fit for claim in claims if (fit := photo.fit(claim))}
    best = [claim for claim in fits if fits[claim] == max(fits.values())]
    if len({claim.offender for claim in best}) > 1:
        return []
    others = [each for each in rivals if each.photo.sha256 != photo.photo.sha256]
    return [
        claim
        for claim in best
        # A second photo under its booking's own number is a retake.
        if (claim.row.numbered and fits[claim][1])
        or all((rival := each.fit(claim)) is None or rival < fits[claim] for each in others)
    ]
