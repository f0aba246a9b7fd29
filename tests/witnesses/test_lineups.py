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
from tests.support.station import CONDITIONS, Sitting, look, portrait
from tests.witnesses.inquiry import place_of
from witnesses import outcomes
from witnesses.models import Lineup, Suspect
from witnesses.operations import adjudications, lineups, viewing
from witnesses.operations.overrides import NeedsOverride
from witnesses.queries import fillers, leads
from witnesses.queries.sessions import first_description

NOTED = CONDITIONS.model_dump(mode="json", exclude_none=True)


def photos(lineup):
    return [member.photo for member in Lineup.objects.get(id=lineup.id).members]


def test_rule_15_a_lineup_has_one_suspect_and_five_fillers_who_fit_and_are_no_twins(inquiry):
    station = inquiry.station
    station.book(look(4, 2, 4, 3, 3, 3), sex="M")
    station.book(look(4, 2, 4, 3, 3, 5))
    station.book(look(4, 2, 4, 3, 3, 5), sex="F")
    station.book(look(4, 2, 4, 3, 3, 5), sex="M", age=16)
    suspect, *chosen = photos(lineup := inquiry.lineup())
    spare = [each.photo for each in lineups.alternatives(inquiry.act, lineup=lineup.id)]
    assert (suspect, len(chosen)) == (inquiry.culprit.id, 5)
    assert sorted(chosen + spare) == sorted(photo.id for photo in inquiry.fitting)


def test_rule_15_grounds_independent_of_the_pick_are_needed_in_pages_and_api(inquiry):
    station = inquiry.station
    request = {"suspect": station.suspect(inquiry.id, inquiry.culprit), "grounds": "She picked him"}
    page = station.browser("investigator").post(f"/witnesses/{inquiry.witness}/lineup/", request)
    assert "independent of any pick" in body(page)
    api, request = station.api("investigator"), request | {"witness": inquiry.witness}
    assert (
        "independent"
        in api.post("/api/v1/lineups/", request | {"independent": False}).data["fields"]
    )
    blank = request | {"independent": True, "grounds": " "}
    assert "grounds" in api.post("/api/v1/lineups/", blank).data["fields"]
    assert not Lineup.objects.exists()


def test_rule_15_too_few_fillers_or_no_description_is_refused_with_the_reason(inquiry):
    station = inquiry.station
    suspect = station.suspect(inquiry.id, inquiry.culprit)
    with pytest.raises(Conflict, match="Take a description first"):
        station.lineup(station.add_witness(inquiry.id), suspect)
    station.set_policy(lineup_fillers=8)
    with pytest.raises(Conflict, match="needs 8 fillers, and the search found only 7"):
        inquiry.lineup(suspect)


def test_rule_15_fillers_fit_what_was_said_before_any_photo(inquiry):
    inquiry.station.set_policy(page_size=1)
    sitting = inquiry.station.sitting(inquiry.witness).view({"nose": 1, "hair": 3})
    sitting.answer(then="revise").view({"lips": 5}).finish()
    role = sitting.session.perpetrator_id
    assert first_description(inquiry.witness, role) == look(4, 2, 4, 3)


def test_rule_15_the_suspects_position_is_random(inquiry):
    suspect, places = inquiry.station.suspect(inquiry.id, inquiry.culprit), set()
    lineup = inquiry.lineup(suspect)
    for _ in range(12):
        with transaction.atomic():
            places.add(place_of(inquiry.station.present(lineup.id).acknowledge(), inquiry.culprit))
            transaction.set_rollback(True)
    assert len(places) > 1


@pytest.mark.parametrize("outcome", ["suspect", "filler", "rejection"])
def test_rule_15_outcome_confidence_and_time_are_kept_and_no_pick_becomes_a_lead(inquiry, outcome):
    lineup = inquiry.lineup()
    sitting = inquiry.station.present(lineup.id).acknowledge()
    own = place_of(sitting, inquiry.culprit)
    picked = {"suspect": own, "filler": own % 6 + 1, "rejection": None}[outcome]
    later = sitting.act
    later.at = sitting.session.pages.get().created_at + timedelta(seconds=12)
    viewing.answer_page(later, number=1, verdict="picked" if picked else "none", picked=picked)
    sitting.finish()
    lineup.refresh_from_db()
    assert (lineup.outcome, lineup.confidence, lineup.seconds) == (outcome, 70, 12)
    assert (leads.leads(inquiry.case.sessions.all()), sitting.session.picked) == ([], None)


