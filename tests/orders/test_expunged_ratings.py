"""Rule 19: an investigator's rating of a photo goes with the photo."""

from datetime import timedelta

from ledger import replay
from ledger.models import Payload
from ledger.verification import verify
from orders.operations.expungement import expunge
from tests.support.drivers import INCIDENT, look
from witnesses.events.suspects import SuspectRated
from witnesses.models import Suspect
from witnesses.operations.suspects import rate_suspect


def test_rule_19_only_ratings_of_the_expunged_photos_leave_the_case_and_the_ledger(dept):
    old = dept.book(booked_on=INCIDENT - timedelta(900))
    person, act = old.booking.offender_id, dept.act("investigator")
    suspect = dept.suspect(dept.log_case(), old)
    rate_suspect(act, suspect=suspect, looks=look(1, 1))
    new = dept.book(offender=person, booked_on=INCIDENT)
    rate_suspect(act, suspect=suspect, looks=look(5, 5))
    stored = Payload.objects.filter(event__type=SuspectRated.event_type)

    expunge(dept.system, subject=new.booking_id, reference="E-1")
    assert (Suspect.objects.get().looks, stored.count()) == (look(1, 1), 1)
    assert replay.rebuild() == {}

    expunge(dept.system, subject=person, reference="E-2")
    assert (Suspect.objects.get().looks, stored.count()) == ({}, 0)
    assert replay.rebuild() == {}
    assert verify()
