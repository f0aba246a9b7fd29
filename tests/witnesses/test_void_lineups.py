"""Rule 15: a lineup that loses a member while open, or whose members are one person, is void."""

import pytest

from ledger import replay
from ledger.refusals import Conflict
from mugshots.events.records import BookingDetails
from mugshots.models import Photo
from mugshots.operations import merges, photos
from mugshots.operations.offenders import correct_booking
from orders.operations.expungement import expunge
from orders.operations.sealing import seal, unseal
from tests.support.addresses import body
from tests.support.scenarios import files_of, place_of, text_of
from witnesses.models import Lineup
from witnesses.operations import sessions


def seal_and_unseal(dept, photo):
    seal(dept.system, subject=photo.booking_id, reference="S-1")
    unseal(dept.system, subject=photo.booking_id, reference="S-2")


def withdraw_and_reinstate(dept, photo):
    photos.withdraw_photo(dept.system, photo=photo.id, reason="Blurred")
    photos.reinstate_photo(dept.system, photo=photo.id, reason="It will do")


def relabel_and_back(dept, photo):
    for kind in ("profile", "face"):
        photos.relabel_photo(dept.system, photo=photo.id, kind=kind)


def make_juvenile_and_back(dept, photo):
    for age in (16, 26):
        details = BookingDetails(booking_number=photo.booking.booking_number, age=age)
        correct_booking(dept.system, booking=photo.booking_id, details=details)


def move_and_back(dept, photo):
    for booking in (dept.book().booking_id, photo.booking_id):
        photos.move_photo(dept.system, photo=photo.id, booking=booking)


def withdraw_and_expunge(dept, photo):
    """The withdrawal's own event is erased, so the lineup's record must stand without it."""
    photos.withdraw_photo(dept.system, photo=photo.id, reason="Blurred")
    destroy(dept, photo)


def destroy(dept, photo):
    expunge(dept.system, subject=photo.booking_id, reference="E-1", despite_hold="Ordered")


def filler_of(lineup):
    return Photo.objects.get(id=lineup.members[1].photo)


def record_of(scenario, viewer):
    return body(scenario.dept.browser("investigator").get(f"/sessions/{viewer.id}/"))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (seal_and_unseal, "was sealed under order S-1"),
        (destroy, "was expunged under order E-1"),
        (withdraw_and_reinstate, "was withdrawn"),
        (withdraw_and_expunge, "was withdrawn"),
        (relabel_and_back, "was relabelled as no front view of a face"),
        (make_juvenile_and_back, "was barred by the rule on juveniles"),
        (move_and_back, "was filed under another person"),
    ],
)
def test_rule_15_a_lost_member_voids_an_open_lineup_even_if_it_comes_back(scenario, change, why):
    lineup = scenario.lineup()
    viewer, filler = scenario.dept.present(lineup.id).acknowledge(), filler_of(lineup)
    place = place_of(viewer, filler)
    change(scenario.dept, filler)
    assert viewer.step.kind == "finished"
    with pytest.raises(Conflict, match="has finished"):
        viewer.answer("picked", picked=1)
    told = scenario.dept.api("investigator").get(f"/api/v1/lineups/{lineup.id}/").data
    assert (told["outcome"], told["void_reason"]) == ("void", f"photo {place} (a filler) {why}")
    assert replay.differences() == {}


def test_rule_15_the_record_says_why_and_that_the_suspect_was_never_shown(scenario, monkeypatch):
    dept = scenario.dept
    dept.set_policy(lineup_mode="sequential")
    monkeypatch.setattr("witnesses.operations.drawing._suspects_place", lambda _: 5)
    viewer = dept.present(scenario.lineup().id).acknowledge().answer()
    seal_and_unseal(dept, scenario.culprit)
    admin = body(dept.browser("everything").get("/admin/witnesses/lineup/"))
    pack = scenario.pack()
    page, report = record_of(scenario, viewer), text_of(pack.report)
    for text in (admin, page, report):
        assert "Void, because photo 6 (the suspect) was sealed under order S-1" in text
        assert "Picked no one" not in text
    for text in (page, report):
        assert "2 of 6. The suspect was never shown" in text
        assert "as void, before any answer" in text
    assert sum(name.endswith(".jpg") for name in files_of(pack)) == 2


