"""Building a lineup, with whatever of its case, witness, suspect and description is new."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from accounts.acts import Act, operation, slow_operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from mugshots.core.keys import folded
from mugshots.events.photos import Framing
from witnesses import instructions
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.events.lineup_changes import LineupCopied, LineupPhotosChanged, SuspectPhotoChosen
from witnesses.events.lineups import LineupBuilt, LineupPrinted
from witnesses.events.sessions import Conditions
from witnesses.events.viewings import Shown
from witnesses.limits import checked_text
from witnesses.models import Case, Lineup
from witnesses.operations import cases
from witnesses.operations.descriptions import checked_statement
from witnesses.operations.drawing import draw
from witnesses.operations.lineup_obstacles import plan_obstacles, presenting_obstacles
from witnesses.operations.paper_forms import record_paper_description
from witnesses.operations.sessions import open_session, record_conditions, start_session
from witnesses.operations.suspects import name_suspect
from witnesses.queries.access import find
from witnesses.queries.filler_search import Brief, FillerSearch
from witnesses.queries.lineup_plans import Plan
from witnesses.queries.nearest_photos import NO_PHOTO
from witnesses.queries.obstacles import refuse
from witnesses.terms import Kind


@dataclass(frozen=True)
class Words:
    """A witness's description as an officer took it down: by default this officer, just now."""

    text: str
    after_photos: bool
    taken_by: str = ""
    taken_at: datetime | None = None


@dataclass(frozen=True)
class NewRecords:
    """Each is made along with the lineup, or not at all."""

    case: CaseDetails | None = None
    restricted: bool = False
    witness: WitnessDetails | None = None
    words: Words | None = None


@slow_operation(Right.WORK_CASES)
def build_lineup(
    act: Act,
    *,
    witness: UUID | None = None,
    suspect: UUID | None = None,
    offender: UUID | None = None,
    like: UUID | None = None,
    case: UUID | None = None,
    perpetrator: int | None = None,
    new: NewRecords = NewRecords(),
    grounds: str = "",
    independent: bool = False,
    beside_drafts: bool = True,
) -> UUID:
    """For a `suspect`, for an `offender` who thereby becomes one, or `like` another lineup.

    `independent` declares that the grounds do not rest on any witness's pick. `beside_drafts`
    allows it although a lineup of this suspect is already waiting for this witness.
    """
    who = {"suspect": suspect, "offender": offender, "like": like}
    plan = Plan.of(act, case=case, witness=witness, perpetrator=perpetrator, **who)
    _check(plan, new)
    if plan.like and not grounds:
        grounds, independent = plan.like.grounds, True
    grounds = checked_text(grounds, "grounds")
    if not independent:
        raise Invalid(
            "A lineup needs grounds that are independent of any pick.", field="independent"
        )
    refuse(plan_obstacles(plan, has_words=new.words is not None))
    members = [] if plan.like else _suggested(act, plan, new)
    return _build(act, plan, new, grounds, members, beside_drafts)


def _check(plan: Plan, new: NewRecords) -> None:
    if not (plan.suspect or plan.offender):
        raise Invalid("Say who the suspect is.", field="suspect")
    if bool(plan.case) == bool(new.case):
        raise Invalid("Give either a case on record, or a new one.", field="case")
    if bool(plan.witness) == bool(new.witness):
        raise Invalid("Give either a witness of the case, or a new one.", field="witness")
    if plan.case and not plan.perpetrator:
        raise Invalid("Say which of the case's perpetrators this is about.", field="perpetrator")
    if plan.like and plan.like.witness == plan.witness:
        raise Invalid("That lineup was built for this very witness.", field="witness")
    if new.words:
        checked_statement(new.words.text)


