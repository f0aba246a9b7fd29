from collections.abc import Mapping
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots import storage
from mugshots.images import Image
from mugshots.models import Offender
from mugshots.queries import check_values, current_catalogue, same_people
from witnesses import events
from witnesses.models import Case, Suspect
from witnesses.operations.cases import perpetrator_in
from witnesses.operations.typed import checked_text
from witnesses.queries.access import find, require_open
from witnesses.queries.fillers import photo_of


@operation(Right.WORK_CASES)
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
    row = require_open(find(act, Case, case))
    role = perpetrator_in(row, perpetrator)
    if bool(offender) == bool(name or image):
        raise Invalid("Give either a person from the gallery, or a name and a photo.")
    named = events.SuspectNamed(
        perpetrator=role.id, grounds=checked_text(grounds, "grounds"), offender=offender
    )
    if offender:
        act.find(Offender, offender)
        photo_of(Suspect(department=act.department, case=row, offender=offender))
        aliases = same_people(act.department.id, [offender])
        if role.suspects.filter(offender__in=aliases, cleared=False).exists():
            raise Conflict("This person is already a suspect.")
        return act.create(named)
    check_fields(Suspect, {"name": name, "sex": sex})
    if image is None:
        raise Invalid("A suspect who was never booked needs a photo.", field="file")
    storage.keep(act.department.id, image)
    own = {"original_sha256": image.original_sha256, "shown_sha256": image.shown_sha256}
    return act.create(named.model_copy(update={"name": name, "sex": sex, **own}))


@operation(Right.WORK_CASES)
def rate_suspect(act: Act, *, suspect: UUID, looks: Mapping[str, int | None]) -> UUID:
    """Stands in for a coding that the photo lacks. It never enters the gallery."""
    row = find(act, Suspect, suspect)
    require_open(row.case)
    check_values(current_catalogue(act.department.id), looks)
    return act.append(suspect, events.SuspectRated(photo=photo_of(row).photo, looks=dict(looks)))


@operation(Right.WORK_CASES)
def clear_suspect(act: Act, *, suspect: UUID, reason: str) -> UUID:
    row = find(act, Suspect, suspect)
    if row.cleared:
        raise Conflict("This person is already no longer a suspect.")
    if row.lineups.filter(session__isnull=False, session__closed_at=None).exists():
        raise Conflict("A lineup with this suspect is under way. Finish it or abandon it first.")
    return act.append(suspect, events.SuspectCleared(reason=checked_text(reason, "reason")))