def test_rule_15_a_sequential_lineup_shows_one_at_a_time_and_never_goes_back(inquiry):
    inquiry.station.set_policy(lineup_mode="sequential")
    lineup = inquiry.lineup()
    sitting, shown = inquiry.station.present(lineup.id).acknowledge(), []
    with pytest.raises(Invalid, match="Pick one photo"):
        sitting.answer(then="revise")
    while sitting.step.kind == "viewing":
        (showing,) = sitting.on_page
        shown.append(showing.photo)
        sitting.answer()
    assert sorted(shown) == sorted(photos(lineup))
    assert Lineup.objects.get().outcome == "rejection"


def test_rule_10_staff_learn_neither_order_nor_choice_before_confidence_is_locked(inquiry):
    lineup, station = inquiry.lineup(), inquiry.station
    sitting = station.present(lineup.id).acknowledge()
    showing = sitting.on_page[0]
    sitting.answer("picked", picked=place_of(sitting, inquiry.culprit))
    staff = station.browser("everything")
    addresses = [
        f"/cases/{inquiry.id}/",
        f"/sessions/{sitting.id}/",
        f"/api/v1/lineups/{lineup.id}/",
        f"/api/v1/sessions/{sitting.id}/history/",
        "/admin/witnesses/lineup/",
        f"/admin/ledger/envelope/?stream={sitting.id}",
    ]

    def told(address):
        text = body(staff.get(address)).lower()
        return "picked the suspect" in text or '"outcome":"suspect"' in text

    assert not any(map(told, addresses))
    assert staff.get(f"/showings/{showing.id}/image/").status_code == 409
    assert "has a lineup open" in body(staff.post(f"/cases/{inquiry.id}/pack/"))
    sitting.finish()
    assert all(map(told, addresses))


def test_rule_14_showing_the_suspect_again_needs_an_override_and_fillers_are_always_new(inquiry):
    station = inquiry.station
    station.set_policy(page_size=2)
    first = inquiry.viewing()
    seen = {showing.photo for showing in first.on_page}
    first.finish(picked=place_of(first, inquiry.culprit))
    lineup = inquiry.lineup()
    assert seen & set(photos(lineup)) == {inquiry.culprit.id}
    api, start = station.api("investigator"), f"/api/v1/lineups/{lineup.id}/start/"
    assert api.post(start, {"conditions": NOTED}).data["code"] == "needs_override"
    page = station.browser("investigator").post(
        f"/lineups/{lineup.id}/start/", NOTED | {"blind": "yes"}
    )
    assert "already been shown the suspect" in body(page)
    station.override(inquiry.witness, "repeat", suspect=lineup.suspect_id)
    session = Sitting(station, api.post(start, {"conditions": NOTED}).data["session"]).session
    assert session.overrides.get().kind == "repeat"


def test_rule_14_a_merge_does_not_make_a_seen_face_new(inquiry):
    station = inquiry.station
    station.set_policy(page_size=1)
    first = inquiry.viewing()
    seen = first.on_page[0].offender
    first.finish()
    alias = station.book(look(4, 2, 4, 1, 1, 1), sex="M")
    merge(station.system, offender=seen, into=alias.booking.offender_id)
    with pytest.raises(NeedsOverride):
        station.present(inquiry.lineup(station.suspect(inquiry.id, alias)).id)


def test_a_filler_can_be_swapped_but_only_for_a_fair_one_and_only_before_the_start(inquiry):
    lineup, act = inquiry.lineup(), inquiry.act
    before = photos(lineup)
    lineups.swap_filler(act, lineup=lineup.id, number=3)
    assert [a == b for a, b in zip(before, photos(lineup), strict=True)].index(False) == 3
    for photo in (inquiry.unlike.id, inquiry.culprit.id, before[1]):
        with pytest.raises(Conflict, match="cannot be a filler"):
            lineups.swap_filler(act, lineup=lineup.id, number=1, photo=photo)
    with pytest.raises(Invalid, match="no filler with this number"):
        lineups.swap_filler(act, lineup=lineup.id, number=0)
    inquiry.station.present(lineup.id)
    with pytest.raises(Conflict, match="cannot change"):
        lineups.swap_filler(act, lineup=lineup.id, number=1)


