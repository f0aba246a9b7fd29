"""The paper's experiment: a search whose target is known from the start."""

import secrets
from collections.abc import Iterator, Mapping
from datetime import date
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.models import Chain
from ledger.refusals import Conflict, Invalid
from mugshots import storage
from mugshots.models import Photo
from retrieval.particulars import Particulars
from retrieval.queries import searchable, showable
from witnesses.events.opening import DescriptionConfirmed
from witnesses.events.sessions import DrillStarted, TargetShown
from witnesses.events.viewings import SearchRun, StudyDrillScored
from witnesses.models import WitnessSession
from witnesses.operations.descriptions import give_answers
from witnesses.operations.session_guards import as_witness, session_at
from witnesses.operations.sessions import terms_now
from witnesses.operations.viewing import rank_answers
from witnesses.queries.obstacles import Obstacle
from witnesses.terms import Stage

MAX_DELAY_SECONDS = 3600
ABSENT_EVERY = 4
PROBES = 200
_NO_TARGET = "There is no photo to use as a target."


@operation(Right.RUN_DRILLS)
def start_drill(
    act: Act,
    *,
    photo: UUID | None = None,
    delay_seconds: int = 0,
    target_absent: bool | None = False,
) -> UUID:
    """For a volunteer. The target is this photo, or one drawn at random.

    An absent target is left out of the search. None leaves that to chance, unknown to anyone.
    """
    if not 0 <= delay_seconds <= MAX_DELAY_SECONDS:
        raise Invalid("The delay must be between 0 and 3,600 seconds.", field="delay_seconds")
    targets = _targets(act)
    target = targets.filter(id=photo).first() if photo else _any_of(act, targets)
    if target is None:
        raise Conflict(_NO_TARGET)
    if target_absent is None:
        target_absent = secrets.randbelow(ABSENT_EVERY) == 0
    return _start(act, target, trains=True, delay_seconds=delay_seconds, absent=target_absent)


def drill_obstacles(act: Act) -> Iterator[Obstacle]:
    if not _targets(act).exists():
        yield Obstacle(_NO_TARGET)


def _targets(act: Act) -> QuerySet[Photo]:
    return searchable(act.department).exclude(shown_sha256="")


@operation(None)
def show_target(act: Act) -> UUID:
    session = session_at(act, Stage.STATEMENT)
    if not session.is_drill or session.target_shown_at:
        raise Conflict(_("The face is shown only once."))
    assert session.target_photo
    shown = showable(act.department, [session.target_photo]).get(session.target_photo, "")
    if not storage.is_sound(act.department.id, shown):
        raise Conflict(_("That photo is no longer available. Please tell the officer."))
    return act.append(session.id, TargetShown())


def run_study_search(
    act: Act,
    *,
    name: str,
    photo: UUID,
    answers: Mapping[str, int | None],
    trains: bool,
    particulars: Particulars | None = None,
    incident: date | None = None,
) -> float | None:
    """Run one row of a study as a drill, through a worker, and return the target's rank."""
    drill = _start_study_drill(act, name, photo, answers, trains, particulars, incident)
    session = act.find(WitnessSession, drill)
    witness = as_witness(act, session)
    answered = session_at(witness, Stage.QUESTIONS)
    search = rank_answers(answered, patient=True)
    _score(witness, search, answered.version)
    return search.result.target_rank


@operation(Right.RUN_DRILLS)
def _start_study_drill(
    act: Act,
    name: str,
    photo: UUID,
    answers: Mapping[str, int | None],
    trains: bool,
    particulars: Particulars | None,
    incident: date | None,
) -> UUID:
    target = act.find(Photo, photo)
    # A study that is run twice must not count twice as evidence.
    earlier = WitnessSession.objects.filter(department=act.department, study_search=name)
    counted = earlier.exclude(study_search="").filter(trains=True, stage=Stage.FINISHED).exists()
    drill = _start(act, target, trains=trains and not counted, study_search=name, incident=incident)
    witness = as_witness(act, act.find(WitnessSession, drill))
    if particulars:
        # Nothing is derived from them, since a study gives its own answer on every scale.
        said = DescriptionConfirmed(
            decisions=(), answers={}, particulars=particulars.checked(), derived={}, on_paper=False
        )
        witness.append(drill, said)
    return give_answers(witness, answers=answers)


@operation(None)
def _score(act: Act, search: SearchRun, version: int) -> UUID:
    session = session_at(act, Stage.QUESTIONS)
    act.append(session.id, search, version)
    return act.append(session.id, StudyDrillScored())


def _any_of(act: Act, photos: QuerySet[Photo]) -> Photo | None:
    """Each is as likely as another. Probing the ledger's positions spares reading them all."""
    last = Chain.objects.get(id=act.department.id).position
    probes = [secrets.randbelow(last) + 1 for _ in range(PROBES)]
    shuffled = photos.order_by("?")
    return shuffled.filter(position__in=probes).first() or shuffled.first()


def _start(
    act: Act,
    target: Photo,
    *,
    trains: bool,
    delay_seconds: int = 0,
    study_search: str = "",
    absent: bool = False,
    incident: date | None = None,
) -> UUID:
    # With the incident on the photo's own date, it is this photo that the search will show.
    incident = incident or target.taken_on or target.booking.booked_on or act.today
    return act.create(
        DrillStarted(
            target=target.booking.offender_id,
            target_photo=target.id,
            target_absent=absent,
            delay_seconds=delay_seconds,
            study_search=study_search,
            terms=terms_now(act, incident=incident, trains=trains),
        )
    )
