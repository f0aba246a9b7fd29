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
from accounts.models import User
from accounts.roles import Right, Role
from analytics import events, hindsight, queries
from analytics.core.evidence import Evidence
from analytics.core.fitting import Refit, refit
from analytics.core.measures import measure
from analytics.core.measures.raters import biases_by_quarter
from analytics.core.promotion import MIN_TARGETS
from analytics.core.selection import IN_FORCE, Choice, choose_set, select_by_model
from analytics.evidence import load_evidence, load_gallery
from analytics.exposure import count_exposure
from analytics.models import NightlyRun
from analytics.predictions.evidence import with_predictions
from ledger import broker, checkpoints
from ledger.models import Chain
from ledger.postgres import snapshot, sole_holder
from ledger.refusals import Conflict
from mugshots.models import Catalogue
from mugshots.queries import current_catalogue
from retrieval import operations as ranking
from retrieval.models import FeatureSet, ModelVersion, RankingState
from retrieval.queries import model_named, ranking_state, set_in_force

# Each event holds the department's lock while its facts are rewritten.
RANKS_AN_EVENT = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Findings:
    position: int
    catalogue: Catalogue
    choice: Choice
    fit: Refit
    report: dict[str, Any]
    exposure: events.ExposureCounted


def run_nightly(act: Act, *, only_if_due: bool = False) -> NightlyRun | None:
    """One run at a time for each department. A failed run changes nothing that is in force."""
    act.require(Right.TUNE)
    department = act.department
    with sole_holder(f"nightly {department.id}", wait=not only_if_due) as held:
        if not held or (only_if_due and not queries.is_due(department, act.at)):
            return None
        # The lock was free, so whatever claims to be running was killed.
        for dead in queries.runs(department).filter(status=NightlyRun.Status.RUNNING):
            _fail(act, dead.id, "It was interrupted.")
        run = act.create(events.RunStarted(night=queries.night_of(department, act.at)))
        started = timezone.now()
        try:
            findings = _analyse(act, run)
            _publish(_later(act, since=started), run=run, findings=findings)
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


def _analyse(act: Act, run: UUID) -> Findings:
    """Reads one snapshot and holds no lock, so live searches go on."""
    department = act.department
    with snapshot():
        position = Chain.objects.get(id=department.id).position
        catalogue, state = current_catalogue(department.id), ranking_state(department.id)
        current = set_in_force(department.id)
        model = model_named(department.id, state.model, width=len(catalogue.keys))
        gallery = load_gallery(department, len(catalogue.keys))
        evidence = with_predictions(department, load_evidence(department, catalogue, gallery))
        exposure = count_exposure(department, gallery.photos, position=position, today=act.today)
        waiting = hindsight.waiting(department, catalogue, gallery.photos)
    # Recorded at once, since these hold whatever becomes of the rest of the run.
    ranked = hindsight.rank(catalogue, gallery, waiting)
    for start in range(0, len(ranked), RANKS_AN_EVENT):
        searches = tuple(ranked[start : start + RANKS_AN_EVENT])
        act.append(run, events.TargetsRanked(ledger_position=position, searches=searches))
    choice = _choose(evidence, catalogue, state, current, department.set_size)
    sets = {"selected": choice.features, "all": [catalogue.slots[key] for key in catalogue.in_use]}
    report = {
        **measure(evidence, sets=sets),
        "quarters": biases_by_quarter(evidence, gallery.month),
    }
    return Findings(position, catalogue, choice, refit(evidence, in_force=model), report, exposure)


def _choose(
    evidence: Evidence,
    catalogue: Catalogue,
    state: RankingState,
    current: FeatureSet | None,
    k: int,
) -> Choice:
    allowed = set(catalogue.in_use) - set(state.excluded)
    pinned = [catalogue.slots[key] for key in state.pinned if key in allowed]
    excluded = [slot for key, slot in catalogue.slots.items() if key not in allowed]
    in_force = tuple(catalogue.slots[key] for key in current.features) if current else None
    # A set that an analyst's pin left topped up in catalogue order has no claim to stay.
    stopgap = current is None or current.method == ranking.CONSTRAINED
    choice = choose_set(
        evidence, k=k, in_force=None if stopgap else in_force, pinned=pinned, excluded=excluded
    )
    if in_force and state.set_held:
        reason = "The set in force stays, because an analyst chose it."
        return replace(choice, features=in_force, method=IN_FORCE, reason=reason)
    if choice.targets >= MIN_TARGETS or (current and current.targets):
        return choice
    # A few searches would only add noise, so until there are enough the set follows the gallery.
    gallery_alone = replace(evidence, searches=evidence.searches[:0])
    return replace(
        choice,
        features=select_by_model(gallery_alone, k, pinned=pinned, excluded=excluded),
        method="model",
        reason=f"With {choice.targets} of the {MIN_TARGETS} known targets that a comparison needs, "
        "the set is chosen on informativeness and orthogonality alone.",
    )


@operation(Right.TUNE)
def _publish(act: Act, *, run: UUID, findings: Findings) -> UUID:
    choice, keys, fit = findings.choice, findings.catalogue.keys, findings.fit
    selection = dict(choice.to_data())
    trial = {**asdict(fit.trial), "won": fit.trial.won, "basis": fit.basis}
    # An analyst may have taken hold of the set while this run was thinking.
    if choice.method != IN_FORCE and not ranking_state(act.department.id).set_held:
        ranking.select_set(
            act,
            features=[keys[slot] for slot in choice.features],
            method=choice.method,
            reason=choice.reason,
            evidence=selection,
            targets=choice.targets if choice.targets >= MIN_TARGETS else 0,
            held=False,
        )
    newest = ModelVersion.objects.filter(department=act.department).order_by("position").last()
    held = ranking_state(act.department.id).model_held
    # Against an analyst's choice the same fit wins every night, and is stored only once.
    if fit.trial.won and not (held and newest and newest.data == fit.model.to_data()):
        ranking.promote_model(act, model=fit.model, reason=_verdict(fit), evidence=trial)
    ranking.order_matrix_rebuild(act)
    act.append(run, findings.exposure)
    stays = " An analyst's choice of ranker stays in force." if held else ""
    completed = events.RunCompleted(
        summary=f"{choice.reason} {_verdict(fit)}{stays}",
        ledger_position=findings.position,
        feature_keys=keys,
        report=findings.report,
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
    administrators = User.objects.filter(
        department=act.department, is_active=True, roles__contains=[Role.ADMINISTRATOR]
    )
    addresses = list(administrators.exclude(email="").values_list("email", flat=True))
    try:
        send_mail(
            f"Mugbook: the nightly run of {act.department.slug} failed", summary, None, addresses
        )
    except OSError:
        log.exception("Administrators could not be emailed")
