from datetime import timedelta

import pytest
from django.utils import timezone

from feed.models import Feed
from feed.operations.settings import set_feed
from hosting import health


def test_the_metrics_say_when_a_feed_is_late(dept, client, settings, monkeypatch):
    monkeypatch.setattr(health, "queue_problem", lambda: None)
    settings.METRICS_TOKEN = "token"

    def gauge(name):
        text = client.get("/metrics", headers={"Authorization": "Bearer token"}).text
        start = f'mugbook_feed_{name}{{department="{dept.slug}"}} '
        return [float(line[len(start) :]) for line in text.splitlines() if line.startswith(start)]

    assert gauge("late") == []
    set_feed(dept.system, on=True)
    assert gauge("late") == gauge("files_held") == [0]
    now = timezone.now()
    Feed.objects.update(last_arrival=now)
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=3))
    assert gauge("late") == [1]
    assert gauge("last_arrival_timestamp_seconds") == [pytest.approx(now.timestamp(), abs=1)]
