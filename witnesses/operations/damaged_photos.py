"""A photo whose file is missing or altered is never shown, and the record says so."""

from collections.abc import Collection
from uuid import UUID

from accounts.acts import Act, operation
from witnesses.events.damaged_photos import PlaceholderServed
from witnesses.events.lineups import Loss
from witnesses.models import Lineup, hot_path
from witnesses.operations.session_guards import own_session
from witnesses.operations.voiding import void
from witnesses.queries.damaged_photos import damaged_places, placeholder_places
from witnesses.terms import Cause, Stage


def void_if_damaged(act: Act, lineup: Lineup) -> bool:
    """Before each page of an open lineup."""
    if places := damaged_places(act.department.id, lineup.drawn):
        _void(act, lineup, places)
    return bool(places)


@operation(None)
def record_placeholder(act: Act, *, image: UUID) -> UUID:
    """For a file that failed between the recording of its page and the witness's request for it."""
    session = own_session(act)
    showing = next((each for each in hot_path.on_view(session.id) if each.showing == image), None)
    if showing is None or session.stage != Stage.VIEWING:
        return session.id
    if showing.place not in placeholder_places(act.department.id, session.id, showing.page):
        act.append(session.id, PlaceholderServed(number=showing.page, place=showing.place))
        if session.is_lineup:
            drawn = [each.photo for each in session.lineup.drawn]
            _void(act, session.lineup, [drawn.index(showing.photo) + 1])
    return session.id


def _void(act: Act, lineup: Lineup, places: Collection[int]) -> None:
    suspect = lineup.members[0].photo
    lost = [
        Loss(place=place, suspect=lineup.drawn[place - 1].photo == suspect, cause=Cause.DAMAGED)
        for place in places
    ]
    void(act, lineup, lost)