def test_rule_18_a_filler_sealed_after_building_is_never_shown(inquiry):
    lineup, station = inquiry.lineup(), inquiry.station
    seal(station.system, subject=lineup.members[2].offender, reference="S-1")
    assert "Sealed under order S-1" in body(
        station.browser("investigator").get(f"/lineups/{lineup.id}/")
    )
    with pytest.raises(Conflict, match="Filler 2 can no longer be used"):
        station.present(lineup.id)
    lineups.swap_filler(inquiry.act, lineup=lineup.id, number=2)
    sitting = station.present(lineup.id)
    seal(station.system, subject=lineup.members[1].offender, reference="S-2")
    with pytest.raises(Conflict, match="tell the officer"):
        sitting.acknowledge()


def test_an_unbooked_suspects_photo_is_the_cases_alone_and_a_lone_match_is_flagged(inquiry):
    station, gallery = inquiry.station, Photo.objects.count()
    upload = {"case": inquiry.id, "grounds": "Seen on video", "name": "Una Booked", "sex": "M"}
    upload["file"] = SimpleUploadedFile("una.jpg", portrait(999).original)
    suspect = (
        station.api("investigator").post("/api/v1/suspects/", upload, format="multipart").data["id"]
    )
    lineup = inquiry.lineup(UUID(suspect))
    assert (Photo.objects.count(), fillers.fairness(lineup)) == (gallery, None)
    station.api("investigator").post(f"/api/v1/suspects/{suspect}/rate/", {"looks": look(4, 5, 4)})
    page = body(station.browser("investigator").get(f"/lineups/{lineup.id}/"))
    assert "stands out on what the witness described: chin" in page
    assert "An estimate from simulated mock witnesses" in page
    own = Suspect.objects.get().shown_sha256
    assert own in [showing.sha256 for showing in station.present(lineup.id).acknowledge().on_page]
    assert own not in [showing.sha256 for showing in station.sitting().view().on_page]


def test_a_printed_lineup_names_no_one_counts_as_seen_and_takes_its_result_once(inquiry):
    lineup, staff = inquiry.lineup(), inquiry.station.browser("investigator")
    sitting = inquiry.station.present(lineup.id, on_paper=True)
    printout = body(staff.get(f"/lineups/{lineup.id}/print/"))
    assert printout.count("<img") == 6
    assert "may or may not be" in printout
    assert not [word for word in ("Culprit", "Surname", "uspect") if word in printout]
    assert lineups.repeats_suspect(lineup)
    with pytest.raises(Conflict, match="on paper"):
        sitting.token()
    result = {
        "verdict": "picked",
        "picked": place_of(sitting, inquiry.culprit),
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


def test_rule_16_only_an_independent_finding_says_whether_the_suspect_was_guilty(inquiry):
    lineup = inquiry.lineup()
    sitting = inquiry.station.present(lineup.id).acknowledge().answer().finish()

    def guilty(finding, independent, **more):
        adjudications.adjudicate(
            inquiry.act,
            session=sitting.id,
            finding=finding,
            basis="DNA",
            independent=independent,
            **more,
        )
        return Lineup.objects.get().guilty

    other = inquiry.unlike.booking.offender_id
    assert guilty("confirmed", True) is True
    assert guilty("confirmed", False) is None
    assert guilty("excluded", True) is False
    assert guilty("excluded", True, offender=other) is None
    assert guilty("confirmed", True, offender=other) is False
    assert outcomes.finding(sitting.session).startswith(
        f"{inquiry.unlike.booking.offender.name} was confirmed"
    )
    assert Lineup.objects.get().outcome == "rejection"


def test_rule_16_a_suspect_merged_into_another_record_is_still_the_one_confirmed(inquiry):
    station, lineup = inquiry.station, inquiry.lineup()
    sitting = station.present(lineup.id).acknowledge().answer().finish()
    alias = station.book()
    merge(station.system, offender=lineup.suspect.offender, into=alias.booking.offender_id)
    finding = {"finding": "confirmed", "basis": "DNA", "independent": True}
    adjudications.adjudicate(
        inquiry.act, session=sitting.id, offender=alias.booking.offender_id, **finding
    )
    assert Lineup.objects.get().guilty is True
    assert outcomes.finding(sitting.session).startswith(alias.booking.offender.name)


def test_a_merge_does_not_let_one_person_be_named_a_suspect_twice(inquiry):
    station, alias = inquiry.station, inquiry.station.book()
    station.suspect(inquiry.id, inquiry.culprit)
    merge(
        station.system, offender=inquiry.culprit.booking.offender_id, into=alias.booking.offender_id
    )
    with pytest.raises(Conflict, match="already a suspect"):
        station.suspect(inquiry.id, alias)
