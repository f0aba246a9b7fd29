from datetime import timedelta
from uuid import UUID

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from ledger.refusals import Conflict, Invalid
from mugshots.models import Photo
from mugshots.operations.merges import merge
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.drivers import CONDITIONS, WitnessDriver, look, portrait
from tests.support.scenarios import place_of
from witnesses.models import Lineup, Suspect
from witnesses.operations import adjudications, lineup_changes, picks
from witnesses.operations.overrides import NeedsOverride
from witnesses.queries import leads, session_wording
from witnesses.queries.lineup_photos import repeats_suspect
from witnesses.queries.sessions import first_description

NOTED = CONDITIONS.model_dump(mode="json", exclude_none=True)


def photos(lineup):
    return [member.photo for member in Lineup.objects.get(id=lineup.id).members]


def test_rule_15_a_lineup_has_one_suspect_and_five_fillers_who_fit_and_are_no_twins(scenario):
    dept = scenario.dept
    dept.book(look(4, 2, 4, 3, 3, 3), sex="M")
    dept.book(look(4, 2, 4, 3, 3, 5), sex="F")
    dept.book(look(4, 2, 4, 3, 3, 5), sex="M", age=16)
    suspect, *chosen = photos(lineup := scenario.lineup())
    spare = [
        each.shown.photo for each in lineup_changes.alternatives(scenario.act, lineup=lineup.id)
    ]
    assert (suspect, len(chosen)) == (scenario.culprit.id, 5)
    fitting = {photo.id for photo in scenario.fitting}
    assert set(chosen) < fitting
    assert set(chosen + spare) - {scenario.unlike.id} == fitting


def test_rule_15_grounds_independent_of_the_pick_are_needed_in_pages_and_api(scenario):
    dept = scenario.dept
    request = {"suspect": dept.suspect(scenario.id, scenario.culprit), "grounds": "She picked him"}
    page = dept.browser("investigator").post(f"/lineups/new/?witness={scenario.witness}", request)
    assert "independent of any pick" in body(page)
    api, request = dept.api("investigator"), request | {"witness": scenario.witness}
    assert (
        "independent"
        in api.post("/api/v1/lineups/", request | {"independent": False}).data["fields"]
    )
    blank = request | {"independent": True, "grounds": " "}
    assert "grounds" in api.post("/api/v1/lineups/", blank).data["fields"]
    assert not Lineup.objects.exists()


def test_rule_15_too_few_fillers_or_no_description_is_refused_with_the_reason(scenario):
    dept = scenario.dept
    suspect = dept.suspect(scenario.id, scenario.culprit)
    with pytest.raises(Conflict, match="Take a description first"):
        dept.lineup(dept.add_witness(scenario.id), suspect)
    dept.set_policy(lineup_fillers=9)
    with pytest.raises(Conflict, match="needs 9 fillers, and the gallery has only 8"):
        scenario.lineup(suspect)


def test_rule_15_fillers_fit_what_was_said_before_any_photo(scenario):
    scenario.dept.set_policy(page_size=1)
    viewer = scenario.dept.start_session(scenario.witness).view({"nose": 1, "hair": 3})
    viewer.answer(then="revise").view({"lips": 5}).finish()
    role = viewer.session.perpetrator_id
    assert first_description(scenario.witness, role) == look(4, 2, 4, 3)


def test_rule_15_the_suspects_position_is_random(scenario):
    suspect, places = scenario.dept.suspect(scenario.id, scenario.culprit), set()
    lineup = scenario.lineup(suspect)
    for _ in range(12):
        with transaction.atomic():
            places.add(place_of(scenario.dept.present(lineup.id).acknowledge(), scenario.culprit))
            transaction.set_rollback(True)
    assert len(places) > 1


@pytest.mark.parametrize("outcome", ["suspect", "filler", "rejection"])
def test_rule_15_outcome_confidence_and_time_are_kept_and_no_pick_becomes_a_lead(scenario, outcome):
    lineup = scenario.lineup()
    viewer = scenario.dept.present(lineup.id).acknowledge()
    own = place_of(viewer, scenario.culprit)
    picked = {"suspect": own, "filler": own % 6 + 1, "rejection": None}[outcome]
    later = viewer.act
    later.at = viewer.session.pages.get().created_at + timedelta(seconds=12)
    picks.answer_page(later, number=1, verdict="picked" if picked else "none", picked=picked)
    viewer.finish()
    lineup.refresh_from_db()
    assert (lineup.outcome, lineup.confidence, lineup.seconds) == (outcome, 70, 12)
    assert (leads.leads(scenario.case.sessions.all()), viewer.session.picked) == ([], None)


