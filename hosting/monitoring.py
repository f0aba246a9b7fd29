"""Prometheus metrics and the request log. Both name routes, never addresses or people."""

import logging
import os
import time
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from accounts.models import Department
from analytics.models import NightlyRun
from feed.queries import statuses
from hosting import health
from ledger import checkpoints
from ledger.models import Chain
from web.middleware import Handler

log = logging.getLogger("mugbook.requests")
SECONDS = Histogram(
    "mugbook_request_seconds",
    "Time to answer a request.",
    ["route", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


def observe(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        route = request.resolver_match.route if request.resolver_match else "unmatched"
        SECONDS.labels(route, f"{response.status_code // 100}xx").observe(seconds)
        fields = {"method": request.method, "route": route, "status": response.status_code}
        log.info("request", extra={"fields": fields | {"ms": round(seconds * 1000)}})
        return response

    return middleware


class State(Collector):
    def collect(self) -> Iterator[Metric]:
        failing = health.failing_parts()
        up = GaugeMetricFamily("mugbook_up", "Whether a part answers.", labels=["part"])
        for part in health.PARTS:
            unknown = part == "ranking worker" and "broker" in failing
            up.add_metric([part], not (part in failing or unknown))
        yield up
        if verdict := checkpoints.last_verdict():
            yield GaugeMetricFamily(
                "mugbook_ledger_sound", "The last verification passed.", verdict.ok
            )
        if "database" in failing:
            return
        slugs = dict(Department.objects.values_list("id", "slug"))
        events = GaugeMetricFamily(
            "mugbook_ledger_events", "Events in a chain.", labels=["department"]
        )
        for chain, position in Chain.objects.values_list("id", "position"):
            events.add_metric([slugs.get(chain, "")], position)
        yield events
        nightly = GaugeMetricFamily(
            "mugbook_nightly_completed_timestamp_seconds",
            "The last good nightly run.",
            labels=["department"],
        )
        runs = NightlyRun.objects.filter(status=NightlyRun.Status.COMPLETED)
        for department, at in runs.values_list("department").annotate(at=Max("finished_at")):
            nightly.add_metric([slugs[department]], at.timestamp())
        yield nightly
        yield from _feeds()


def _feeds() -> list[Metric]:
    late, held, arrival = (
        GaugeMetricFamily(f"mugbook_feed_{name}", meaning, labels=["department"])
        for name, meaning in (
            ("late", "Whether the feed is late."),
            ("files_held", "Files that wait for an administrator."),
            ("last_arrival_timestamp_seconds", "When the last file arrived."),
        )
    )
    for status in statuses(timezone.now()):
        labels = [status.department.slug]
        late.add_metric(labels, status.late)
        held.add_metric(labels, status.held)
        if status.feed.last_arrival:
            arrival.add_metric(labels, status.feed.last_arrival.timestamp())
    return [late, held, arrival]


def metrics(request: HttpRequest) -> HttpResponse:
    """Off until a token is set."""
    token = settings.METRICS_TOKEN
    if not (
        token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")
    ):
        raise Http404
    registry = CollectorRegistry()
    registry.register(State())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(SECONDS)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
