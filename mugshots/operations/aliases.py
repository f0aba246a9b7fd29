"""Editing a person's aliases as one list, though each is kept with the bookings that give it."""

from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Stale
from mugshots.core.aliases import listed_in
from mugshots.events.records import BookingAmendedWithLooks, BookingDetails
from mugshots.history.versions import details_of
from mugshots.models import Booking
from mugshots.operations.offenders import check_aliases
from mugshots.search.people import person_in_full


@operation(Right.EDIT_OFFENDERS)
def set_aliases(
    act: Act, *, offender: UUID, aliases: list[str], replacing: list[str] | None = None
) -> UUID:
    """One that is left out leaves every unsealed booking. A new one joins the latest.

    `replacing` is the list as the user saw it, so that no one else's addition is lost.
    """
    person, wanted = person_in_full(act, offender), listed_in(aliases)
    if replacing is not None and set(replacing) != set(person.aliases):
        raise Stale
    if wanted and not person.bookings:
        raise Conflict("An alias is kept with a booking. Add a booking first.", field="aliases")
    spelt = {alias.casefold(): alias for alias in wanted}
    known = {alias.casefold() for alias in person.aliases}
    rows = Booking.objects.in_bulk([booking.id for booking in person.bookings])
    for place, booking in enumerate(person.bookings):
        kept = [spelt[key] for key in map(str.casefold, booking.aliases) if key in spelt]
        kept += [alias for key, alias in spelt.items() if not place and key not in known]
        if kept != booking.aliases:
            check_aliases(kept)
            before = details_of(BookingDetails, rows[booking.id])
            amended = BookingAmendedWithLooks(
                details=before.model_copy(update={"aliases": kept}),
                changed=("aliases",),
                flags=tuple(rows[booking.id].flags),
                before=before,
                by_hand=True,
            )
            act.append(booking.id, amended)
    return person.id
