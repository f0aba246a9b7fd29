import psycopg
import pytest
from django.db import DatabaseError, connection, transaction

from ledger import store
from ledger.models import Envelope, Payload
from ledger.verification import verify
from mugshots.models import Offender, Photo
from mugshots.queries import streams_under
from tests.support.drivers import look
from tests.support.tampering import sql

CHANGES = [
    "UPDATE ledger_event SET type = 'other'",
    "DELETE FROM ledger_event",
    "TRUNCATE ledger_event CASCADE",
    "UPDATE ledger_payload SET text = '{}'",
    "DELETE FROM ledger_payload",
    "TRUNCATE ledger_payload",
    "UPDATE ledger_chain SET position = position - 1",
    "DELETE FROM ledger_chain",
    "TRUNCATE ledger_chain",
]


@pytest.mark.parametrize("statement", CHANGES)
@pytest.mark.parametrize("replication_role", ["origin", "replica"])
def test_triggers_refuse_even_the_owner(dept, statement, replication_role):
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        sql(f"SET LOCAL session_replication_role = {replication_role}")
        sql(statement)


@pytest.mark.parametrize(
    "statement", [*CHANGES[:4], "ALTER TABLE ledger_event DISABLE TRIGGER USER"]
)
def test_the_applications_role_lacks_the_privilege_as_well(db, pytestconfig, statement):
    with psycopg.connect(pytestconfig.servers.app, dbname=connection.settings_dict["NAME"]) as app:
        app.execute("SELECT count(*) FROM ledger_event")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            app.execute(statement)


def test_an_erasure_destroys_payloads_keeps_envelopes_and_still_verifies(dept):
    kept, erased = dept.book(look(1)), dept.book(look(2), surname="Erasmus")
    before = Envelope.objects.count()
    store.erase(dept.system.stamp, streams_under(erased.booking.offender), order="24-17")
    assert verify() == before + 1
    assert not Payload.objects.filter(text__contains="Erasmus").exists()
    assert list(Photo.objects.all()) == [kept]
    assert Offender.objects.count() == 1
    assert (
        Envelope.objects.get(stream=erased.id).sentence()
        == "The contents of this event were erased."
    )


def test_an_erasure_warrants_only_the_positions_that_it_lists(dept):
    kept, erased = dept.book(), dept.book()
    store.erase(dept.system.stamp, [erased.id], order="24-17")
    for payloads in (
        Payload.objects.filter(event__stream=kept.id),
        Payload.objects.filter(event__type="ledger.payloads_erased"),
    ):
        with pytest.raises(DatabaseError, match="only an erasure"), transaction.atomic():
            payloads.delete()
