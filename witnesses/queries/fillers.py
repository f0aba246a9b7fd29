"""Finding a lineup's fillers in the gallery, and judging the lineup that they make."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from uuid import UUID

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from ledger.refusals import Conflict
from mugshots.models import Coding, Offender, Photo
from mugshots.queries import current_catalogue, same_people
from retrieval import searches
from retrieval.filters import SearchFilters
from retrieval.queries import candidates, searchable
from witnesses.core import lineups as maths
from witnesses.events import Fairness, Shown
from witnesses.models import Lineup, Showing, Suspect
from witnesses.queries.sessions import people_in, shown_to

# Drawn from each of two rankings: by the description, and by the suspect's own looks.
POOL = 100


@dataclass(frozen=True)
class Brief:
    """What fillers are chosen for."""

    witness: UUID
    suspect: Suspect
    suspect_photo: Shown
    description: Mapping[str, int]

    @classmethod
    def of(cls, lineup: Lineup) -> "Brief":
        return cls(lineup.witness_id, lineup.suspect, lineup.members[0], lineup.description)


def photo_of(suspect: Suspect) -> Shown:
    """The one nearest the incident, as in a viewing."""
    if suspect.offender is None:
        return Shown(offender=suspect.id, photo=suspect.id, sha256=suspect.shown_sha256)
    photos = searchable(suspect.department).filter(
        booking__offender__in=same_people(suspect.department_id, [suspect.offender])
    )

    def distance(photo: Photo) -> tuple[float, int]:
        day = photo.taken_on or photo.booking.booked_on
        return abs((day - suspect.case.occurred_on).days) if day else np.inf, -photo.position

    best = min(
        photos.exclude(shown_sha256="").select_related("booking"), key=distance, default=None
    )
    if best is None:
        raise Conflict("The gallery has no photo of this person that may be shown.")
    return Shown(offender=best.booking.offender_id, photo=best.id, sha256=best.shown_sha256)


def portrait_of(suspect: Suspect) -> str:
    """The hash of that photo, or "" for the placeholder."""
    try:
        return photo_of(suspect).sha256
    except Conflict:
        return ""


def barred(brief: Brief) -> set[UUID]:
    """A filler is unknown to the witness, and neither a suspect nor a lead in the case."""
    case = brief.suspect.case
    marked = Showing.objects.filter(~Q(verdict=""), session__case=case)
    known = {
        *people_in(shown_to(brief.witness)),
        *people_in(marked),
        *(suspect.person for suspect in case.suspects.all()),
        *case.sessions.exclude(finding_about=None).values_list("finding_about", flat=True),
    }
    return same_people(case.department_id, [person for person in known if person])


def suggest(brief: Brief, *, without: Collection[UUID] = ()) -> list[Shown]:
    """Everyone found who would make a fair filler, best first."""
    suspect = brief.suspect
    catalogue = current_catalogue(suspect.department_id)
    recorded = Offender.objects.filter(id__in=[suspect.offender]).values_list("sex", flat=True)
    wanted = searches.Description(
        catalogue,
        suspect.case.occurred_on,
        brief.description,
        filters=SearchFilters(sex=recorded.first() or suspect.sex),
        excluded=barred(brief).union(without),
        seed=brief.witness.int % 2**48,
    )
    own = _suspect_looks(brief)
    alike = replace(wanted, answers={key: round(value) for key, value in own.items()})
    found = {
        each.photo: each.offender
        for description in (wanted, alike)
        if description.answers
        for each in candidates(suspect.department, searches.rank(description, count=POOL).photos)
    }
    photos = (
        searchable(suspect.department)
        .filter(id__in=found)
        .exclude(shown_sha256__in=["", brief.suspect_photo.sha256])
    )
    # By hash, so that one image filed under two people appears once.
    pool = list(
        {
            sha: (id, sha)
            for id, sha in photos.order_by("position").values_list("id", "shown_sha256")
        }.values()
    )
    looks = _looks([id for id, _ in pool])
    table = _table(catalogue.keys, [brief.description, own, *(looks[id] for id, _ in pool)])
    return [
        Shown(offender=found[pool[row][0]], photo=pool[row][0], sha256=pool[row][1])
        for row in maths.best_fillers(table[0], table[1], table[2:])
    ]


def fairness(lineup: Lineup) -> Fairness | None:
    """None while no one has rated the suspect's photo on a feature that the witness described."""
    own = _suspect_looks(Brief.of(lineup))
    keys = [key for key in lineup.description if key in own]
    if not keys:
        return None
    photos = [filler.photo for filler in lineup.members[1:]]
    looks = _looks(photos)
    table = _table(keys, [lineup.description, own, *(looks[photo] for photo in photos)])
    shares = maths.mock_witness_shares(table[0], table[1:])
    entries = current_catalogue(lineup.department_id).entries
    return Fairness(
        suspect_share=round(float(shares[0]), 3),
        effective_size=round(maths.effective_size(shares), 2),
        stands_out=tuple(entries[keys[i]].label for i in maths.stands_out(table[1], table[2:])),
    )


def _suspect_looks(brief: Brief) -> dict[str, float]:
    photo = brief.suspect_photo.photo
    return brief.suspect.looks | _looks([photo])[photo]


def _looks(photos: Collection[UUID]) -> dict[UUID, dict[str, float]]:
    """Each photo's mean coding by feature."""
    levels: dict[UUID, dict[str, list[int]]] = {photo: defaultdict(list) for photo in photos}
    for coding in Coding.objects.filter(photo__in=photos, withdrawn=False).prefetch_related(
        "catalogue"
    ):
        for key, value in coding.values.items():
            if value:
                levels[coding.photo_id][key].append(value)
    return {photo: {key: fmean(each) for key, each in own.items()} for photo, own in levels.items()}


def _table(keys: Sequence[str], rows: Sequence[Mapping[str, float]]) -> NDArray[np.float64]:
    return np.array([[row.get(key, np.nan) for key in keys] for row in rows], dtype=np.float64)
