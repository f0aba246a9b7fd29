"""An order outlives a restore, and one on legal hold is carried out when the hold ends."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import transaction

from ledger import replay
from ledger.refusals import Conflict
from mugshots import journal, queries
from mugshots.models import Booking, Offender, Order, Photo
from mugshots.operations import photos
from orders.operations import expungement, holds, sealing
from orders.operations.journal import reapply
from orders.tasks import end_holds
from tests.retrieval.test_searches import order
from tests.support.drivers import look
from witnesses.operations import cases

pytest_plugins = ["tests.support.importing"]


@contextmanager
def lost_in_a_restore():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def test_rule_18_a_restore_repeats_later_sealings_and_unsealings_in_their_order(dept):
    sealed, freed, both = (dept.book(look(3)) for _ in range(3))
    act = dept.system
    sealing.seal(act, subject=freed.booking_id, reference="1")
    with lost_in_a_restore():
        sealing.seal(act, subject=sealed.booking.offender_id, reference="2")
        sealing.seal(act, subject=both.booking_id, reference="3")
        for photo in (freed, both):
            sealing.unseal(act, subject=photo.booking_id, reference="4")
    assert [reapply(act, journal.home()) for _ in range(2)] == [{"sealed": 2, "unsealed": 2}, {}]
    assert set(order(dept)) == {freed.id, both.id}
    assert Booking.with_sealed.get(sealed=True).seal_order == "2"
    assert replay.differences() == {}


def test_rule_18_an_unsealing_that_never_committed_does_not_undo_a_later_sealing(dept):
    terms, act = {"subject": dept.book().booking_id, "reference": "1"}, dept.system
    sealing.seal(act, **terms)
    with lost_in_a_restore():
        sealing.unseal(act, **terms)
    sealing.unseal(act, **terms)
    sealing.seal(act, **terms)
    assert (reapply(act, journal.home()), Booking.objects.count()) == ({}, 0)


def test_rule_18_a_sealed_booking_that_a_restore_lost_is_imported_again_sealed(dept, load):
    roster = "Booking,Name\n007,Hidden\n8,Plain\n"
    with lost_in_a_restore():
        load(roster)
        subject = Offender.objects.get(surname="Hidden").id
        sealing.seal(dept.system, subject=subject, reference="1")
    reapply(dept.system, journal.home())
    with pytest.raises(Conflict, match="was sealed"):
        dept.book(booking_number="7")
    load(roster)
    assert [booking.offender.surname for booking in Booking.objects.all()] == ["Plain"]
    assert Booking.with_sealed.get(sealed=True).seal_order == "1"


def test_rule_18_a_photo_moved_to_a_sealed_booking_is_not_shown_under_its_old_one(dept):
    moved, sealed, act = dept.book(look(3)), dept.book(look(3)), dept.system
    with lost_in_a_restore():
        photos.move_photo(act, photo=moved.id, booking=sealed.booking_id)
        sealing.seal(act, subject=sealed.booking_id, reference="1")
    reapply(act, journal.home())
    assert order(dept) == []


def test_rule_19_expunging_again_does_not_bar_an_arrest_since_the_order(dept, load):
    person, act = dept.book(person_id="S1").booking.offender_id, dept.system
    with lost_in_a_restore():
        earlier = replace(act, at=act.at - timedelta(days=30))
        expungement.expunge(earlier, subject=person, reference="1")
    reapply(act, journal.home())
    assert load(f"Booking,SID,Booked\nB,S1,{act.today - timedelta(days=9)}\n") == {"created": 1}


class Held:
    """A person whose photo was shown in a case that is still open."""

    def __init__(self, dept):
        self.dept, self.case = dept, dept.log_case()
        self.person = dept.book(look(3), person_id="S1").booking.offender_id
        dept.start_session(dept.add_witness(self.case)).view().finish()

    def hold(self):
        expungement.hold(self.dept.system, subject=self.person, reference="1", reason="Trial")

    def close(self, on_day=0):
        cases.close_case(self.on(on_day), case=self.case, reason="Over")

    def on(self, day):
        act = self.dept.act("supervisor")
        return replace(act, at=act.at + timedelta(days=day))

    def left_on(self, day):
        holds.carry_out_due(replace(self.on(day), user=None))
        return Photo.with_sealed.count()


@pytest.fixture
def held(dept):
    return Held(dept)


def test_rule_19_a_held_expungement_is_carried_out_a_week_after_its_case_closes(dept, held):
    held.hold()
    assert held.left_on(100) == 1
    held.close(on_day=100)
    assert [held.left_on(day) for day in (106, 108, 109)] == [1, 0, 0]
    done = Order.objects.get(kind="expunged")
    assert (done.reference, done.subject) == ("1", held.person)
    assert queries.still_held(dept.department.id) == []


def test_rule_19_a_held_expungement_spares_a_later_arrest(held, load):
    held.hold()
    load("Booking,SID\nLater,S1\n")
    held.close()
    assert held.left_on(8) == 0
    assert Booking.with_sealed.get(offender=held.person).booking_number == "Later"


def test_rule_19_unsealing_calls_off_a_held_expungement(dept, held):
    held.hold()
    for action in (sealing.unseal, sealing.seal):
        action(dept.system, subject=held.person, reference="2")
    held.close()
    assert (held.left_on(30), queries.still_held(dept.department.id)) == (1, [])


def test_rule_19_a_hold_survives_a_restore(dept, held):
    with lost_in_a_restore():
        held.hold()
    assert reapply(dept.system, journal.home()) == {"held": 1, "sealed": 1}
    assert held.left_on(30) == 1
    held.close(on_day=30)
    assert [held.left_on(day) for day in (31, 38)] == [1, 0]


def test_rule_19_the_hourly_job_expunges_a_held_booking_that_a_restore_lost(
    dept, load, settings, monkeypatch
):
    with lost_in_a_restore():
        Held(dept).hold()
        number = Booking.with_sealed.get().booking_number
    load(f"Booking\n{number}\n")
    assert settings.CELERY_BEAT_SCHEDULE["legal holds"]["task"] == end_holds.name
    end_holds()
    assert Booking.with_sealed.get().sealed
    monkeypatch.setattr(holds, "GRACE", timedelta())
    end_holds()
    assert not Booking.with_sealed.exists()
