"""Random imports, corrections, merges and orders on the records of one person."""

import random
from contextlib import suppress

import pytest

from ledger import replay
from ledger.refusals import Refusal
from mugshots.events.records import OffenderDetails
from mugshots.history.versions import details_of, ever_recorded
from mugshots.models import Booking, Offender
from mugshots.operations import merges, offenders
from orders.operations import expungement, sealing
from tests.support.people import roster

pytest_plugins = ["tests.support.importing"]

NAMES = ("Aldous", "Brightwen", "Coyle", "Dunmore", "Eskew", "Fitch")


@pytest.mark.parametrize("seed", range(2))
def test_a_visible_record_tells_only_of_names_that_its_visible_bookings_give(dept, load, seed):
    rng, act = random.Random(seed), dept.system
    rows = [
        f"{n + 1},S{n % 3},{name},M,1980-01-01,,{2010 + n}-01-01" for n, name in enumerate(NAMES)
    ]

    def any_of(model):
        return rng.choice(model.with_sealed.order_by("position"))

    def order(carry_out):
        return lambda: carry_out(act, subject=any_of(Booking).id, reference="77-5")

    def correct():
        record = any_of(Offender)
        details = details_of(OffenderDetails, record).model_copy(update={"race": rng.choice("WB")})
        offenders.correct_offender(act, offender=record.id, details=details)

    steps = [
        lambda: load(roster(*rng.sample(rows, 3))),
        lambda: merges.merge(act, offender=any_of(Offender).id, into=any_of(Offender).id),
        lambda: merges.undo_merge(act, offender=any_of(Offender).id),
        correct,
        *map(order, (sealing.seal, sealing.unseal, expungement.expunge)),
    ]
    for step in [steps[0], *rng.choices(steps, (4, 3, 3, 2, 4, 3, 1), k=30)]:
        with suppress(Refusal, IndexError):
            step()
        for record in Offender.objects.all():
            own = Booking.objects.filter(offender=record.merged_into or record.id)
            told = {one.surname for one in ever_recorded(act.department.id, [record.id]).people}
            assert told | {record.surname} <= {"", *(NAMES[int(b.number_key) - 1] for b in own)}
            assert record.surname or not own
    assert replay.differences() == {}
