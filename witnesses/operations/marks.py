"""A witness's ticks are recorded as they are made, so that they outlast the device."""

from collections.abc import Collection
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation
from ledger.refusals import Conflict, Invalid
from witnesses.events.marks import MarksChanged
from witnesses.operations.session_guards import session_at
from witnesses.queries.faces import displayable
from witnesses.queries.sessions import on_view
from witnesses.terms import Stage, Verdict


@operation(None)
def mark_similar(
    act: Act, *, number: int, similar: Collection[int], among: Collection[int] = ()
) -> UUID:
    """Tick these places on the open page and untick the rest, or only the rest of `among`."""
    session = session_at(act, Stage.VIEWING)
    showings = [each for each in on_view(session) if each.page == number]
    if not showings:
        raise Conflict(_("That page is no longer open, and your first answer to it is kept."))
    wanted = set(similar)
    if wanted and session.is_lineup:
        raise Invalid(_("Pick one photo, or say that you cannot."), field="similar")
    if wanted - {each.place for each in showings}:
        raise Invalid(_("There is no photo with that number on this page."), field="similar")
    visible = displayable(act.department, [each.photo for each in showings])
    # A withdrawn photo has no box, so it stays as it was.
    places = {each.place for each in showings if each.photo in visible}
    before = {each.place for each in showings if each.verdict == Verdict.SIMILAR}
    ticked = tuple(sorted(wanted - before))
    if not places.issuperset(ticked):
        raise Conflict(_("That photo is no longer available. Please tell the officer."))
    unticked = tuple(sorted((before - wanted).intersection(places, among or places)))
    if ticked or unticked:
        act.append(session.id, MarksChanged(number=number, ticked=ticked, unticked=unticked))
    return session.id
