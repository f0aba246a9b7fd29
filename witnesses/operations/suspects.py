from collections.abc import Iterator, Mapping
from uuid import UUID, uuid4

from accounts.acts import Act, operation, slow_operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots.images import Image
from mugshots.models import Offender
from mugshots.queries import check_values, current_catalogue, same_people
from witnesses.events.suspects import SuspectCleared, SuspectNamed, SuspectRated
from witnesses.limits import checked_text
from witnesses.models import Case, Suspect
from witnesses.operations.cases import perpetrator_in
from witnesses.operations.suspect_photos import Upload, centre, keeping
from witnesses.queries.access import find
from witnesses.queries.adjudications import latest_finding
from witnesses.queries.identities import identities, unbooked_as
from witnesses.queries.nearest_photos import NO_PHOTO, photo_of, portrait_of
from witnesses.queries.obstacles import Obstacle, if_closed, if_in_lineup, refuse
from witnesses.terms import Finding


@slow_operation(Right.WORK_CASES)
def name_suspect(
    act: Act,
    *,
    case: UUID,
    grounds: str,
    perpetrator: int | None = None,
    offender: UUID | None = None,
    name: str = "",
    sex: str = "",
    image: Image | None = None,
) -> UUID:
    """Either an offender, or a name and an image, which then belong to this case alone."""
    row = find(act, Case, case)
    if bool(offender) == bool(name or image):
        raise Invalid("Give either a person from the gallery, or a name and a photo.")
    named = SuspectNamed(
        perpetrator=perpetrator_in(row, perpetrator).id,
        grounds=checked_text(grounds, "grounds"),
        offender=offender,
    )
    if offender:
        return _name_booked(act, case, named, offender)
    check_fields(Suspect, {"name": name, "sex": sex})
    if image is None:
        raise Invalid("A suspect who was never booked needs a photo.", field="file")
    named = named.model_copy(update={"name": name, "sex": sex})
    return _name_unbooked(act, case, named, Upload.of(image))


@operation(Right.WORK_CASES)
def _name_booked(act: Act, case: UUID, named: SuspectNamed, offender: UUID) -> UUID:
    act.find(Offender, offender)
    suspect = _proposed(act, case, named, [])
    photo_of(suspect)
    aliases = same_people(act.department.id, [offender])
    if suspect.perpetrator.suspects.filter(offender__in=aliases, cleared=False).exists():
        raise Conflict("This person is already a suspect.")
    return act.create(named)


@operation(Right.WORK_CASES)
def _name_unbooked(act: Act, case: UUID, named: SuspectNamed, upload: Upload) -> UUID:
    suspect = _proposed(act, case, named, upload.files)
    for same in unbooked_as(suspect.case, named.name, upload.files):
        if same.perpetrator_id == named.perpetrator and same.shown_sha256 and not same.cleared:
            raise Conflict(
                f"{same.name} is already a suspect. To change their photo, crop or replace it "
                "instead. Someone else needs a photo, and a name, that tell the two apart."
            )
    with keeping(act, upload.standard) as hashes:
        return centre(act, act.create(named.model_copy(update=hashes)), upload)


def _proposed(act: Act, case: UUID, named: SuspectNamed, files: list[str]) -> Suspect:
    """The suspect as they would be, unsaved."""
    row = find(act, Case, case)
    refuse(if_closed(row))
    role = row.perpetrators.get(id=named.perpetrator)
    who = {"offender": named.offender, "name": named.name, "files": files}
    suspect = Suspect(id=uuid4(), department=act.department, case=row, perpetrator=role, **who)
    if latest_finding(role, identities(suspect)).finding == Finding.EXCLUDED:
        raise Conflict(
            f"This person was excluded as {role}. If that no longer holds, revise the finding."
        )
    return suspect


def rating_obstacles(suspect: Suspect) -> Iterator[Obstacle]:
    yield from if_closed(suspect.case)
    if not portrait_of(suspect):
        yield Obstacle(NO_PHOTO)


@operation(Right.WORK_CASES)
def rate_suspect(
    act: Act, *, suspect: UUID, looks: Mapping[str, int | None], expected_version: int | None = None
) -> UUID:
    """Stands in for a coding that the photo lacks. It never enters the gallery."""
    row = find(act, Suspect, suspect)
    refuse(rating_obstacles(row))
    check_values(current_catalogue(act.department.id), looks)
    rated = SuspectRated(photo=photo_of(row).photo, looks=dict(looks))
    return act.append(suspect, rated, expected_version)


def clearing_obstacles(suspect: Suspect) -> Iterator[Obstacle]:
    if suspect.cleared:
        yield Obstacle("This person is already no longer a suspect.")
    yield from if_in_lineup(suspect)


@operation(Right.WORK_CASES)
def clear_suspect(act: Act, *, suspect: UUID, reason: str) -> UUID:
    refuse(clearing_obstacles(find(act, Suspect, suspect)))
    return act.append(suspect, SuspectCleared(reason=checked_text(reason, "reason")))
