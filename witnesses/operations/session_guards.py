"""The checks that every operation of a witness begins with."""

from functools import lru_cache
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act
from ledger.refusals import Conflict, Forbidden
from mugshots.models import Catalogue
from witnesses.models import WitnessSession, hot_path
from witnesses.terms import Stage


def own_session(act: Act) -> WitnessSession:
    """The act names the session, so a witness has no way to name another."""
    if act.witness_session is None:
        raise Forbidden("Only the witness can answer, under their own credential.")
    session = hot_path.session_with_version(act.witness_session, act.department.id)
    session.department, session.catalogue = act.department, _catalogue(session.catalogue_id)
    return session


@lru_cache(maxsize=64)
def _catalogue(id: UUID) -> Catalogue:
    """A published version never changes."""
    return Catalogue.objects.get(id=id)


def session_at(act: Act, *stages: Stage) -> WitnessSession:
    session = own_session(act)
    if session.stage in stages:
        return session
    if session.is_closed:
        raise Conflict(
            _("This session has finished, so nothing more can be changed. Please tell the officer.")
        )
    if Stage.QUESTIONS in stages and session.stage in (Stage.VIEWING, Stage.CONFIDENCE):
        raise Conflict(_("Your answers were locked when the first photo was shown."))
    order = list(Stage)
    if order.index(Stage(session.stage)) > order.index(stages[-1]):
        raise Conflict(_("That step is already done, and what you said the first time is kept."))
    raise Conflict(_("There is an earlier step to finish first."))


def as_witness(act: Act, session: WitnessSession) -> Act:
    """For Mugbook's own runs of a session: a study's drills, and simulated ones."""
    return Act(act.department, None, act.at, witness_session=session.id, request_id=act.request_id)