def test_rule_15_a_sequential_lineup_shows_one_at_a_time_and_never_goes_back(scenario):
    scenario.dept.set_policy(lineup_mode="sequential")
    lineup = scenario.lineup()
    viewer, shown = scenario.dept.present(lineup.id).acknowledge(), []
    with pytest.raises(Invalid, match="Pick one photo"):
        viewer.answer(then="revise")
    while viewer.step.kind == "viewing":
        (showing,) = viewer.on_page
        shown.append(showing.photo)
        viewer.answer()
    assert sorted(shown) == sorted(photos(lineup))
    assert Lineup.objects.get().outcome == "rejection"


def test_rule_10_staff_learn_neither_order_nor_choice_before_confidence_is_locked(scenario):
    lineup, dept = scenario.lineup(), scenario.dept
    viewer = dept.present(lineup.id).acknowledge()
    showing = viewer.on_page[0]
    viewer.answer("picked", picked=place_of(viewer, scenario.culprit))
    staff = dept.browser("everything")
    addresses = [
        f"/cases/{scenario.id}/",
        f"/sessions/{viewer.id}/",
        f"/api/v1/lineups/{lineup.id}/",
        f"/api/v1/sessions/{viewer.id}/history/",
        "/admin/witnesses/lineup/",
        f"/admin/ledger/envelope/?stream={viewer.id}",
    ]

    def told(address):
        text = body(staff.get(address)).lower()
        return "picked the suspect" in text or '"outcome":"suspect"' in text

    assert not any(map(told, addresses))
    assert staff.get(f"/showings/{showing.id}/image/").status_code == 409
    assert "has a lineup open" in body(staff.post(f"/cases/{scenario.id}/pack/"))
    viewer.finish()
    assert all(map(told, addresses))


def test_rule_14_showing_the_suspect_again_needs_an_override_and_fillers_are_always_new(scenario):
    dept = scenario.dept
    dept.set_policy(page_size=2)
    first = scenario.viewing()
    seen = {showing.photo for showing in first.on_page}
    first.finish(picked=place_of(first, scenario.culprit))
    lineup = scenario.lineup()
    assert seen & set(photos(lineup)) == {scenario.culprit.id}
    api, start = dept.api("investigator"), f"/api/v1/lineups/{lineup.id}/start/"
    assert api.post(start, {"conditions": NOTED}).data["code"] == "needs_override"
    page = dept.browser("investigator").post(
        f"/lineups/{lineup.id}/start/", NOTED | {"blind": "yes"}
    )
    assert "already been shown the suspect" in body(page)
    dept.override(scenario.witness, "repeat", suspect=lineup.suspect_id)
    session = WitnessDriver(dept, api.post(start, {"conditions": NOTED}).data["session"]).session
    assert session.overrides.get().kind == "repeat"


def test_rule_14_a_merge_does_not_make_a_seen_face_new(scenario):
    dept = scenario.dept
    dept.set_policy(page_size=1)
    first = scenario.viewing()
    seen = first.on_page[0].offender
    first.finish()
    alias = dept.book(look(4, 2, 4, 1, 1, 1), sex="M")
    merge(dept.system, offender=seen, into=alias.booking.offender_id)
    with pytest.raises(NeedsOverride):
        dept.present(scenario.lineup(dept.suspect(scenario.id, alias)).id)


def test_a_filler_can_be_swapped_but_only_for_a_fit_one_and_only_before_the_start(scenario):
    lineup, act = scenario.lineup(), scenario.act
    before = photos(lineup)
    lineup_changes.swap_filler(act, lineup=lineup.id, number=3)
    assert [a == b for a, b in zip(before, photos(lineup), strict=True)].index(False) == 3
    woman = scenario.dept.book(look(4, 2, 4, 3, 3, 5), sex="F")
    for photo in (woman.id, scenario.culprit.id, before[2]):
        with pytest.raises(Conflict, match="cannot be a filler"):
            lineup_changes.swap_filler(act, lineup=lineup.id, number=1, photo=photo)
    with pytest.raises(Invalid, match="no filler with this number"):
        lineup_changes.swap_filler(act, lineup=lineup.id, number=0)
    scenario.dept.present(lineup.id)
    with pytest.raises(Conflict, match="cannot change"):
        lineup_changes.swap_filler(act, lineup=lineup.id, number=1)


def test_rule_18_a_filler_sealed_after_building_is_never_shown(scenario):
    lineup, dept = scenario.lineup(), scenario.dept
    seal(dept.system, subject=lineup.members[2].offender, reference="S-1")
    assert "Sealed under order S-1" in body(
        dept.browser("investigator").get(f"/lineups/{lineup.id}/")
    )
    with pytest.raises(Conflict, match="Filler 2 can no longer be used"):
        dept.present(lineup.id)
    lineup_changes.swap_filler(scenario.act, lineup=lineup.id, number=2)
    viewer = dept.present(lineup.id)
    seal(dept.system, subject=lineup.members[1].offender, reference="S-2")
    with pytest.raises(Conflict, match="tell the officer"):
        viewer.acknowledge()


