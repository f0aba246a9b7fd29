"""Calling workers from a process that must never wait on a dead broker.

A reply comes back on a Redis list of its own. Celery's result backend would take five more round
trips for each search, and waits only in whole seconds.
"""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar
from uuid import uuid4

from celery import Celery, Task, shared_task
from django.conf import settings
from kombu.exceptions import KombuError
from redis import Redis
from redis.exceptions import RedisError

SOCKET_SECONDS = 0.5
_UNCOLLECTED_SECONDS = 60
_BROKER_ERRORS = (KombuError, RedisError, OSError)

F = TypeVar("F", bound=Callable[..., Any])


class BrokerDown(Exception):
    pass


class WorkerSilent(Exception):
    pass


def call(task: str, *arguments: Any, seconds: int) -> Any:
    """Run a task that `answers`, and wait for its result. An unanswered one expires."""
    id = str(uuid4())
    send(task, *arguments, task_id=id, expires=seconds + 5)
    try:
        found = _replies(seconds).blpop([f"reply:{id}"], timeout=seconds)
    except _BROKER_ERRORS as error:
        raise BrokerDown from error
    if not (isinstance(found, tuple | list) and found[1]):
        raise WorkerSilent
    return json.loads(found[1])


def answers(name: str) -> Callable[[F], F]:
    """Register a function as a task that `call` can wait for."""

    def register(function: F) -> F:
        def run(task: "Task[..., None]", *arguments: Any) -> None:
            # An empty reply tells the caller of a failure at once.
            key, reply = f"reply:{task.request.id}", ""
            try:
                reply = json.dumps(function(*arguments))
            finally:
                with _replies(0).pipeline(transaction=False) as both:
                    both.rpush(key, reply)
                    both.expire(key, _UNCOLLECTED_SECONDS)
                    both.execute()

        shared_task(name=name, bind=True)(run)
        return function

    return register


def send(task: str, *arguments: Any, **options: Any) -> None:
    try:
        client = _client(settings.CELERY_BROKER_URL, 0)
        client.send_task(task, arguments, ignore_result=True, argsrepr="()", **options)
    except _BROKER_ERRORS as error:
        raise BrokerDown from error


def _replies(waiting: int) -> Redis:
    backend: Any = _client(settings.CELERY_BROKER_URL, waiting).backend
    return backend.client


@cache
def _client(url: str, waiting: int) -> Celery:
    """Workers keep Celery's patient defaults, under which a caller would block for 20 seconds."""
    timeouts = {"socket_timeout": SOCKET_SECONDS, "socket_connect_timeout": SOCKET_SECONDS}
    client = Celery(broker=url, backend=url, set_as_current=False, fixups=[])
    client.conf.update(
        task_routes=settings.CELERY_TASK_ROUTES,
        task_default_queue=settings.CELERY_TASK_DEFAULT_QUEUE,
        task_publish_retry=False,
        broker_connection_timeout=SOCKET_SECONDS,
        broker_transport_options={"max_retries": 0, **timeouts},
        redis_socket_timeout=waiting + SOCKET_SECONDS,
        redis_socket_connect_timeout=SOCKET_SECONDS,
        result_backend_thread_safe=True,
    )
    return client
