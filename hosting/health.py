"""Whether the parts that a search relies on answer."""

from django.db import DatabaseError

from ledger.models import Chain
from messaging import broker

PARTS = ("database", "broker", "ranking worker")


def failing_parts() -> list[str]:
    return [part for part in (database_problem(), queue_problem()) if part]


def database_problem() -> str | None:
    try:
        Chain.objects.exists()
    except DatabaseError:
        return "database"
    return None


def queue_problem() -> str | None:
    try:
        broker.call("retrieval.ping", seconds=1)
    except broker.BrokerDown:
        return "broker"
    except broker.WorkerSilent:
        return "ranking worker"
    return None