def test_an_unbooked_suspects_photo_is_the_cases_alone_and_a_lone_match_is_flagged(scenario):
    dept, gallery = scenario.dept, Photo.objects.count()
    upload = {"case": scenario.id, "grounds": "Seen on video", "name": "Una Booked", "sex": "M"}
    upload["file"] = SimpleUploadedFile("una.jpg", portrait(999).original)
    suspect = (
        dept.api("investigator").post("/api/v1/suspects/", upload, format="multipart").data["id"]
    )
    lineup = scenario.lineup(UUID(suspect))
    assert Photo.objects.count() == gallery
    dept.api("investigator").post(f"/api/v1/suspects/{suspect}/rate/", {"looks": look(4, 5, 4)})
    page = body(dept.browser("investigator").get(f"/lineups/{lineup.id}/"))
    assert "Chin: the suspect is much nearer “large” than any filler" in page
    assert "An estimate from simulated mock witnesses" in page
    own = Suspect.objects.get().shown_sha256
    assert own in [showing.sha256 for showing in dept.present(lineup.id).acknowledge().on_page]
    assert own not in [showing.sha256 for showing in dept.start_session().view().on_page]


def test_a_printed_lineup_names_no_one_counts_as_seen_and_takes_its_result_once(scenario):
    lineup, staff = scenario.lineup(), scenario.dept.browser("investigator")
    viewer = scenario.dept.present(lineup.id, on_paper=True)
    printout = body(staff.get(f"/lineups/{lineup.id}/print/"))
    assert printout.count("<img") == 6
    assert "may or may not be" in printout
    assert not [word for word in ("Culprit", "Surname", "uspect") if word in printout]
    assert repeats_suspect(lineup)
    with pytest.raises(Conflict, match="on paper"):
        viewer.token()
    result = {
        "verdict": "picked",
        "picked": place_of(viewer, scenario.culprit),
        "percent": 90,
        "words": "Him",
    }
    address = f"/lineups/{lineup.id}/result/"
    assert "must sign the instructions" in body(staff.post(address, result))
    assert staff.post(address, result | {"instructed": "on"}).status_code == 302
    assert "not a printed lineup that is waiting" in body(
        staff.post(address, result | {"instructed": "on"})
    )
    lineup.refresh_from_db()
    assert (lineup.outcome, lineup.confidence, lineup.seconds) == ("suspect", 90, None)


def test_rule_16_only_an_independent_finding_says_whether_the_suspect_was_guilty(scenario):
    lineup = scenario.lineup()
    viewer = scenario.dept.present(lineup.id).acknowledge().answer().finish()

    def guilty(finding, independent, **more):
        adjudications.adjudicate(
            scenario.act,
            session=viewer.id,
            finding=finding,
            basis="DNA",
            independent=independent,
            **more,
        )
        return Lineup.objects.get().guilty

    other = scenario.unlike.booking.offender_id
    assert guilty("confirmed", True) is True
    assert guilty("confirmed", False) is None
    assert guilty("excluded", True) is False
    assert guilty("excluded", True, offender=other) is None
    assert guilty("confirmed", True, offender=other) is False
    assert session_wording.finding(viewer.session).startswith(
        f"{scenario.unlike.booking.offender.name} was confirmed"
    )
    assert Lineup.objects.get().outcome == "rejection"


def test_rule_16_a_suspect_merged_into_another_record_is_still_the_one_confirmed(scenario):
    dept, lineup = scenario.dept, scenario.lineup()
    viewer = dept.present(lineup.id).acknowledge().answer().finish()
    alias = dept.book()
    merge(dept.system, offender=lineup.suspect.offender, into=alias.booking.offender_id)
    finding = {"finding": "confirmed", "basis": "DNA", "independent": True}
    adjudications.adjudicate(
        scenario.act, session=viewer.id, offender=alias.booking.offender_id, **finding
    )
    assert Lineup.objects.get().guilty is True
    assert session_wording.finding(viewer.session).startswith(alias.booking.offender.name)


def test_a_merge_does_not_let_one_person_be_named_a_suspect_twice(scenario):
    dept, alias = scenario.dept, scenario.dept.book()
    dept.suspect(scenario.id, scenario.culprit)
    merge(
        dept.system, offender=scenario.culprit.booking.offender_id, into=alias.booking.offender_id
    )
    with pytest.raises(Conflict, match="already a suspect"):
        dept.suspect(scenario.id, alias)
