"""Fillers from a real department. Unless a test says otherwise, no one in it is coded."""

from datetime import date

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ledger.refusals import Conflict
from mugshots import storage
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.events.records import Mark
from mugshots.operations.catalogue import entries_of, publish_features
from mugshots.operations.codings import correct_coding
from mugshots.queries import current_catalogue
from mugshots.search.finding import Search
from orders.operations import expungement, sealing
from retrieval import measuring, tasks
from retrieval.models import PhotoMeasures
from retrieval.particulars import Particulars, SeenMark
from tests.support.drivers import DepartmentDriver, look
from tests.support.photo_departments import fitted_department
from tests.support.scenarios import text_of
from witnesses.events.fairness import fairness_lines
from witnesses.events.lineups import Fairness
from witnesses.models import Suspect
from witnesses.operations import opening
from witnesses.queries.appearance import salient_features
from witnesses.queries.filler_search import MOST_READ, Brief, FillerSearch
from witnesses.queries.nearest_photos import nearest_photo, photo_of

BOOKED = date(2024, 1, 1)


def shown(dept, photo):
    return nearest_photo(dept.department, photo.booking.offender_id)


def search_for(dept, photo, **more):
    return FillerSearch(Brief(dept.department, shown(dept, photo), **more))


def ids(photos):
    return {getattr(each, "photo", None) or each.id for each in photos}


def man(dept, age=30, **facts):
    return dept.book(**{"sex": "M", "age": age, "booked_on": BOOKED, "hair": "BRO"} | facts)


def test_rule_15_on_the_first_day_fillers_come_from_the_roster_and_the_photos(dept):
    suspect = man(dept, race="W")
    for unlike in ({"age": 58}, {"sex": "F"}, {"grey": 50}, {"hair": "BLD"}, {"glasses": "yes"}):
        man(dept, race="W", **unlike)
    alike = [man(dept, age, race="B") for age in (28, 29, 30, 31, 32)]
    search = search_for(dept, suspect)
    chosen = search.suggested(5)
    assert ids(chosen) == ids(alike) and not search.assess(chosen).needs_override
    assert "Fit to the description" in search.assess(chosen).fairness.not_assessed
    unrecorded = man(dept, sex="")
    assert unrecorded.id in ids(each.shown for each in search_for(dept, suspect).further(chosen))


def test_rules_18_and_20_no_filler_is_sealed_a_juvenile_or_a_likely_duplicate(dept):
    born = {"surname": "Clark", "given_names": "Al", "birth_date": date(1994, 1, 1), "age": None}
    suspect, again = man(dept, **born), man(dept, **born)
    twice = [man(dept, **born | {"surname": "Ng", "birth_date": date(1993, 1, 1)}) for _ in "ab"]
    sealed, juvenile = man(dept), man(dept, 17)
    was = shown(dept, sealed)
    sealing.seal(dept.system, subject=sealed.booking_id, reference="24-1")
    search = search_for(dept, suspect)
    (only,) = search.suggested(5)
    assert only.photo in ids(twice)
    assert search.unfit([shown(dept, again), *(shown(dept, each) for each in twice), was]) == {
        1: "may be the suspect under another record",
        3: "may be the same person as filler 2",
        4: "may no longer be shown",
    }
    dept.set_policy(include_juveniles=True)
    assert juvenile.id in ids(search_for(dept, suspect).suggested(5))


def test_rule_14_no_filler_has_been_seen_by_the_witness_or_is_another_suspect(scenario):
    dept = scenario.dept
    seen = scenario.lineup()
    dept.present(seen.id).acknowledge().answer().finish()
    fresh, rival = man(dept), man(dept)
    dept.suspect(scenario.id, rival)
    search = search_for(dept, scenario.culprit, case=scenario.case, witness=scenario.witness)
    chosen = ids(search.suggested(20))
    assert fresh.id in chosen and chosen.isdisjoint({rival.id, *ids(seen.members)})
    assert set(search.unfit([seen.members[1], shown(dept, rival)]).values()) == {
        "is known to the witness or to the case"
    }


