import gc
from typing import Any
from uuid import UUID

from celery.signals import worker_ready

from messaging.broker import answers
from retrieval import matrices, service

serve = answers("retrieval.serve")(service.serve)


@answers("retrieval.ping")
def ping() -> bool:
    return True


@answers("retrieval.held")
def held(department: str) -> dict[str, Any]:
    return matrices.held(UUID(department))


@worker_ready.connect
def load_matrices(sender: Any, **_: Any) -> None:
    """Not in `worker_process_init`, which allows four seconds."""
    if "ranking" in sender.app.amqp.queues.consume_from:
        # So that no search waits for a full collection to walk every imported object.
        gc.freeze()
        matrices.keep_current()
