"""Changing a lineup that is yet to be presented. Any change makes its overrides lapse."""

from collections.abc import Sequence
from uuid import UUID

from accounts.acts import Act, operation, slow_operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.registry import Event
from mugshots import images, storage
from mugshots.events.photos import Framing
from mugshots.models import Photo
from mugshots.search.filters import PeopleFilters
from mugshots.search.finding import Search
from witnesses.events.lineup_changes import Cover, LineupPhotosChanged, SuspectPhotoChosen
from witnesses.events.lineups import FillerSwapped, LineupDiscarded
from witnesses.events.viewings import Shown
from witnesses.limits import checked_text
from witnesses.models import Lineup
from witnesses.operations import overrides
from witnesses.operations.lineup_obstacles import (
    changing_obstacles,
    draft_obstacles,
    suspect_photo_obstacles,
)
from witnesses.operations.lineups import log_search
from witnesses.queries.access import find
from witnesses.queries.filler_search import Candidate, FillerSearch
from witnesses.queries.lineup_photos import photos_of
from witnesses.queries.lineup_plans import search_for
from witnesses.queries.obstacles import refuse

CANDIDATES = 18
MOST_COVERS = 4
# As shares of the photo: a cover's least side, and the most that all of them may hide.
SMALLEST_COVER, MOST_COVERED = 0.02, 0.5


def candidates(
    act: Act,
    lineup: Lineup,
    search: FillerSearch,
    text: str = "",
    filters: PeopleFilters | None = None,
) -> list[Candidate]:
    """Who could take a filler's place, best first, among those whom a people search finds."""
    act.require(Right.WORK_CASES)
    refuse(draft_obstacles(lineup))
    refuse(suspect_photo_obstacles(lineup))
    among = Search(act, text, filters or PeopleFilters()) if text or filters else None
    log_search(act, lineup.case_id)
    return search.further(lineup.members[1:], count=CANDIDATES, among=among)


def alternatives(
    act: Act, *, lineup: UUID, text: str = "", filters: PeopleFilters | None = None
) -> list[Candidate]:
    """The candidates, with those who were swapped out before put last."""
    row = find(act, Lineup, lineup)
    return _fresh_first(row, candidates(act, row, search_for(row), text, filters))


def _fresh_first(row: Lineup, found: list[Candidate]) -> list[Candidate]:
    return sorted(found, key=lambda each: each.shown.offender in row.passed_over)


@slow_operation(Right.WORK_CASES)
def swap_filler(
    act: Act,
    *,
    lineup: UUID,
    number: int,
    photo: UUID | None = None,
    expected_version: int | None = None,
) -> UUID:
    """Replace filler `number`, from 1, with the person in `photo`, or else the best alternative."""
    version, row = _draft(act, lineup, expected_version)
    fillers = row.members[1:]
    if not 1 <= number <= len(fillers):
        raise Invalid("The lineup has no filler with this number.", field="number")
    if photo == fillers[number - 1].photo:
        return lineup
    refuse(suspect_photo_obstacles(row))
    search = search_for(row)
    filler = _filler_in(act, photo) if photo else _best(act, row, search, number)
    fillers[number - 1] = filler
    others = (each for index, each in enumerate(row.members) if index != number)
    if any(filler.offender == each.offender or filler.sha256 == each.sha256 for each in others):
        raise Conflict("That person cannot be a filler here: they are in the lineup already.")
    if why := search.unfit(fillers).get(number):
        raise Conflict(f"That person cannot be a filler here: filler {number} {why}.")
    return _change(act, lineup, FillerSwapped(number=number, filler=filler), version)


def _filler_in(act: Act, photo: UUID) -> Shown:
    held = Photo.objects.filter(department=act.department, id=photo).exclude(shown_sha256="")
    if not (row := held.select_related("booking").first()):
        raise Conflict("That person cannot be a filler here.")
    return Shown(offender=row.booking.offender_id, photo=row.id, sha256=row.shown_sha256)