def test_a_mark_that_the_witness_confirmed_is_flagged(scenario):
    dept, witness = scenario.dept, scenario.dept.add_witness(scenario.id, "Second")
    viewer = dept.start_session(witness, kind="description").begin()
    seen = Particulars(marks=(SeenMark(kind="scar", place="face"),))
    opening.confirm_description(viewer.act, particulars=seen, answers={})
    viewer.view()
    search = search_for(dept, scenario.culprit, case=scenario.case, witness=witness)
    assert search.assess(search.suggested(5)).flags[0].label == "Scar on the face"


def test_an_uploaded_suspect_gets_fillers_from_words_alone_and_never_a_namesake(db):
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE)
    alike = [man(dept, 55, facial_hair="beard") for _ in range(3)]
    for unlike in ({"age": 22}, {"facial_hair": "none"}, {"sex": "F"}):
        man(dept, **{"age": 55, "facial_hair": "beard"} | unlike)
    namesake = man(dept, 55, facial_hair="beard", surname="Booked", given_names="Una")
    suspect = Suspect.objects.get(id=dept.suspect(dept.log_case()))
    words = "A man of about 55 with a full beard."
    search = FillerSearch(Brief(dept.department, photo_of(suspect), suspect=suspect, words=words))
    assert ids(search.suggested(3)) == ids(alike) and namesake.id not in ids(search.suggested(9))
    assert "both men and women" in " ".join(search.assess(search.suggested(9)).reasons)


def test_a_half_read_and_half_coded_gallery_gives_fillers_of_every_kind(db):
    dept = fitted_department()
    predicted = dept.enrol(20, coded=False)
    dept.work()
    unread = dept.enrol(3, coded=False)
    search = search_for(dept, predicted[0])
    everyone = ids(search.suggested(100))
    assert all(everyone & ids(kind) for kind in (dept.coded, predicted, unread))
    assert "the photo model" in search.assess(search.suggested(5)).fairness.basis
    dept.set_policy(photo_model=False)
    search = search_for(dept, predicted[0])
    assert "the photo model" not in " ".join(search.assess(search.suggested(5)).fairness.basis)


def test_a_mark_on_any_unsealed_booking_is_flagged_and_stays_out_of_the_stored_estimate(dept):
    suspect = man(dept)
    tattoo = Mark(kind="tattoo", place="neck", description="a web")
    earlier = dept.book(offender=suspect.booking.offender_id, marks=[tattoo])
    filler = [shown(dept, man(dept))]
    found = search_for(dept, suspect).assess(filler)
    assert found.flags[0].label == "Tattoo on the neck" and found.needs_override
    assert "neck" not in " ".join(found.fairness.stands_out)
    sealing.seal(dept.system, subject=earlier.booking_id, reference="24-2")
    assert not any(flag.mark for flag in search_for(dept, suspect).assess(filler).flags)


def test_a_candidates_effect_is_the_change_that_the_swap_makes_and_filters_narrow_them(scenario):
    dept = scenario.dept
    search = search_for(dept, scenario.culprit, description=look(4, 2, 4))
    chosen = [*search.suggested(4), shown(dept, scenario.unlike)]
    best, *_ = search.further(chosen)
    before, after = (
        search.assess(each).fairness.effective_size for each in (chosen, [*chosen[:4], best.shown])
    )
    assert best.replaces == 5 and 0 < best.effect == pytest.approx(after - before, abs=0.01)
    wanted = man(dept, surname="Quixote")
    named = search_for(dept, scenario.culprit).further(
        chosen, among=Search(scenario.act, "Quixote")
    )
    assert [each.shown.photo for each in named] == [wanted.id]


