from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import permutations

import numpy as np
import pytest

from ledger import replay
from ledger.refusals import Conflict, Invalid
from mugshots.models import Coding, Coverage, Photo, Rater
from mugshots.operations import codings, photos
from orders.operations import expungement, sealing
from retrieval.queries import selected_features
from tests.support.addresses import body
from tests.support.drivers import KEYS, DepartmentDriver, look
from workbench import operations, progress, queue


@pytest.fixture
def dept(db):
    return DepartmentDriver(set_size=2, second_coding_every=0)


def tasks(act, quick=True):
    return [(claim.photo_id, claim.features) for claim in operations.take_tasks(act, quick=quick)]


def code_all(act, value=3, quick=True):
    done = []
    while held := tasks(act, quick):
        photo, features = held[0]
        operations.finish(
            act, photo=photo, values=dict.fromkeys(features, value), seconds=2 * len(features)
        )
        done.append(held[0])
    return done


def test_the_first_pass_takes_the_selected_features_newest_booking_first(dept):
    old, undated, new = (
        dept.book(booked_on=d).id for d in (date(2020, 1, 1), None, date(2024, 1, 1))
    )
    act, selected = dept.act("coder"), selected_features(dept.department)
    assert code_all(act) == [(photo, selected) for photo in (new, old, undated)]
    assert progress.report(dept.system).gallery.first_pass_only == 3
    assert code_all(act, 5, quick=False)[0] == (new, list(KEYS[2:]))
    assert Coding.objects.get(photo=new).values == look(3, 3, 5, 5, 5, 5)


def test_no_two_coders_hold_one_photo_until_it_lapses_or_is_passed_over(dept):
    first, second, third = (dept.book().id for _ in range(3))
    ann, bo = dept.act("coder", "ann"), dept.act("coder", "bo")
    assert [[photo for photo, _ in tasks(act)] for act in (ann, bo)] == [[third, second], [first]]
    with pytest.raises(Conflict):
        operations.finish(bo, photo=third, values=look(1, 1))
    operations.pass_over(bo, photo=first)
    operations.save_draft(ann, photo=third, values=look(4))
    assert tasks(bo) == []
    later = bo.at + timedelta(hours=1)
    assert [photo for photo, _ in tasks(replace(bo, at=later))] == [second]
    kept = operations.take_tasks(replace(ann, at=later), quick=True)
    assert [(claim.photo_id, claim.draft) for claim in kept] == [(third, look(4)), (first, {})]


def test_a_task_is_finished_whole_and_once(dept):
    photo, act = dept.book().id, dept.act("coder")
    tasks(act)
    with pytest.raises(Invalid, match="every feature"):
        operations.finish(act, photo=photo, values=look(1))
    assert len({operations.finish(act, photo=photo, values=look(1, None)) for _ in range(2)}) == 1


def test_the_drawn_share_goes_blind_to_another_coder_and_gives_their_agreement(dept):
    for _ in range(12):
        dept.book(surname="Hiddenname")
    ann, bo = dept.act("coder", "ann"), dept.act("coder", "bo")
    code_all(ann, 3)
    dept.set_policy(second_coding_every=3)
    drawn = {row.photo_id for row in Coverage.objects.all() if row.lot % 3 == 0}
    assert code_all(ann) == []
    assert {photo for photo, _ in code_all(bo, 4)} == drawn
    dept.set_policy(second_coding_every=1)
    dept.book()
    reply = dept.api("coder").post("/api/v1/workbench/tasks/")
    assert [(set(task), task["values"]) for task in reply.data] == [
        ({"photo", "image", "features", "values", "seconds"}, {})
    ] * 2
    assert "Hiddenname" not in body(reply)
    code_all(bo, 4)
    (own,) = progress.report(bo).coders
    assert (own.seconds_a_feature, own.same, own.within_one) == (2, 0, 1)
    assert len(progress.report(dept.act("supervisor")).coders) == 2


def test_a_higher_app_can_put_photos_first_and_ask_for_a_second_look(dept, monkeypatch):
    useful, doubted, newest = dept.book().id, dept.book(look(1, 1)).id, dept.book().id
    monkeypatch.setattr(queue, "most_instructive", lambda department: [doubted, useful])
    monkeypatch.setattr(queue, "due_a_second_look", lambda department: [doubted])
    assert [photo for photo, _ in code_all(dept.act("coder"))] == [doubted, useful, newest]


def test_rule_18_a_sealed_photo_leaves_the_queue_and_the_count_of_searchable_people(dept):
    waiting, coded, act = dept.book(), dept.book(look(1, 1)), dept.act("coder")
    dept.book(look(1, 1), age=15)
    assert tasks(act)[0][0] == waiting.id
    assert progress.report(dept.system).gallery.searchable_people == 2
    for photo in (waiting, coded):
        sealing.seal(dept.system, subject=photo.booking_id, reference="1")
    assert tasks(act) == []
    assert progress.report(dept.system).gallery.searchable_people == 0


def counted_afresh(every):
    """The backlog and the raters' totals, from the codings alone."""
    backlog, totals = Counter(), Counter()
    for photo in Photo.with_sealed.all():
        live = list(photo.codings.filter(withdrawn=False))
        times = Counter(key for coding in live for key in coding.values)
        if not (photo.sealed or photo.withdrawn):
            drawn = photo.coverage.lot % every == 0
            backlog.update(
                photos=1,
                uncoded=int(not live),
                first_pass_only=int(0 < len(times) < len(KEYS)),
                seconds_due=int(drawn and set(times.values()) == {1}),
            )
        totals.update((coding.rater_id, "photos_coded") for coding in live)
        for own, other in permutations(live, 2):
            for key, value in own.values.items():
                if value and (theirs := other.values.get(key)):
                    totals[own.rater_id, "features_compared"] += 1
                    totals[own.rater_id, "same"] += value == theirs
                    totals[own.rater_id, "within_one"] += abs(value - theirs) <= 1
    return backlog, totals


def test_the_tallies_equal_a_fresh_count_after_every_kind_of_change(dept):
    random, act = np.random.default_rng(0), dept.system
    booked = [dept.book() for _ in range(10)]
    coders = [dept.act("coder", name) for name in ("ann", "bo", "cy")]

    def values():
        return look(*(int(v) or None for v in random.integers(0, 6, random.choice([2, 6]))))

    made = [
        (coder, codings.record_coding(coder, photo=photo.id, values=values(), seconds=0.1))
        for place, photo in enumerate(booked[1:])
        for coder in coders[: 3 - place % 3]
    ]
    dept.set_policy(second_coding_every=1)
    for coder, coding in made[1::4]:
        codings.correct_coding(coder, coding=coding, values=values(), seconds=0.7)
    for coder, coding in made[2::7]:
        codings.withdraw_coding(coder, coding=coding, reason="Slip")
    photos.withdraw_photo(act, photo=booked[2].id, reason="Blurred")
    sealing.seal(act, subject=booked[3].booking_id, reference="1")
    expungement.expunge(act, subject=booked[4].booking_id, reference="2")
    for every in (1, 2):
        dept.set_policy(second_coding_every=every)
        dept.department.refresh_from_db()
        backlog, totals = counted_afresh(every)
        assert backlog.items() <= vars(progress.report(act).gallery).items()
        assert {(r, name): getattr(Rater.objects.get(id=r), name) for r, name in totals} == totals
    assert replay.differences() == {}
