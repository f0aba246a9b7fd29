"""Schemathesis against the OpenAPI schema: whatever is sent, no request ends in a 500."""

import os
import re
from collections import Counter
from pprint import pformat

import schemathesis
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from accounts.operations import tokens as api_tokens
from hosting.http import limits
from messaging import broker
from tests.support.addresses import UUID_IN_PATH
from tests.support.live_routes import live_routes
from tests.support.world import build_world

EXAMPLES = int(os.environ.get("MUGBOOK_FUZZ_EXAMPLES", "4"))


def test_no_request_to_the_api_ends_in_a_server_error(db, monkeypatch):
    world = build_world()
    # The test's transaction must survive the end of each request.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    monkeypatch.setattr(broker, "send", lambda *_, **__: None)
    monkeypatch.setattr(limits, "CALLS_A_MINUTE", 10**9)
    staff, _ = api_tokens.issue_token(world.user("everything"), at=timezone.now())
    witnesses = [
        world.start_session().token(),
        world.start_session().begin().token(),
        world.start_session().view().token(),
    ]
    # Random ids would stop every request at a 404.
    real_ids = {
        UUID_IN_PATH.sub("{}", a): UUID_IN_PATH.findall(a)
        for a in live_routes(world, "/api/").values()
    }
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    statuses, failures = Counter(), {}

    def fuzz(operation):
        ids = real_ids.get(re.sub(r"{\w+}", "{}", operation.path), [])
        tokens = witnesses if operation.path.startswith("/api/v1/witness/") else [staff]

        @settings(
            max_examples=EXAMPLES * len(tokens),
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]),
            st.sampled_from(tokens),
        )
        def send(case, token):
            case.path_parameters.update(
                zip(re.findall(r"{(\w+)}", operation.path), ids, strict=False)
            )
            with transaction.atomic():
                status = case.call(headers={"Authorization": f"Bearer {token}"}).status_code
                transaction.set_rollback(True)
            statuses[status] += 1
            if status >= 500:
                failures[operation.label] = (status, case.query, case.body)

        send()

    for result in schema.get_all_operations():
        fuzz(result.ok())
    assert not failures, pformat(failures)
    assert min(statuses[200], statuses[201], statuses[400]) > 0