def _best(act: Act, lineup: Lineup, search: FillerSearch, number: int) -> Shown:
    """Nobody has looked at them, so they must add no reason for an override."""
    fillers = lineup.members[1:]
    reasons = set(search.assess(fillers).reasons)
    for each in _fresh_first(lineup, candidates(act, lineup, search)):
        fillers[number - 1] = each.shown
        if reasons.issuperset(search.assess(fillers).reasons):
            return each.shown
    raise Conflict("No one else in the gallery would make a fair filler.")


@slow_operation(Right.WORK_CASES)
def choose_suspect_photo(
    act: Act,
    *,
    lineup: UUID,
    photo: UUID | None = None,
    framing: Framing | None = None,
    expected_version: int | None = None,
) -> UUID:
    """One of the suspect's photos, by default the present one, cropped for this lineup alone."""
    version, row = _draft(act, lineup, expected_version)
    wanted = photo or row.members[0].photo
    held = {each.photo: (each, record) for each, record in photos_of(row.suspect)}
    if wanted not in held:
        raise Invalid("That is not a photo of the suspect that may be shown.", field="photo")
    chosen, record = held[wanted]
    if framing:
        # A crop that cannot be made is refused now, and not when the witness is waiting.
        original = storage.read(act.department.id, (record or row.suspect).original_sha256)
        images.framed(original, framing)
    if (chosen, framing and framing.model_dump()) == (row.members[0], row.framing):
        return lineup
    return _change(act, lineup, SuspectPhotoChosen(photo=chosen, framing=framing), version)


@operation(Right.WORK_CASES)
def change_photos(
    act: Act,
    *,
    lineup: UUID,
    grey: bool | None = None,
    covers: Sequence[Cover] | None = None,
    expected_version: int | None = None,
) -> UUID:
    """Rule 26: for every photo alike, a later filler's too. None leaves either as it is."""
    version, row = _draft(act, lineup, expected_version)
    changed = LineupPhotosChanged(
        grey=row.grey if grey is None else grey,
        covers=row.spots if covers is None else _checked(covers),
    )
    if (changed.grey, changed.covers) == (row.grey, row.spots):
        return lineup
    return _change(act, lineup, changed, version)


def _checked(given: Sequence[Cover]) -> tuple[Cover, ...]:
    covers = tuple(dict.fromkeys(given))
    if len(covers) > MOST_COVERS:
        raise Invalid(f"A lineup can have at most {MOST_COVERS} covers.", field="covers")
    for each in covers:
        least = round(min(each.right - each.left, each.bottom - each.top), 6)
        if least < SMALLEST_COVER or min(each.box) < 0 or max(each.box) > 1:
            raise Invalid(
                f"A cover lies inside the photo, and spans at least {SMALLEST_COVER:.0%} of it "
                "each way.",
                field="covers",
            )
    if sum(each.area for each in covers) > MOST_COVERED:
        raise Invalid(f"Covers may hide at most {MOST_COVERED:.0%} of a photo.", field="covers")
    return covers


@operation(Right.WORK_CASES)
def discard_lineup(act: Act, *, lineup: UUID, reason: str) -> UUID:
    row = find(act, Lineup, lineup)
    refuse(draft_obstacles(row))
    act.append(lineup, LineupDiscarded(reason=checked_text(reason, "reason")))
    overrides.lapse(act, row)
    return lineup


def _draft(act: Act, lineup: UUID, expected_version: int | None) -> tuple[int, Lineup]:
    """With the version that a change must still find."""
    version, row = act.version_of(lineup), find(act, Lineup, lineup)
    refuse(changing_obstacles(row))
    return version if expected_version is None else expected_version, row


@operation(Right.WORK_CASES)
def _change(act: Act, lineup: UUID, change: Event, version: int) -> UUID:
    row = find(act, Lineup, lineup)
    refuse(changing_obstacles(row))
    act.append(lineup, change, version)
    overrides.lapse(act, row)
    return lineup
