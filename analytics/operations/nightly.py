"""The nightly run: measure the features, choose the selected set and refit the ranker."""

import logging
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from accounts.acts import Act, operation
from accounts.models import Department
from accounts.queries import administrators
from accounts.roles import Right
from analytics import events, queries, reranking
from analytics.core.fitting import Refit, refit
from analytics.core.measures import measure
from analytics.core.measures.raters import biases_by_quarter
from analytics.core.promotion import MIN_TARGETS
from analytics.core.roster_fit import fit_roster
from analytics.core.selection import IN_FORCE, SetChoice
from analytics.evidence import load_evidence, load_gallery
from analytics.exposure import count_exposure
from analytics.models import NightlyRun
from analytics.predicted_codings import with_predictions
from analytics.set_choice import SetInForce, choose
from ledger import checkpoints
from ledger.models import Chain
from ledger.postgres import advisory_lock, snapshot
from ledger.refusals import Conflict
from messaging import broker
from mugshots.models import Catalogue
from mugshots.queries import current_catalogue
from retrieval.core.roster import Roster
from retrieval.models import ModelVersion
from retrieval.operations import (
    order_matrix_rebuild,
    promote_model,
    put_roster_fit_in_force,
    select_set,
)
from retrieval.queries import model_named, ranking_state

# Each event holds the department's lock while its facts are rewritten.
RANKS_AN_EVENT = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class NightlyResults:
    position: int
    catalogue: Catalogue
    in_force: SetInForce
    choice: SetChoice
    fit: Refit
    report: dict[str, Any]
    exposure: events.ExposureCounted
    roster: Roster | None
    searches: int


def run_nightly(act: Act, *, only_if_due: bool = False) -> NightlyRun | None:
    """One run at a time for each department. A failed run changes nothing that is in force."""
    act.require(Right.TUNE)
    department = act.department
    with advisory_lock(f"nightly {department.id}", wait=not only_if_due) as held:
        if not held or (only_if_due and not queries.is_due(department, act.at)):
            return None
        # The lock was free, so whatever claims to be running was killed.
        for dead in queries.runs(department).filter(status=NightlyRun.Status.RUNNING):
            _fail(act, dead.id, "It was interrupted.")
        run = act.create(events.RunStarted(night=queries.night_of(department, act.at)))
        started = timezone.now()
        try:
            results = _analyse(act, run)
            _publish(_later(act, since=started), run=run, results=results)
        except Exception as error:
            log.exception("The nightly run of %s failed", department.slug)
            why = f"It stopped with {type(error).__name__}, and the log has the details."
            _fail(_later(act, since=started), run, why)
    # Only once committed: a signed head that was rolled back would read as tampering.
    transaction.on_commit(lambda: checkpoints.sign_all(at=timezone.now()), robust=True)
    return NightlyRun.objects.get(id=run)


def request_run(act: Act) -> UUID:
    """Hand a run to a job worker, for the admin's button and the API."""
    act.require(Right.TUNE)
    try:
        broker.send("analytics.run", str(act.department.id), act.user and str(act.user.id))
    except broker.BrokerDown as error:
        raise Conflict("The job queue did not answer, so no run was started.") from error
    return act.department.id


def _later(act: Act, *, since: datetime) -> Act:
    """The act, moved on by the time that has really passed. Its own clock may be the demo's."""
    return replace(act, at=act.at + (timezone.now() - since))


def _analyse(act: Act, run: UUID) -> NightlyResults:
    """Reads one snapshot and holds no lock, so live searches go on."""
    department = act.department
    with snapshot():
        position = Chain.objects.get(id=department.id).position
        catalogue, state = current_catalogue(department.id), ranking_state(department.id)
        in_force = SetInForce.of(department)
        model = model_named(department.id, state.model, width=len(catalogue.keys))
        gallery = load_gallery(department, len(catalogue.keys))
        evidence = with_predictions(department, load_evidence(department, catalogue, gallery))
        exposure = count_exposure(department, gallery.photos, position=position, today=act.today)
        waiting = reranking.waiting(department, catalogue, gallery.photos)
    # Recorded at once, since these hold whatever becomes of the rest of the run.
    ranked = reranking.rank(catalogue, gallery, waiting)
    for start in range(0, len(ranked), RANKS_AN_EVENT):
        searches = tuple(ranked[start : start + RANKS_AN_EVENT])
        act.append(run, events.TargetsRanked(ledger_position=position, searches=searches))
    choice = choose(evidence, catalogue, in_force)
    sets = {"selected": choice.features, "all": [catalogue.slots[key] for key in catalogue.in_use]}
    report = {
        **measure(evidence, sets=sets),
        "quarters": biases_by_quarter(evidence, gallery.month),
    }
    fit = refit(evidence, in_force=model)
    roster = fit_roster(evidence), len(evidence.searches)
    return NightlyResults(position, catalogue, in_force, choice, fit, report, exposure, *roster)


@operation(Right.TUNE)
def _publish(act: Act, *, run: UUID, results: NightlyResults) -> UUID:
    choice, keys, fit = results.choice, results.catalogue.keys, results.fit
    if SetInForce.of(Department.objects.get(id=act.department.id)) != results.in_force:
        reason = "The set in force stays, because it was changed while this run was working."
        choice = replace(choice, method=IN_FORCE, reason=reason)
    selection = choice.to_data()
    trial = {**asdict(fit.trial), "won": fit.trial.won, "basis": fit.basis}
    if choice.method != IN_FORCE:
        select_set(
            act,
            features=[keys[slot] for slot in choice.features],
            method=choice.method,
            reason=choice.reason,
            evidence=selection,
            targets=choice.targets,
            held=False,
        )
    newest = ModelVersion.objects.filter(department=act.department).order_by("position").last()
    held = ranking_state(act.department.id).model_held
    # Against an analyst's choice the same fit wins every night, and is stored only once.
    if fit.trial.won and not (held and newest and newest.data == fit.model.to_data()):
        promote_model(act, model=fit.model, reason=_verdict(fit), evidence=trial)
    if results.roster:
        put_roster_fit_in_force(act, errors=results.roster.errors, searches=results.searches)
    order_matrix_rebuild(act)
    act.append(run, results.exposure)
    stays = " An analyst's choice of ranker stays in force." if held else ""
    completed = events.RunCompleted(
        summary=f"{choice.reason} {_verdict(fit)}{stays}",
        ledger_position=results.position,
        feature_keys=keys,
        report=results.report,
        selection=selection,
        model_trial=trial,
    )
    return act.append(run, completed)


def _verdict(fit: Refit) -> str:
    trial = fit.trial
    if trial.gain_interval is None:
        return (
            f"A learned ranker needs {MIN_TARGETS} known targets or twice-coded people, "
            f"and there are {trial.targets}."
        )
    return (
        f"A refitted ranker {'beat' if trial.won else 'was not clearly better than'} the one in "
        f"force on {trial.targets} held-out targets (mean rank {trial.challenger_mean_rank:.1f} "
        f"against {trial.holder_mean_rank:.1f} in the trial, which is for comparison only)."
    )


def _fail(act: Act, run: UUID, why: str) -> None:
    summary = f"{why} The last good set and ranker stay in force."
    act.append(run, events.RunFailed(summary=summary))
    addresses = [user.email for user in administrators(act.department) if user.email]
    try:
        send_mail(
            f"Mugbook: the nightly run of {act.department.slug} failed", summary, None, addresses
        )
    except OSError:
        log.exception("Administrators could not be emailed")
