"""Finding a lineup's fillers in the gallery, and judging the lineup that they make."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from uuid import UUID

import numpy as np
from django.db.models import Q

from ledger.refusals import Conflict
from mugshots.models import Photo
from mugshots.queries import current_catalogue, same_people
from retrieval import searches
from retrieval.filters import SearchFilters
from retrieval.queries import candidates, searchable
from witnesses.core import lineups as maths
from witnesses.events.lineups import Fairness
from witnesses.events.viewings import Shown
from witnesses.models import Lineup, Showing, Suspect
from witnesses.queries.appearance import Standard, coded_looks, recorded_sexes, table
from witnesses.queries.faces import displayable
from witnesses.queries.identities import identities
from witnesses.queries.sessions import first_description, people_in, shown_to
from witnesses.terms import CLOSED

# Images read for each filler wanted, in looking for the nearest who do not match.
SHORTLIST = 4
NO_PHOTO = "The gallery has no photo of this person that may be shown."


@dataclass(frozen=True)
class Brief:
    """What fillers are chosen for."""

    witness: UUID
    suspect: Suspect
    suspect_photo: Shown
    description: Mapping[str, int]

    @classmethod
    def first(cls, witness: UUID, suspect: Suspect) -> "Brief":
        """For a lineup that is yet to be built."""
        description = first_description(witness, suspect.perpetrator_id)
        return cls(witness, suspect, photo_of(suspect), description)

    @classmethod
    def of(cls, lineup: Lineup) -> "Brief":
        return cls(lineup.witness_id, lineup.suspect, lineup.members[0], lineup.description)

    def standard(self) -> Standard:
        return Standard.of(self.suspect, self.suspect_photo)


@dataclass(frozen=True)
class SuggestedFillers:
    """Each list is best first. All fit the description, and have the suspect's recorded sex."""

    matching: list[Shown]
    # Only if too few match: the nearest of the rest, with what they differ in.
    nearest: dict[Shown, list[str]]


def photo_of(suspect: Suspect) -> Shown:
    """The one nearest the incident, as in a viewing."""
    if suspect.shown_sha256:
        return Shown(offender=suspect.id, photo=suspect.id, sha256=suspect.shown_sha256)
    photos = searchable(suspect.department).filter(
        booking__offender__in=same_people(suspect.department_id, [suspect.person])
    )

    def distance(photo: Photo) -> tuple[float, int]:
        day = photo.taken_on or photo.booking.booked_on
        return abs((day - suspect.case.occurred_on).days) if day else np.inf, -photo.position

    best = min(
        photos.exclude(shown_sha256="").select_related("booking"), key=distance, default=None
    )
    if best is None:
        raise Conflict(NO_PHOTO)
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
    marked = Showing.objects.filter(~Q(verdict=""), session__case=case, session__stage__in=CLOSED)
    known = {
        *people_in(shown_to(brief.witness)),
        *people_in(marked),
        *(person for suspect in case.suspects.all() for person in identities(suspect)),
        *case.sessions.exclude(finding_about=None).values_list("finding_about", flat=True),
    }
    return same_people(case.department_id, [person for person in known if person])


def suggest(brief: Brief, *, count: int, without: Collection[UUID] = ()) -> SuggestedFillers:
    catalogue = current_catalogue(brief.suspect.department_id)
    standard = brief.standard()
    found = _pool(brief, standard, without)
    sexes = recorded_sexes([each.photo for each in found])
    pool = [each for each in found if standard.admits(sexes[each.photo])]
    looks = coded_looks([each.photo for each in pool])
    rows = [brief.description, standard.looks, *(looks[each.photo] for each in pool)]
    faces, salient = table(catalogue.keys, rows), np.isin(catalogue.keys, list(standard.matched))

    def fitting(matched: maths.Mask) -> list[Shown]:
        return [pool[row] for row in maths.best_fillers(faces[0], faces[1], faces[2:], matched)]

    def differing(each: Shown) -> list[str]:
        return standard.differences(each, looks[each.photo])

    # Lazily, since each image is read.
    matching = list(islice(filterfalse(differing, fitting(salient)), count))
    if len(matching) == count:
        return SuggestedFillers(matching, {})
    rest = [each for each in fitting(np.zeros_like(salient)) if each not in matching]
    rest.sort(key=lambda each: len(standard.misses(looks[each.photo])))
    nearest = sorted(rest[: SHORTLIST * count], key=lambda each: len(differing(each)))
    return SuggestedFillers(
        matching, {each: differing(each) for each in nearest[: count - len(matching)]}
    )


