import pytest

from accounts.models import User
from ledger import queries, replay
from ledger.models import Envelope
from ledger.registry import TYPES
from ledger.verification import verify
from mugshots.core.photo_kinds import PhotoKind
from mugshots.models import Offender, Photo
from retrieval.models import MatrixRow
from tests.support.drivers import PASSWORD
from tests.support.tampering import sql


def contents():
    return {
        model._meta.db_table: [
            {name: value for name, value in row.items() if name not in model.unprojected}
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in replay.projections()
    }


def test_a_replay_never_writes_to_a_live_table_through_a_plan_made_earlier(viewer):
    # Only a connection's first temporary table makes PostgreSQL plan again by itself.
    replay.rebuild()
    viewer.view()
    before = contents()
    assert replay.rebuild() == {}
    assert contents() == before


def test_the_world_holds_every_event_type_and_each_says_itself(world):
    events = Envelope.objects.select_related("payload")
    # Superseded schemas are no longer written. The stored samples hold those.
    newest = set(dict(sorted(TYPES)).items())
    assert not newest - {(event.type, event.schema) for event in events}
    assert all(len(event.sentence().split()) > 2 for event in events)
    assert verify() == len(events)


def test_the_rows_that_searches_show_agree_with_the_records_after_every_kind_of_change(world):
    photos = Photo.with_sealed.select_related("booking")
    assert set(MatrixRow.objects.values_list("photo", "offender", "shown_sha256", "withheld")) == {
        (
            each.id,
            each.booking.offender_id,
            each.shown_sha256,
            each.sealed or each.withdrawn or each.kind != PhotoKind.FACE,
        )
        for each in photos
    }


@pytest.mark.parametrize("batch", [3, 2000])
def test_replay_into_empty_tables_reproduces_every_projection(world, monkeypatch, batch):
    monkeypatch.setattr(queries, "BATCH", batch)
    before = contents()
    assert all(before.values())
    for table in before:
        sql(f"DELETE FROM {table}")
    assert set(replay.rebuild()) == set(before)
    assert contents() == before


def test_a_table_changed_behind_the_ledger_is_found_and_repaired_and_passwords_survive(world):
    assert replay.differences() == {}
    user = world.user("coder")
    Offender.objects.filter(id=Offender.objects.first().id).update(surname="Forged")
    User.objects.filter(id=user.id).update(roles=["administrator"])
    assert replay.differences() == {"mugshots_offender": 1, "accounts_user": 1}
    assert Offender.objects.filter(surname="Forged").exists()
    replay.rebuild()
    user.refresh_from_db()
    assert replay.differences() == {}
    assert user.roles == ["coder"]
    assert user.check_password(PASSWORD)