def test_rule_15_a_change_that_costs_no_member_voids_nothing(scenario):
    dept, lineup = scenario.dept, scenario.lineup()
    viewer, filler = dept.present(lineup.id).acknowledge(), filler_of(lineup)
    seal_and_unseal(dept, scenario.unlike)
    again = dept.book(offender=filler.booking.offender_id)
    photos.move_photo(dept.system, photo=filler.id, booking=again.booking_id)
    stranger = scenario.unlike.booking.offender_id
    merges.merge(dept.system, offender=filler.booking.offender_id, into=stranger)
    viewer.finish(picked=place_of(viewer, scenario.culprit))
    seal(dept.system, subject=scenario.culprit.booking_id, reference="S-3")
    assert Lineup.objects.get().outcome == "suspect"


def test_rule_15_a_lineup_voided_after_the_pick_still_takes_the_confidence(scenario):
    lineup = scenario.lineup()
    viewer = scenario.dept.present(lineup.id).acknowledge().answer("picked", picked=1)
    seal_and_unseal(scenario.dept, filler_of(lineup))
    assert "This is the person" not in record_of(scenario, viewer)
    viewer.finish()
    assert Lineup.objects.values_list("outcome", "confidence").get() == ("void", 70)


@pytest.mark.parametrize("ended", [False, True])
def test_rule_15_members_who_prove_to_be_one_person_void_it_at_any_time(scenario, ended):
    dept, lineup = scenario.dept, scenario.lineup()
    viewer, filler = dept.present(lineup.id).acknowledge(), lineup.members[1].offender
    if ended:
        viewer.finish(picked=place_of(viewer, scenario.culprit))
    merges.merge(dept.system, offender=filler, into=scenario.culprit.booking.offender_id)
    assert Lineup.objects.get().outcome == "void"
    assert "proved not to be different people" in record_of(scenario, viewer)
    merges.undo_merge(dept.system, offender=filler)
    assert Lineup.objects.get().outcome == ("suspect" if ended else "void")
    assert replay.differences() == {}


def test_rule_15_a_draft_with_one_person_twice_cannot_be_presented(scenario):
    lineup = scenario.lineup()
    first, second = (member.offender for member in lineup.members[1:3])
    merges.merge(scenario.dept.system, offender=second, into=first)
    with pytest.raises(Conflict, match="Filler 2 can no longer be used"):
        scenario.dept.present(lineup.id)


@pytest.mark.parametrize("shown", [True, False])
def test_rule_15_a_void_printout_is_not_printed_again_and_its_form_is_no_result(scenario, shown):
    dept, lineup = scenario.dept, scenario.lineup()
    viewer, staff = dept.present(lineup.id, on_paper=True), dept.browser("investigator")
    own = place_of(viewer, scenario.culprit)
    seal_and_unseal(dept, filler_of(lineup))
    assert staff.get(f"/lineups/{lineup.id}/print/").status_code == 409
    assert "Do not show the printout" in record_of(scenario, viewer)
    assert "This lineup is void" in body(staff.get(f"/lineups/{lineup.id}/result/"))
    if shown:
        form = {"instructed": "on", "verdict": "picked", "picked": own, "percent": 9, "words": "Hm"}
        assert staff.post(f"/lineups/{lineup.id}/result/", form).status_code == 302
    else:
        sessions.abandon_session(scenario.act, session=viewer.id, reason="Never shown")
    report = text_of(scenario.pack().report)
    assert "Void, because photo" in report
    assert "picked the suspect" not in report.lower()
    assert ("6 of 6, the suspect’s among them" if shown else "Not known: 6 were printed") in report