def _pool(brief: Brief, standard: Standard, without: Collection[UUID]) -> list[Shown]:
    suspect = brief.suspect
    wanted = searches.Description(
        current_catalogue(suspect.department_id),
        suspect.case.occurred_on,
        filters=SearchFilters(sex=standard.sex),
        excluded=barred(brief).union(without),
        seed=brief.witness.int % 2**48,
    )
    own = {key: round(value) for key, value in standard.looks.items() if value}
    ranked = (
        searches.rank(replace(wanted, answers=answers), count=maths.POOL).photos
        for answers in (brief.description, own, {key: own[key] for key in standard.matched})
        if answers
    )
    found = candidates(suspect.department, sorted(set().union(*ranked)))
    # By hash, so that one image filed under two people appears once.
    by_hash = {each.sha256: each for each in found}
    return [
        Shown(offender=each.offender, photo=each.photo, sha256=sha256)
        for sha256, each in by_hash.items()
        if sha256 not in ("", brief.suspect_photo.sha256)
    ]


def unfit(lineup: Lineup) -> dict[int, str]:
    """By number, the fillers that can no longer be used, and why."""
    brief, photos = Brief.of(lineup), [filler.photo for filler in lineup.members[1:]]
    known, allowed = barred(brief), displayable(lineup.department, photos)
    standard, sexes = brief.standard(), recorded_sexes(photos)
    found = {}
    for number, filler in enumerate(lineup.members[1:], start=1):
        if filler.photo not in allowed:
            found[number] = "may no longer be shown"
        elif filler.offender in known:
            found[number] = "is known to the witness or to the case"
        elif not standard.admits(sexes[filler.photo]):
            found[number] = "differs in recorded sex"
    return found


def differences(lineup: Lineup) -> dict[int, list[str]]:
    """By number, the fillers who differ from the suspect at a glance, and in what."""
    suspect, *others = lineup.members
    allowed = displayable(lineup.department, [member.photo for member in lineup.members])
    standard, looks = Brief.of(lineup).standard(), coded_looks(allowed)
    return {
        number: labels
        for number, filler in enumerate(others, start=1)
        if {suspect.photo, filler.photo} <= allowed
        and (labels := standard.differences(filler, looks[filler.photo]))
    }


def fairness(lineup: Lineup) -> Fairness | None:
    """None while no one has rated the suspect's photo on a feature that the witness described."""
    standard = Brief.of(lineup).standard()
    keys = [key for key in lineup.description if standard.looks.get(key)]
    if not keys:
        return None
    photos = [filler.photo for filler in lineup.members[1:]]
    looks = coded_looks(photos)
    faces = table(keys, [lineup.description, standard.looks, *(looks[photo] for photo in photos)])
    shares = maths.mock_witness_shares(faces[0], faces[1:])
    entries = current_catalogue(lineup.department_id).entries
    unlike = dict.fromkeys(label for each in differences(lineup).values() for label in each)
    return Fairness(
        suspect_share=round(float(shares[0]), 3),
        effective_size=round(maths.effective_size(shares), 2),
        stands_out=tuple(entries[keys[i]].label for i in maths.stands_out(faces[1], faces[2:])),
        matched_on=tuple(label for label in standard.matched_on if label not in unlike),
        unlike_on=tuple(unlike),
    )
