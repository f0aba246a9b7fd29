from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from uuid import uuid4

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ledger import queries, registry, store
from ledger.models import Envelope
from ledger.refusals import Conflict, Stale
from ledger.store import Entry, Idempotency
from ledger.verification import verify
from mugshots.events.photos import PhotoWithdrawn
from mugshots.events.records import OffenderDetails, OffenderRegistered
from mugshots.models import Offender
from tests.support.drivers import DepartmentDriver


def note(text="text"):
    """An event whose projection touches no row, since its stream is no photo."""
    return PhotoWithdrawn(reason=text)


def test_an_append_at_the_wrong_version_appends_nothing(dept):
    stream, stamp = uuid4(), dept.system.stamp
    store.append(stamp, [Entry(stream, note(), 0)])
    before = dept.position
    with pytest.raises(Stale):
        store.append(stamp, [Entry(uuid4(), note()), Entry(stream, note(), 0)])
    assert dept.position == before
    assert store.append(stamp, [Entry(stream, note(), 1)])[0].version == 2


def test_a_repeated_key_appends_once_and_a_reused_one_is_refused(dept):
    stream = uuid4()
    stamp = replace(dept.system.stamp, idempotency=Idempotency("key", "first"))
    assert len(store.append(stamp, [Entry(stream, note()), Entry(stream, note())])) == 2
    assert store.append(stamp, [Entry(uuid4(), note())]) == []
    assert store.recall(stamp) == stream
    with pytest.raises(Conflict, match="different contents"):
        store.append(
            replace(stamp, idempotency=Idempotency("key", "other")), [Entry(stream, note())]
        )


def test_a_failing_projection_takes_its_event_with_it(dept, monkeypatch):
    def fail(records):
        raise RuntimeError

    monkeypatch.setitem(
        registry.HANDLERS, OffenderRegistered, [*registry.HANDLERS[OffenderRegistered], fail]
    )
    before = dept.position
    with pytest.raises(RuntimeError):
        dept.system.create(OffenderRegistered(details=OffenderDetails()))
    assert dept.position == before
    assert not Offender.objects.exists()


@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.lists(st.tuples(st.integers(0, 2), st.text()), min_size=1, max_size=4), max_size=4)
)
def test_any_text_in_any_batches_reads_back_in_order_and_verifies(dept, batches):
    streams, start = [uuid4() for _ in range(3)], dept.position
    for batch in batches:
        store.append(dept.system.stamp, [Entry(streams[i], note(text)) for i, text in batch])
    written = [entry for batch in batches for entry in batch]
    records = [e.record() for e in queries.events(dept.department.id).filter(position__gt=start)]
    assert [(streams.index(r.stream), r.event.reason) for r in records] == written
    for stream in streams:
        versions = [r.version for r in records if r.stream == stream]
        assert versions == list(range(1, len(versions) + 1))
    assert verify() == Envelope.objects.count()


def in_threads(work, count):
    def run(index):
        try:
            return work(index)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def test_concurrent_writers_leave_no_gap_even_when_some_fail(transactional_db):
    departments = [DepartmentDriver(), DepartmentDriver()]
    starts = [dept.position for dept in departments]

    def write(index):
        for turn in range(20):
            entries = [Entry(uuid4(), note()), Entry(uuid4(), note(), 0 if turn % 4 else 7)]
            try:
                store.append(departments[index % 2].system.stamp, entries)
            except Stale:
                assert turn % 4 == 0

    in_threads(write, 8)
    for dept, start in zip(departments, starts, strict=True):
        positions = [e.position for e in queries.events(dept.department.id)]
        assert positions == list(range(1, start + 4 * 15 * 2 + 1))
    assert verify() == Envelope.objects.count()


def test_of_racing_submissions_under_one_key_exactly_one_is_appended(transactional_db):
    stamp = replace(DepartmentDriver().system.stamp, idempotency=Idempotency("key"))
    appended = in_threads(lambda _: len(store.append(stamp, [Entry(uuid4(), note())])), 8)
    assert sorted(appended) == [0] * 7 + [1]
