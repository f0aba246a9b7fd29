from collections.abc import Mapping
from operator import attrgetter
from uuid import UUID, uuid5

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Forbidden, Invalid
from ledger.validation import check_fields
from mugshots import queries
from mugshots.core import packing
from mugshots.events.codings import CodingCorrected, CodingRecorded, CodingWithdrawn, RaterEnrolled
from mugshots.models import Catalogue, Coding, Photo, Rater

Values = Mapping[str, int | None]


@operation(Right.CODE)
def record_coding(
    act: Act, *, photo: UUID, values: Values, seconds: float = 0, seen: Catalogue | None = None
) -> UUID:
    """In `values`, None is "not visible"; a feature that is left out was not assessed.

    `seen` is the catalogue whose wording the rater read, should a later one have come since.
    """
    row = act.find(Photo, photo)
    if not row.is_face:
        raise Conflict("Only a face from the front is coded. This photo is labelled otherwise.")
    catalogue = seen or queries.current_catalogue(act.department.id)
    _require_some(values)
    queries.check_values(catalogue, values)
    if act.user and row.codings.filter(rater__user=act.user, withdrawn=False).exists():
        raise Conflict("You have coded this photo already. Correct that coding instead.")
    # The request's key belongs on the coding, not on the rater's enrolment.
    own = Act(act.department, act.user, act.at, request_id=act.request_id)
    rater = enrol_rater(own, name=act.user.username, user=act.user.id) if act.user else None
    packed = packing.pack(catalogue.keys, values)
    return act.create(
        CodingRecorded(
            photo=photo, rater=rater, catalogue=catalogue.id, packed=packed, seconds=seconds
        )
    )


@operation(Right.CODE)
def correct_coding(
    act: Act,
    *,
    coding: UUID,
    values: Values,
    seconds: float = 0,
    seen: Catalogue | None = None,
    expected_version: int | None = None,
) -> UUID:
    """Change these features and keep the rest. A retired one may be sent back as it is."""
    row = act.find(Coding, coding)
    if not is_own(act, row):
        raise Forbidden("Only its rater can correct a coding. Withdraw it, or add your own.")
    if row.withdrawn:
        raise Conflict("This coding was withdrawn.")
    _require_some(values)
    before, catalogue = row.values, seen or queries.current_catalogue(act.department.id)
    # An earlier catalogue may have no slot for what the coding holds already.
    catalogue = max(catalogue, row.catalogue, key=attrgetter("number"))
    changed = tuple(key for key in values if key not in before or before[key] != values[key])
    queries.check_values(catalogue, {key: values[key] for key in changed})
    if changed:
        packed = packing.pack(catalogue.keys, {**before, **values})
        corrected = CodingCorrected(
            catalogue=catalogue.id, packed=packed, changed=changed, seconds=seconds
        )
        act.append(coding, corrected, expected_version)
    return coding


@operation(Right.CODE)
def withdraw_coding(act: Act, *, coding: UUID, reason: str) -> UUID:
    row = act.find(Coding, coding)
    if not is_own(act, row):
        act.require(Right.REVIEW_CODINGS)
    if row.withdrawn:
        raise Conflict("This coding is already withdrawn.")
    return act.append(coding, CodingWithdrawn(reason=reason))


@operation(Right.CODE)
def enrol_rater(act: Act, *, name: str, user: UUID | None = None) -> UUID:
    """The rater for this member of staff, or else this name, enrolled on first use."""
    check_fields(Rater, {"name": name})
    rater = uuid5(act.department.id, f"rater {user}" if user else f"named rater {name}")
    if not act.version_of(rater):
        act.create(RaterEnrolled(name=name, user=user), rater)
    return rater


def is_own(act: Act, coding: Coding) -> bool:
    return (coding.rater.user_id if coding.rater else None) == (act.user.id if act.user else None)


def _require_some(values: Values) -> None:
    if not values:
        raise Invalid("Code at least one feature.")
