"""Calling workers from a process that must never wait on a dead broker."""

from functools import cache
from typing import Any

from celery import Celery
from celery.exceptions import TimeoutError as NoReply
from django.conf import settings
from kombu.exceptions import KombuError
from redis.exceptions import RedisError

SOCKET_SECONDS = 0.5
# Celery reports a lost result backend as a bare RuntimeError.
_BROKER_ERRORS = (KombuError, RedisError, OSError, RuntimeError)


class BrokerDown(Exception):
    pass


class WorkerSilent(Exception):
    pass


def call(task: str, *arguments: Any, seconds: int) -> Any:
    """Run a task and wait for its result. An unanswered one expires rather than piling up."""
    try:
        result = _client(settings.CELERY_BROKER_URL).send_task(task, arguments, expires=seconds + 5)
        reply = result.get(timeout=seconds, propagate=False)
        if not result.successful():
            raise WorkerSilent
    except NoReply as error:
        raise WorkerSilent from error
    except _BROKER_ERRORS as error:
        # A client that has lost its subscription stays broken, so the next call gets a new one.
        _client.cache_clear()
        raise BrokerDown from error
    return reply


def send(task: str, *arguments: Any) -> None:
    try:
        _client(settings.CELERY_BROKER_URL).send_task(task, arguments, ignore_result=True)
    except _BROKER_ERRORS as error:
        raise BrokerDown from error


@cache
def _client(url: str) -> Celery:
    """Workers keep Celery's patient defaults, under which a caller would block for 20 seconds."""
    timeouts = {"socket_timeout": SOCKET_SECONDS, "socket_connect_timeout": SOCKET_SECONDS}
    client = Celery(broker=url, backend=url, set_as_current=False, fixups=[])
    client.conf.update(
        accept_content=settings.CELERY_ACCEPT_CONTENT,
        task_routes=settings.CELERY_TASK_ROUTES,
        task_default_queue=settings.CELERY_TASK_DEFAULT_QUEUE,
        task_publish_retry=False,
        broker_connection_timeout=SOCKET_SECONDS,
        broker_transport_options={"max_retries": 0, **timeouts},
        redis_socket_timeout=SOCKET_SECONDS,
        redis_socket_connect_timeout=SOCKET_SECONDS,
        result_backend_always_retry=False,
        result_backend_transport_options={"retry_policy": {"max_retries": 0}},
    )
    return client
