"""Whether the machinery behind the figures is running."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Q
from django.db.models.functions import TruncDate
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual
from django.urls import reverse

from accounts.roles import Right
from analytics import queries
from analytics.dashboards import photo_files
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import COUNT, Bars, Cell, Column, Link, Panel, headlines
from analytics.models import NightlyRun
from analytics.sql_aggregates import counts
from feed import queries as feed
from ledger import checkpoints
from ledger.models import Chain, Envelope
from messaging import broker
from retrieval import matrices
from retrieval.models import MatrixRow
from retrieval.queries import ranking_state
from witnesses.models import Override
from witnesses.terms import Decision, Waiver
from workbench.queue import Queue

MOST_RUNS = 30
ADVICE = "Ask an administrator to run mugbook verify_ledger."
LATE = timedelta(hours=26)
SHORT_NAMES = {
    Waiver.VIEWING: "Viewing despite a suspect",
    Waiver.REPEAT: "Showing someone again",
    Waiver.UNLIKE: "Fillers unlike the suspect",
}


def panels(scope: DashboardFilters) -> list[Panel]:
    start = Link("Run now", reverse("start-run"))
    files, damaged = photo_files.report(scope)
    rows = [
        _last_run(scope),
        _matrix(scope),
        _backlog(scope),
        _feed(scope),
        _checkpoint(scope),
        _verification(scope),
        files,
    ]
    actions = [start] if scope.act.can(Right.TUNE) else []
    return [
        headlines("status", "Right now", rows, actions=actions),
        *damaged,
        _overrides(scope),
        _runs(scope),
    ]


def _last_run(scope: DashboardFilters) -> list[Cell]:
    run = queries.runs(scope.department).last()
    if run is None:
        hour = scope.department.nightly_hour
        return ["Nightly run", "Never", f"The first is due at {hour:02}:00."]
    late = run.status != NightlyRun.Status.FAILED and scope.act.at - run.created_at > LATE
    state = "Overdue" if late else run.get_status_display()
    advice = " Check that the scheduler and the job worker are running." * late
    return [
        "Nightly run",
        state,
        f"The last one started on {scope.when(run.created_at)}.{advice}",
    ]


def _feed(scope: DashboardFilters) -> list[Cell]:
    status = feed.status(scope.department, scope.act.at)
    usual = "Needs attention" if status.warnings else "On time" if status.feed.on else "Off"
    detail = " ".join(status.warnings) or status.summary
    return ["Feed of bookings", "Late" if status.late else usual, detail]


def _matrix(scope: DashboardFilters) -> list[Cell]:
    name, department = "Matrix lag", scope.department
    try:
        held = broker.call("retrieval.held", str(department.id), seconds=1)
    except (broker.BrokerDown, broker.WorkerSilent):
        return [name, "No worker", "None answered, so the web server is ranking searches itself."]
    failures = [each["failure"] for each in (held, matrices.held(department.id)) if each["failure"]]
    if failing := [failure for failure in failures if not failure["recovered"]]:
        return [
            name,
            "Failing",
            f"Loading the gallery {_failed(scope, failing[0])}. It is being tried again. "
            "Until it succeeds, searches may use an older ranker.",
        ]
    if held["matrix"] is None:
        return [name, "Loading", "The worker that answered has yet to load this gallery."]
    position, model = held["matrix"]
    behind = MatrixRow.objects.filter(department=department, changed__gt=position).count()
    rebuilding = f" It still holds {model}." * (model != ranking_state(department.id).model)
    meaning = "Photos changed since a worker last looked. It catches up before it answers a search."
    recent = [
        each for each in failures if scope.act.at.timestamp() - each["at"] < LATE.total_seconds()
    ]
    recovered = f" Loading {_failed(scope, recent[0])}, and has recovered." if recent else ""
    return [name, behind, meaning + rebuilding + recovered]


def _failed(scope: DashboardFilters, failure: dict[str, Any]) -> str:
    when = scope.when(datetime.fromtimestamp(failure["at"], UTC))
    return f"failed with {failure['error']} on {when}"


def _backlog(scope: DashboardFilters) -> list[Cell]:
    backlog = Queue(scope.department, quick=False).backlog
    waiting = (
        f"Photos that no one has coded. Partly coded: {backlog.first_pass_only:,}. "
        f"Due a second coding: {backlog.seconds_due:,}."
    )
    return ["Coding backlog", backlog.uncoded, waiting]


def _verification(scope: DashboardFilters) -> list[Cell]:
    name, verdict = "Whole ledger", checkpoints.last_verdict()
    if verdict is None:
        return [name, "Not checked", "Every event is verified once a day."]
    checked = f"Every event was last checked on {scope.when(verdict.at)}."
    return [name, "Intact", checked] if verdict.ok else [name, "Broken", f"{checked} {ADVICE}"]


def _checkpoint(scope: DashboardFilters) -> list[Cell]:
    name, chain = "Last checkpoint", scope.department.id
    latest = checkpoints.latest(chain)
    if latest is None:
        return [name, "None yet", "One is signed every hour."]
    position, checkpoint = latest
    event = Envelope.objects.filter(chain=chain, position=position).first()
    if not (checkpoint and event and event.hash.hex() == checkpoint.hash):
        return [
            name,
            "Does not verify",
            f"The ledger does not match it at event {position:,}. {ADVICE}",
        ]
    since = Chain.objects.get(id=chain).position - position
    return [
        name,
        "Verified",
        f"Signed on {scope.when(checkpoint.signed_at)}. Its signature and event {position:,} "
        f"were checked just now. Events since: {since:,}.",
    ]


def _overrides(scope: DashboardFilters) -> Panel:
    asked = Override.objects.filter(_between(scope), department=scope.department)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, decision, count in counts(asked, "kind", "decision"):
        tallies[kind][decision] = count
    return Panel(
        "overrides",
        "Overrides",
        "Requests to depart from the procedure. Many of one kind suggest a habit.",
        [Column("kind", "Kind"), *(Column(d.value, str(d.label), COUNT) for d in Decision)],
        [
            [SHORT_NAMES.get(kind, str(kind.label)), *(tallies[kind][d] for d in Decision)]
            for kind in Waiver
            if tallies
        ],
        Bars(Decision.values, "Requests"),
        empty="No one asked for an override in this period.",
        wide=True,
    )


def _runs(scope: DashboardFilters) -> Panel:
    runs = queries.runs(scope.department).filter(_between(scope)).reverse()[:MOST_RUNS]
    return Panel(
        "runs",
        "Nightly runs",
        f"The latest {MOST_RUNS} in this period, newest first. Each time leads to its findings.",
        [
            Column("night", "Night"),
            Column("started", "Started"),
            Column("status", "Status"),
            Column("seconds", "Seconds", ",.1f"),
            Column("summary", "What it decided"),
        ],
        [
            [
                run.night,
                _started(scope, run),
                run.get_status_display(),
                (run.finished_at - run.created_at).total_seconds() if run.finished_at else None,
                run.summary,
            ]
            for run in runs
        ],
        empty="No nightly run started in this period.",
        wide=True,
    )


def _started(scope: DashboardFilters, run: NightlyRun) -> Cell:
    when, findings = scope.when(run.created_at), f"{reverse('dashboard-features')}?run={run.id}"
    return Link(when, findings) if run.status == NightlyRun.Status.COMPLETED else when


def _between(scope: DashboardFilters) -> Q:
    day, within = TruncDate("created_at", tzinfo=scope.department.zone), Q()
    if scope.since:
        within &= Q(GreaterThanOrEqual(day, scope.since))
    if scope.until:
        within &= Q(LessThanOrEqual(day, scope.until))
    return within
