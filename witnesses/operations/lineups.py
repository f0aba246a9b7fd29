"""Staff build a lineup and start it. What the witness does in it is in viewing.py."""

import secrets
from collections.abc import Iterable
from uuid import UUID

from accounts.acts import Act, operation, slow_operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from witnesses import events, instructions
from witnesses.events import Conditions, Shown
from witnesses.events.lineups import LineupPrinted
from witnesses.models import Lineup, Suspect, Witness
from witnesses.operations import overrides
from witnesses.operations.sessions import open_session, record_conditions
from witnesses.operations.typed import checked_text
from witnesses.queries import fillers
from witnesses.queries.access import find, require_open
from witnesses.queries.faces import displayable
from witnesses.queries.looks import Standard
from witnesses.queries.sessions import first_description, people_in, shown_to
from witnesses.terms import Kind, Waiver

ALTERNATIVES = 18
SUSPECT_WITHDRAWN = "The suspect's photo may no longer be shown. Discard this lineup."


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
    description = first_description(witness, person.perpetrator_id)
    if not description:
        raise Conflict(
            "Fillers must fit the witness's description, and this witness has not yet described "
            "this perpetrator on the scales. Take a description first."
        )
    brief = fillers.Brief(witness, person, fillers.photo_of(person), description)
    return _build(act, brief, grounds, _choose_fillers(brief, act.department.lineup_fillers))


def _choose_fillers(brief: fillers.Brief, wanted: int) -> list[Shown]:
    """Never padded unasked: a filler whom anyone can dismiss only makes a lineup look fair."""
    standard = _require_rated(brief)
    found = fillers.suggest(brief, count=wanted)
    if (fitting := len(found.matching) + len(found.nearest)) < wanted:
        unrecorded = " The suspect's sex is not recorded, so no one whose sex is can be a filler."
        raise Conflict(
            f"A lineup needs {wanted} fillers, and the search found only {fitting} who fit the "
            "description, have the suspect's recorded sex and are new to this witness."
            f"{unrecorded * (not standard.sex)} Add or code more photos."
        )
    if found.nearest and not _may_differ(brief):
        labels = dict.fromkeys(label for each in found.nearest.values() for label in each)
        raise overrides.NeedsOverride(
            f"A lineup needs {wanted} fillers, and the search found only {len(found.matching)} who "
            "also match the suspect at a glance. The next nearest differ in, or lack a coding of: "
            f"{_listed(labels)}. Add or code more photos, or request an override to use them."
        )
    return [*found.matching, *found.nearest]


def _may_differ(brief: fillers.Brief) -> bool:
    return overrides.in_hand(brief.witness, Waiver.UNLIKE, brief.suspect.id) is not None


@operation(Right.WORK_CASES)
def _build(act: Act, brief: fillers.Brief, grounds: str, chosen: list[Shown]) -> UUID:
    _require_standing(find(act, Suspect, brief.suspect.id))
    _log_search(act, brief.suspect)
    built = events.LineupBuilt(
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
        raise Conflict(SUSPECT_WITHDRAWN)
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
    return act.append(lineup, events.FillerSwapped(number=number, filler=filler), version)


@operation(Right.WORK_CASES)
def discard_lineup(act: Act, *, lineup: UUID, reason: str) -> UUID:
    _draft(act, lineup)
    return act.append(lineup, events.LineupDiscarded(reason=checked_text(reason, "reason")))


def repeats_suspect(lineup: Lineup) -> bool:
    seen, suspect = shown_to(lineup.witness_id), lineup.members[0]
    return suspect.offender in people_in(seen) or seen.filter(sha256=suspect.sha256).exists()


@operation(Right.WORK_CASES)
def start_lineup(act: Act, *, lineup: UUID, conditions: Conditions, on_paper: bool = False) -> UUID:
    """Draw the order and open the witness session that presents it. Returns that session."""
    row = _draft(act, lineup)
    _require_standing(row.suspect)
    if not displayable(act.department, [row.members[0].photo]):
        raise Conflict(SUSPECT_WITHDRAWN)
    _require_rated(fillers.Brief.of(row))
    if unfit := fillers.unfit(row):
        number, why = min(unfit.items())
        raise Conflict(f"Filler {number} can no longer be used: it {why}. Swap it for another.")
    session = open_session(act, row.witness, row.suspect.perpetrator, Kind.LINEUP)
    if repeats_suspect(row) and not overrides.use(
        act, session, row.witness_id, Waiver.REPEAT, row.suspect_id
    ):
        raise overrides.NeedsOverride(
            "This witness has already been shown the suspect. "
            "Showing them again needs a supervisor's override."
        )
    if (differing := fillers.differences(row)) and not overrides.use(
        act, session, row.witness_id, Waiver.UNLIKE, row.suspect_id
    ):
        number, labels = min(differing.items())
        raise overrides.NeedsOverride(
            f"Filler {number} differs from the suspect in {_listed(labels)}. "
            "Swap it for another, or request an override."
        )
    record_conditions(act, session=session, conditions=conditions)
    order = tuple(secrets.SystemRandom().sample(row.members, len(row.members)))
    fairness = fillers.fairness(row)
    act.append(
        session,
        events.LineupDrawn(lineup=lineup, order=order, on_paper=on_paper, fairness=fairness),
    )
    if on_paper:
        act.append(session, LineupPrinted(photos=order, instructions_version=instructions.VERSION))
    return session


def _draft(act: Act, lineup: UUID) -> Lineup:
    row = find(act, Lineup, lineup)
    if not row.is_draft:
        raise Conflict("This lineup has been started or discarded, so it cannot change.")
    return row


def _require_standing(suspect: Suspect) -> None:
    require_open(suspect.case)
    if suspect.cleared:
        raise Conflict("This person is no longer a suspect.")


def _require_rated(brief: fillers.Brief) -> Standard:
    standard = brief.standard()
    if standard.unrated:
        raise Conflict(
            "Fillers must match the suspect at a glance, and the suspect's photo has no rating of: "
            f"{_listed(standard.unrated)}. Rate the photo first, from the case's page."
        )
    return standard


def _listed(labels: Iterable[str]) -> str:
    return ", ".join(labels).lower()


def _log_search(act: Act, suspect: Suspect) -> None:
    log_access(act, what=Access.What.SEARCHED, case=suspect.case_id, note="fillers for a lineup")
