"""Ticks, instructions and codes, below the level of the browser."""

import pytest

from ledger.refusals import Conflict, Invalid
from mugshots.models import Photo
from orders.operations import sealing
from tests.support.addresses import body
from tests.support.station import look
from tests.witnesses.test_procedure import recorded
from witnesses.events.marks import MarksChanged
from witnesses.events.sessions import InstructionsAcknowledged
from witnesses.operations import marks, sessions

API = "/api/v1/witness"


def marked(sitting):
    return sorted(sitting.session.showings.exclude(verdict="").values_list("place", flat=True))


def test_rule_10_saved_ticks_reach_no_staff_until_the_session_is_closed(sitting):
    station, case = sitting.station, sitting.session.case
    marks.mark_similar(sitting.view().act, number=1, similar=[2])
    name = Photo.objects.get(id=sitting.on_page[1].photo).booking.offender.surname
    staff, api = station.browser("everything"), station.api("everything")

    def told():
        pages = (
            case.get_absolute_url(),
            sitting.session.get_absolute_url(),
            f"/admin/witnesses/witnesssession/{sitting.id}/history/",
        )
        calls = (f"/api/v1/sessions/{sitting.id}/{part}" for part in ("", "history/"))
        text = " ".join(map(body, [*map(staff.get, pages), *map(api.get, calls)]))
        return [secret in text for secret in (name, "On page 1, the witness ticked")]

    assert told() == [False, False]
    sessions.abandon_session(station.act("investigator"), session=sitting.id, reason="Unwell")
    assert told() == [True, True]


@pytest.mark.parametrize(("sent", "kept"), [({}, [2, 3]), ({"similar": [3, 4]}, [3, 4])])
def test_an_answer_keeps_the_saved_ticks_unless_it_gives_its_own(sitting, sent, kept):
    api = sitting.view().api()
    for _ in range(2):
        step = api.post(f"{API}/similar/", {"number": 1, "similar": [2, 3]}).data
    assert [photo["place"] for photo in step["photos"] if photo["similar"]] == [2, 3]
    assert len(recorded(sitting, MarksChanged)) == 1
    api.post(f"{API}/page/", {"number": 1, "verdict": "none", **sent})
    assert marked(sitting) == kept


def test_a_tick_lands_only_on_a_photo_that_is_on_view(sitting):
    marks.mark_similar(sitting.view().act, number=1, similar=[1])
    for showing in sitting.on_page[:2]:
        booking = Photo.objects.get(id=showing.photo).booking_id
        sealing.seal(sitting.station.act("supervisor"), subject=booking, reference="Order 1")
    for refusal, number, place in ((Conflict, 2, 3), (Invalid, 1, 13), (Conflict, 1, 2)):
        with pytest.raises(refusal):
            marks.mark_similar(sitting.act, number=number, similar=[place])
    marks.mark_similar(sitting.act, number=1, similar=[3])
    assert marked(sitting) == [1, 3]


def test_an_addition_is_recorded_once_even_if_the_photos_are_refused(sitting):
    device, address = sitting.begin("First").browser(), f"/witness/{sitting.id}/viewing/"
    refused = body(device.post(address, {"text": "A scar", "request_key": "one"}))
    assert "at least one question" in refused
    assert "want to copy it" not in refused
    device.post(f"/witness/{sitting.id}/answer/", {"feature": "nose", "value": 2})
    again = {"text": "A hat", "request_key": "two"}
    assert [device.post(address, again).status_code for _ in range(2)] == [302, 302]
    assert (sitting.step.page, sitting.step.statements) == (1, ["First", "A scar", "A hat"])


def test_a_button_leads_nowhere_but_to_the_witnesss_own_pages(sitting):
    folder = f"/witness/{sitting.id}/"
    assert sitting.browser().post(f"{folder}keep/", {"to": "/cases/"}).url == folder


@pytest.mark.parametrize("version", [1, 2])
def test_rule_3_each_version_of_the_instructions_is_recorded_with_its_own_text(station, version):
    station.set_policy(lineup_mode="sequential")
    photo, *_ = (station.book(look(3, 3, 3)) for _ in range(7))
    described = station.sitting(kind="description").view().session
    lineup = station.lineup(described.witness_id, station.suspect(described.case_id, photo))
    sitting = station.present(lineup)
    assert sitting.api().post(f"{API}/instructions/", {"version": version}).data["page"] == 1
    (kept,) = recorded(sitting, InstructionsAcknowledged)
    assert (kept.version, "only once" in " ".join(kept.text)) == (version, version == 2)


def test_a_code_is_shown_again_only_to_the_sign_in_that_asked_for_it(sitting):
    station, address = sitting.station, f"/sessions/{sitting.id}/code/"
    officer = station.browser("investigator")
    code = officer.post(address, follow=True).context["code"]
    before = station.position
    assert code in body(officer.post(address, follow=True))
    assert code not in body(station.browser("investigator").get(address))
    assert station.position == before
