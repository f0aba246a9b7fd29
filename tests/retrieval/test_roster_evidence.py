"""The roster's facts in the live matrix, and in the explanation of a past search."""

from datetime import date
from importlib import import_module

from django.db import connection
from django.urls import reverse

from mugshots.core.scale import Scale
from mugshots.events.records import BookingDetails, Mark, OffenderDetails
from mugshots.history.versions import details_of
from mugshots.operations import merges, offenders
from mugshots.queries import current_catalogue
from orders.operations import expungement, sealing
from retrieval import explanations, operations, searches
from retrieval.core.roster import Errors
from retrieval.models import MatrixRow
from retrieval.particulars import Particulars, SeenMark
from retrieval.searches import Description
from tests.retrieval.test_searches import photos_in
from tests.support.drivers import INCIDENT, DepartmentDriver
from witnesses.operations import opening, viewing

TATTOO = [Mark(kind="tattoo", place="neck")]
INKED = Particulars(marks=(SeenMark(kind="tattoo", place="neck"),))


def described(dept, particulars, **answers):
    catalogue = current_catalogue(dept.department.id)
    return Description(catalogue, INCIDENT, answers, particulars=particulars)


def correct(dept, photo, **changes):
    details = details_of(BookingDetails, photo.booking).model_copy(update=changes)
    offenders.correct_booking(dept.system, booking=photo.booking_id, details=details)


def test_uncoded_people_are_ranked_and_explained_by_the_roster_as_it_stood(db):
    keys = "build", "hair_shade", "glasses"
    dept = DepartmentDriver(scales=[Scale(key=key, label=key, low="1", high="5") for key in keys])
    facts = {"height_cm": 181, "weight_kg": 110, "hair": "black", "glasses": "yes", "marks": TATTOO}
    like = dept.book(sex="M", age=25, booked_on=date(2022, 6, 1), **facts)
    unlike = dept.book(sex="F", birth_year=1960, height_cm=155, weight_kg=45, hair="BLN")
    unknown = dept.book()
    said = INKED.model_copy(update={"sex": "M", "age": (25, 29), "height_cm": (178, 183)})
    description = described(dept, said, build=5, hair_shade=5, glasses=3)
    result = searches.rank(description, count=9)
    assert (photos_in(result), result.coverage.uncoded) == ([like.id, unknown.id, unlike.id], 0)
    assert "roster" in explanations.sources(result)

    reasons = explanations.explain(description, result, like)
    assert {each.feature.key: each.recorded for each in reasons} == {
        "particulars.sex": "male",
        "particulars.age": "27 to 28 at the incident",
        "particulars.height_cm": "181 cm",
        "particulars.marks": "a tattoo on the neck",
        "build": "110 kg at 181 cm",
        "hair_shade": "hair: black",
        "glasses": "glasses: yes",
    }
    assert all(each.advantage > 0 for each in reasons if each.feature.key != "glasses")
    assert not any(each.advantage for each in explanations.explain(description, result, unknown))

    correct(dept, like, height_cm=150, hair="BLN", marks=[], weight_kg=40, age=60)
    details = OffenderDetails(sex="F")
    offenders.correct_offender(dept.system, offender=like.booking.offender_id, details=details)
    operations.put_roster_fit_in_force(dept.system, errors=Errors(sources=()), searches=1)
    assert explanations.explain(description, result, like) == reasons
    later = searches.rank(description, count=9)
    assert "150 cm" in [each.recorded for each in explanations.explain(description, later, like)]
    refitted = explanations.explain(description, later, unlike)
    assert [each.recorded for each in refitted if each.answer] == ["", "", ""]


def test_rules_18_and_19_a_sealed_or_expunged_bookings_mark_lifts_no_one(dept):
    inked, act = dept.book(marks=TATTOO, booked_on=date(2010, 1, 1)), dept.act("supervisor")
    person = inked.booking.offender_id
    dept.book(offender=person, booked_on=INCIDENT)
    dept.book()

    def rank():
        return searches.rank(described(dept, INKED), count=2, target=person).target_rank

    ranks = [rank()]
    for order in (sealing.seal, sealing.unseal, expungement.expunge):
        order(act, subject=inked.booking_id, reference="1")
        ranks.append(rank())
    assert ranks == [1, 1.5, 1, 1.5]


def test_the_migration_fills_old_matrix_rows_as_a_replay_would(dept):
    dept.book(weight_kg=80, hair="Gray", eyes="HAZ", marks=[*TATTOO, Mark(kind="scar")])
    dept.book(hair="Salt and pepper")
    rows = MatrixRow.objects.order_by("key").values_list("looks", flat=True)
    projected = list(rows.all())
    MatrixRow.objects.update(looks=b"")
    with connection.cursor() as cursor:
        cursor.execute(import_module("retrieval.migrations.0002_roster_evidence").FILL_LOOKS)
    assert list(rows.all()) == projected
    assert [any(each) for each in projected] == [True, False]


def test_a_merge_made_since_a_search_brings_nothing_into_its_explanation(dept):
    plain, inked = dept.book(booked_on=INCIDENT), dept.book(marks=TATTOO)
    description = described(dept, INKED)
    before = searches.rank(description, count=2)
    merges.merge(dept.system, offender=inked.booking.offender_id, into=plain.booking.offender_id)
    after = searches.rank(description, count=2)
    recorded = [explanations.explain(description, r, plain)[0].recorded for r in (before, after)]
    assert recorded == ["", "a tattoo on the neck"]


def test_a_witness_who_gives_only_particulars_sees_a_ranking_that_the_page_explains(dept):
    inked, _ = dept.book(sex="M", marks=TATTOO), dept.book()
    viewer = dept.start_session()
    viewer.begin()
    opening.confirm_description(viewer.act, answers={}, particulars=INKED)
    viewing.start_viewing(viewer.act)
    first = viewer.finish().session.showings.get(rank=1)
    page = dept.browser("investigator").get(reverse("why-ranked", args=[first.id]))
    assert (first.photo, page.text.count("a tattoo on the neck")) == (inked.id, 2)