def _suggested(act: Act, plan: Plan, new: NewRecords) -> list[Shown]:
    """The suspect, then the fillers."""
    if not (photo := plan.photo(new.case.occurred_on if new.case else None)):
        raise Conflict(NO_PHOTO)
    brief = Brief(
        act.department,
        photo,
        case=plan.case,
        witness=plan.witness.id if plan.witness else None,
        suspect=plan.suspect,
        description=plan.description,
        words="\n".join(filter(None, [plan.words, new.words.text if new.words else ""])),
    )
    wanted = act.department.lineup_fillers
    fillers = FillerSearch(brief).suggested(wanted)
    if len(fillers) < wanted:
        raise Conflict(
            f"A lineup needs {wanted} fillers, and the gallery has only {len(fillers)} who have "
            "the suspect's recorded sex and are new to this witness. Add more photos."
        )
    return [photo, *fillers]


@operation(Right.WORK_CASES)
def _build(
    act: Act, plan: Plan, new: NewRecords, grounds: str, members: list[Shown], beside_drafts: bool
) -> UUID:
    plan = _recorded(act, plan, new, grounds)
    assert plan.witness and plan.suspect
    refuse(plan_obstacles(plan, has_words=False))
    if plan.draft and not beside_drafts:
        raise Conflict("A lineup of this suspect is already waiting for this witness.")
    suspect, *fillers = plan.like.members if plan.like else members
    built = LineupBuilt(
        witness=plan.witness.id,
        suspect=plan.suspect.id,
        grounds=grounds,
        mode=act.department.lineup_mode,
        description=dict(plan.description),
        suspect_photo=suspect,
        fillers=tuple(fillers),
    )
    lineup = act.create(built)
    if plan.like:
        _copy_changes(act, plan.like, lineup)
    else:
        log_search(act, plan.suspect.case_id)
    return lineup


def _recorded(act: Act, plan: Plan, new: NewRecords, grounds: str) -> Plan:
    """The plan afresh, once all that was new in it is on record."""
    if new.case:
        case = find(act, Case, cases.log_case(act, details=new.case, restricted=new.restricted))
    else:
        assert plan.case
        case = plan.case
    role = plan.perpetrator.number if plan.perpetrator else None
    if new.witness:
        if folded(new.witness.name) in map(folded, case.witnesses.values_list("name", flat=True)):
            raise Conflict("The case already has a witness of this name.", field="name")
        witness = cases.add_witness(act, case=case.id, details=new.witness)
    else:
        assert plan.witness
        witness = plan.witness.id
    if words := new.words:
        record_paper_description(
            act,
            session=start_session(act, witness=witness, perpetrator=role, kind=Kind.DESCRIPTION),
            text=words.text,
            answers={},
            taken_at=words.taken_at or act.at,
            taken_by=words.taken_by or str(act.user or "Mugbook"),
            after_photos=words.after_photos,
        )
    if plan.suspect:
        suspect = plan.suspect.id
    else:
        assert plan.offender
        suspect = name_suspect(
            act, case=case.id, perpetrator=role, offender=plan.offender.id, grounds=grounds
        )
    return Plan.of(act, witness=witness, suspect=suspect, like=plan.like.id if plan.like else None)


def _copy_changes(act: Act, original: Lineup, lineup: UUID) -> None:
    act.append(lineup, LineupCopied(original=original.id))
    if original.framing:
        crop = SuspectPhotoChosen(photo=original.members[0], framing=Framing(**original.framing))
        act.append(lineup, crop)
    if original.grey or original.covers:
        act.append(lineup, LineupPhotosChanged(grey=original.grey, covers=original.spots))


def log_search(act: Act, case: UUID) -> None:
    log_access(act, what=Access.What.SEARCHED, case=case, note="fillers for a lineup")


@operation(Right.WORK_CASES)
def start_lineup(act: Act, *, lineup: UUID, conditions: Conditions, on_paper: bool = False) -> UUID:
    """Draw the order and open the witness session that presents it. Returns that session."""
    row = find(act, Lineup, lineup)
    refuse(presenting_obstacles(row))
    session = open_session(act, row.witness, row.suspect.perpetrator, Kind.LINEUP)
    record_conditions(act, session=session, conditions=conditions)
    order = draw(act, row, session, on_paper=on_paper)
    if on_paper:
        act.append(
            session,
            LineupPrinted(
                photos=order, instructions_version=instructions.current_version(act.department.id)
            ),
        )
    return session
