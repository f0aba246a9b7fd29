"""Ticks, instructions and codes, below the level of the browser."""

import pytest

from ledger.refusals import Conflict, Invalid
from mugshots.models import Photo
from orders.operations import sealing
from tests.support.addresses import body
from tests.support.drivers import look
from tests.witnesses.test_procedure import recorded
from witnesses.events.sessions import InstructionsAcknowledged
from witnesses.events.viewings import MarksChanged
from witnesses.operations import picks, sessions

API = "/api/v1/witness"


def marked(viewer):
    return sorted(viewer.session.showings.exclude(verdict="").values_list("place", flat=True))


def test_rule_10_saved_ticks_reach_no_staff_until_the_session_is_closed(viewer):
    dept, case = viewer.dept, viewer.session.case
    picks.mark_similar(viewer.view().act, number=1, similar=[2])
    name = Photo.objects.get(id=viewer.on_page[1].photo).booking.offender.surname
    staff, api = dept.browser("everything"), dept.api("everything")

    def told():
        pages = (
            case.get_absolute_url(),
            viewer.session.get_absolute_url(),
            f"/admin/witnesses/witnesssession/{viewer.id}/history/",
        )
        calls = (f"/api/v1/sessions/{viewer.id}/{part}" for part in ("", "history/"))
        text = " ".join(map(body, [*map(staff.get, pages), *map(api.get, calls)]))
        return [secret in text for secret in (name, "On page 1, the witness ticked")]

    assert told() == [False, False]
    sessions.abandon_session(dept.act("investigator"), session=viewer.id, reason="Unwell")
    assert told() == [True, True]


@pytest.mark.parametrize(("sent", "kept"), [({}, [2, 3]), ({"similar": [3, 4]}, [3, 4])])
def test_an_answer_keeps_the_saved_ticks_unless_it_gives_its_own(viewer, sent, kept):
    api = viewer.view().api()
    for _ in range(2):
        step = api.post(f"{API}/similar/", {"number": 1, "similar": [2, 3]}).data
    assert [photo["place"] for photo in step["photos"] if photo["similar"]] == [2, 3]
    assert len(recorded(viewer, MarksChanged)) == 1
    api.post(f"{API}/page/", {"number": 1, "verdict": "none", **sent})
    assert marked(viewer) == kept


def test_a_tick_lands_only_on_a_photo_that_is_on_view(viewer):
    picks.mark_similar(viewer.view().act, number=1, similar=[1])
    for showing in viewer.on_page[:2]:
        booking = Photo.objects.get(id=showing.photo).booking_id
        sealing.seal(viewer.dept.act("supervisor"), subject=booking, reference="Order 1")
    for refusal, number, place in ((Conflict, 2, 3), (Invalid, 1, 13), (Conflict, 1, 2)):
        with pytest.raises(refusal):
            picks.mark_similar(viewer.act, number=number, similar=[place])
    picks.mark_similar(viewer.act, number=1, similar=[3])
    assert marked(viewer) == [1, 3]


def test_an_addition_is_recorded_once_even_if_the_photos_are_refused(viewer):
    device, address = viewer.begin("First").browser(), f"/witness/{viewer.id}/viewing/"
    refused = body(device.post(address, {"text": "A scar", "request_key": "one"}))
    assert "at least one question" in refused
    assert "want to copy it" not in refused
    device.post(f"/witness/{viewer.id}/answer/", {"feature": "nose", "value": 2})
    again = {"text": "A hat", "request_key": "two"}
    assert [device.post(address, again).status_code for _ in range(2)] == [302, 302]
    assert (viewer.step.page, viewer.step.statements) == (1, ["First", "A scar", "A hat"])


def test_a_button_leads_nowhere_but_to_the_witnesss_own_pages(viewer):
    folder = f"/witness/{viewer.id}/"
    assert viewer.browser().post(f"{folder}keep/", {"to": "/cases/"}).url == folder


@pytest.mark.parametrize("version", [1, 2])
def test_rule_3_each_version_of_the_instructions_is_recorded_with_its_own_text(dept, version):
    dept.set_policy(lineup_mode="sequential")
    photo, *_ = (dept.book(look(3, 3, 3)) for _ in range(7))
    described = dept.start_session(kind="description").view().session
    lineup = dept.lineup(described.witness_id, dept.suspect(described.case_id, photo))
    viewer = dept.present(lineup)
    assert viewer.api().post(f"{API}/instructions/", {"version": version}).data["page"] == 1
    (kept,) = recorded(viewer, InstructionsAcknowledged)
    assert (kept.version, "only once" in " ".join(kept.text)) == (version, version == 2)


def test_a_code_is_shown_again_only_to_the_sign_in_that_asked_for_it(viewer):
    dept, address = viewer.dept, f"/sessions/{viewer.id}/code/"
    officer = dept.browser("investigator")
    code = officer.post(address, follow=True).context["code"]
    before = dept.position
    assert code in body(officer.post(address, follow=True))
    assert code not in body(dept.browser("investigator").get(address))
    assert dept.position == before
