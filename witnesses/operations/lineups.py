"""Staff build a lineup and start it. What the witness does in it is in picks.py."""

from uuid import UUID

from accounts.acts import Act, operation, slow_operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from witnesses import instructions
from witnesses.events.lineups import (
    FillerSwapped,
    LineupBuilt,
    LineupDiscarded,
    LineupPrinted,
)
from witnesses.events.sessions import Conditions
from witnesses.events.viewings import Shown
from witnesses.limits import checked_text
from witnesses.models import Lineup, Suspect, Witness
from witnesses.operations import overrides, start_obstacles
from witnesses.operations.drawing import draw
from witnesses.operations.sessions import open_session, record_conditions
from witnesses.queries import fillers
from witnesses.queries.access import find
from witnesses.queries.faces import displayable
from witnesses.queries.obstacles import refuse
from witnesses.queries.sessions import has_seen
from witnesses.terms import Kind, Waiver

ALTERNATIVES = 18


@slow_operation(Right.WORK_CASES)
def build_lineup(
    act: Act, *, witness: UUID, suspect: UUID, grounds: str, independent: bool
) -> UUID:
    """`independent` declares that the grounds do not rest on any witness's pick."""
    row, person = find(act, Witness, witness), find(act, Suspect, suspect)
    if person.case != row.case:
        raise Invalid("The suspect belongs to another case.", field="suspect")
    grounds = checked_text(grounds, "grounds")
    if not independent:
        raise Invalid(
            "A lineup needs grounds that are independent of any pick.", field="independent"
        )
    refuse(start_obstacles.build_obstacles(row, person))
    brief = fillers.Brief.first(witness, person)
    found = fillers.suggest(brief, count=act.department.lineup_fillers)
    refuse(start_obstacles.filler_obstacles(row, brief, found))
    return _build(act, brief, grounds, [*found.matching, *found.nearest])


def _may_differ(brief: fillers.Brief) -> bool:
    return overrides.in_hand(brief.witness, Waiver.UNLIKE, brief.suspect.id) is not None


@operation(Right.WORK_CASES)
def _build(act: Act, brief: fillers.Brief, grounds: str, chosen: list[Shown]) -> UUID:
    refuse(start_obstacles.suspect_obstacles(find(act, Suspect, brief.suspect.id)))
    _log_search(act, brief.suspect)
    built = LineupBuilt(
        witness=brief.witness,
        suspect=brief.suspect.id,
        grounds=grounds,
        mode=act.department.lineup_mode,
        description=dict(brief.description),
        suspect_photo=brief.suspect_photo,
        fillers=tuple(chosen),
    )
    return act.create(built)


def alternatives(act: Act, *, lineup: UUID) -> list[Shown]:
    """Who could take a filler's place, best first. Those swapped out before come last."""
    act.require(Right.WORK_CASES)
    row = _draft(act, lineup)
    if not displayable(act.department, [row.members[0].photo]):
        raise Conflict(start_obstacles.SUSPECT_WITHDRAWN)
    brief = fillers.Brief.of(row)
    found = fillers.suggest(
        brief,
        count=ALTERNATIVES + len(row.passed_over),
        without=[member.offender for member in row.members],
    )
    _log_search(act, row.suspect)
    taken = {member.sha256 for member in row.members}
    offered = [*found.matching, *(found.nearest if _may_differ(brief) else ())]
    fresh = (each for each in offered if each.sha256 not in taken)
    return sorted(fresh, key=lambda each: each.offender in row.passed_over)


@slow_operation(Right.WORK_CASES)
def swap_filler(act: Act, *, lineup: UUID, number: int, photo: UUID | None = None) -> UUID:
    """Replace filler `number`, from 1, with one of the alternatives: by default the best."""
    version = act.version_of(lineup)
    offered = [each for each in alternatives(act, lineup=lineup) if photo in (None, each.photo)]
    if not offered:
        raise Conflict(
            "That person cannot be a filler here."
            if photo
            else "No one else in the gallery would make a fair filler."
        )
    return _swap(act, lineup, number, offered[0], version)


@operation(Right.WORK_CASES)
def _swap(act: Act, lineup: UUID, number: int, filler: Shown, version: int) -> UUID:
    if not 1 <= number <= len(_draft(act, lineup).fillers):
        raise Invalid("The lineup has no filler with this number.", field="number")
    return act.append(lineup, FillerSwapped(number=number, filler=filler), version)


@operation(Right.WORK_CASES)
def discard_lineup(act: Act, *, lineup: UUID, reason: str) -> UUID:
    _draft(act, lineup)
    return act.append(lineup, LineupDiscarded(reason=checked_text(reason, "reason")))


def repeats_suspect(lineup: Lineup) -> bool:
    return has_seen(lineup.witness_id, lineup.suspect, lineup.members[0].sha256)


@operation(Right.WORK_CASES)
def start_lineup(act: Act, *, lineup: UUID, conditions: Conditions, on_paper: bool = False) -> UUID:
    """Draw the order and open the witness session that presents it. Returns that session."""
    row = find(act, Lineup, lineup)
    refuse(start_obstacles.presenting_obstacles(row))
    session = open_session(act, row.witness, row.suspect.perpetrator, Kind.LINEUP)
    record_conditions(act, session=session, conditions=conditions)
    order = draw(act, row, session, on_paper=on_paper)
    if on_paper:
        act.append(session, LineupPrinted(photos=order, instructions_version=instructions.VERSION))
    return session


def _draft(act: Act, lineup: UUID) -> Lineup:
    row = find(act, Lineup, lineup)
    refuse(start_obstacles.draft_obstacles(row))
    return row


def _log_search(act: Act, suspect: Suspect) -> None:
    log_access(act, what=Access.What.SEARCHED, case=suspect.case_id, note="fillers for a lineup")