def test_rule_15_a_filler_recoded_as_far_off_must_go_or_be_allowed_and_the_pack_says_so(scenario):
    dept = scenario.dept
    nose = current_catalogue(dept.department.id).entries["nose"]
    publish_features(dept.system, features=[nose.model_copy(update={"salient": True})])
    lineup = scenario.lineup()
    first = next(each for each in scenario.fitting if each.id == lineup.members[1].photo)
    correct_coding(dept.system, coding=first.codings.get().id, values={"nose": 1})
    with pytest.raises(Conflict, match="Filler 1 is far from the suspect in nose"):
        dept.present(lineup.id)
    dept.override(scenario.witness, "unlike", lineup=lineup.id)
    dept.present(lineup.id).acknowledge().answer().finish()
    assert "Some fillers differ in Nose" in text_of(scenario.pack().report)


def test_a_search_reads_few_images_and_makes_no_more_queries_in_a_larger_gallery(dept, monkeypatch):
    reads, read = [], storage.read
    monkeypatch.setattr(storage, "read", lambda *file: reads.append(file) or read(*file))

    def cost():
        search_for(dept, suspect).suggested(5)
        reads.clear()
        measuring._recent.cache_clear()
        with CaptureQueriesContext(connection) as queries:
            search = search_for(dept, suspect)
            search.further(search.suggested(5))
        return len(queries), len(reads)

    suspect, *_ = dept.fill(8)
    few, _ = cost()
    dept.fill(50, seed=1)
    many, unmeasured = cost()
    tasks.measure_photos()
    assert few == many and unmeasured <= 1 + MOST_READ + 2 * 5 and cost() == (few, 6)


def test_a_photo_whose_file_is_gone_is_never_suggested_though_it_was_measured(scenario):
    dept = scenario.dept
    tasks.measure_photos()
    best, *_ = search_for(dept, scenario.culprit).suggested(5)
    default_storage.delete(storage.name_of(dept.department.id, best.sha256))
    search = search_for(dept, scenario.culprit)
    assert len(chosen := search.suggested(5)) == 5 and best not in chosen
    assert "missing or altered" in search.unfit([best])[1]


def test_no_measures_are_kept_of_a_juvenile_or_a_sealed_or_expunged_photo(dept):
    def measured():
        return set(PhotoMeasures.objects.exclude(values=b"").values_list("photo", flat=True))

    kept, sealed, expunged, _ = (man(dept, age) for age in (30, 30, 30, 16))
    measuring.catch_up(dept.department, seconds=9)
    assert measured() == {kept.id, sealed.id, expunged.id}
    expungement.expunge(dept.system, subject=expunged.booking_id, reference="24-3")
    assert not PhotoMeasures.objects.filter(photo=expunged.id).exists()
    sealing.seal(dept.system, subject=sealed.booking_id, reference="24-4")
    measuring.catch_up(dept.department, seconds=9)
    assert measured() == {kept.id}
    sealing.unseal(dept.system, subject=sealed.booking_id, reference="24-5")
    measuring.catch_up(dept.department, seconds=9)
    assert measured() == {kept.id, sealed.id}


def test_an_estimate_that_the_last_release_stored_is_still_put_in_words():
    stored = Fairness(suspect_share=0.25, effective_size=4.96, stands_out=("Nose",)).model_dump()
    assert fairness_lines(stored, 6) == [
        ("Effective size", "5.0 of 6"),
        ("Pick the suspect", "25%, against 17% by chance"),
        ("The suspect stands out on", "Nose"),
    ]


def test_a_catalogue_without_marks_takes_the_defaults(dept):
    unmarked = [e.model_copy(update={"salient": False}) for e in entries_of(DEFAULT_CATALOGUE)]
    publish_features(dept.system, features=unmarked)
    salient = salient_features(current_catalogue(dept.department.id))
    assert {"skin_tone", "age", "build", "hair_length", "beard"} <= set(salient)
