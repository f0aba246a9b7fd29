"""How far a new department has got with setting itself up."""

from dataclasses import dataclass
from uuid import UUID, uuid5

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from mugshots.models import Booking, Photo
from mugshots.predictions.models import Predictor
from mugshots.predictions.status import PhotoModelStatus, photo_model_status
from witnesses.models import WitnessSession
from witnesses.terms import Kind
from workbench.queue import Queue

# Where trials showed clear gains from codings, in photos.
CODING_GOALS = (25, 100)


@dataclass(frozen=True)
class Checklist:
    # Whether each of the steps that are not optional is done, by name.
    done: dict[str, bool]
    has_bookings: bool
    photos: int
    coded: int
    photo_model: PhotoModelStatus

    @property
    def steps_done(self) -> int:
        return sum(self.done.values())

    @property
    def coding_goal(self) -> int:
        goal = next((goal for goal in CODING_GOALS if self.coded < goal), CODING_GOALS[-1])
        return min(goal, self.photos or goal)


def checklist_stream(department: UUID) -> UUID:
    return uuid5(department, "checklist")


def checklist_for(act: Act) -> Checklist | None:
    """None once it is finished or dismissed, and for anyone who could not act on it."""
    department = act.department
    if department.demo or not act.can(Right.MANAGE_DEPARTMENT):
        return None
    if act.version_of(checklist_stream(department.id)):
        return None
    # Each asks whether it ever happened, so that the list does not return with the next import.
    drills = WitnessSession.objects.filter(department=department, kind=Kind.DRILL)
    done = {
        "import": Photo.with_sealed.filter(department=department).exists(),
        "photo_model": Predictor.objects.filter(department=department).exists(),
        "staff": User.objects.filter(department=department).count() > 1,
        "drill": drills.filter(closed_at__isnull=False).exists(),
    }
    if all(done.values()):
        return None
    backlog = Queue(department, quick=True).backlog
    return Checklist(
        done=done,
        has_bookings=Booking.objects.filter(department=department).exists(),
        photos=backlog.photos,
        coded=backlog.coded,
        photo_model=photo_model_status(department, at=act.at),
    )
