"""Starting a viewing or a lineup: corrections, a second perpetrator, and what is missing."""

from datetime import date
from io import BytesIO

import pytest

from ledger import replay
from mugshots import storage
from mugshots.images import read_image
from retrieval.filters import SearchFilters
from tests.support.addresses import body
from tests.support.station import CONDITIONS, INCIDENT, look
from tests.witnesses.inquiry import text_of
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.operations import cases, descriptions, sessions
from witnesses.operations.overrides import NeedsOverride
from witnesses.operations.packs import export_pack


def redate(sitting, day):
    case = sitting.session.case
    details = CaseDetails(number=case.number, offence=case.offence, occurred_on=day)
    cases.correct_case(sitting.station.act("investigator"), case=case.id, details=details)


def second_perpetrator(inquiry):
    cases.label_perpetrator(inquiry.act, case=inquiry.id, label="the driver")
    return inquiry.station.browser("investigator")


def test_an_incident_date_corrected_before_the_photos_decides_the_ages(station):
    then, _ = (station.book(look(3), birth_date=date(year, 1, 1)) for year in (1990, 2000))
    sitting, act = station.sitting(), station.act("investigator")
    sessions.set_filters(act, session=sitting.id, filters=SearchFilters(age_from=22, age_to=26))
    hours, earlier = sitting.session.hours_since_incident, date(2014, 6, 1)
    redate(sitting, earlier)
    assert sitting.session.hours_since_incident - hours == (INCIDENT - earlier).days * 24
    assert [showing.photo for showing in sitting.view().on_page] == [then.id]
    redate(sitting, INCIDENT)
    assert sitting.finish().session.incident == earlier
    report = text_of(export_pack(act, case=sitting.session.case_id).report)
    assert "took up the corrected time of the incident (1 Jun 2014)" in report
    assert replay.differences() == {}


def test_a_language_corrected_before_the_photos_brings_the_instructions_again(inquiry):
    sitting = inquiry.station.sitting(inquiry.witness).begin()
    descriptions.give_answers(sitting.act, answers=look(4))
    details = WitnessDetails(name="Wren Testwitness", language="es")
    cases.correct_witness(inquiry.act, witness=inquiry.witness, details=details)
    assert (sitting.step.kind, sitting.step.language) == ("instructions", "es")
    assert sitting.acknowledge().session.search.answers == look(4)
    report = text_of(inquiry.pack().report)
    assert "corrected language (Spanish)" in report
    assert "in English" in report and "in Spanish" in report


def test_conditions_are_offered_again_only_for_the_same_perpetrator(inquiry):
    inquiry.station.set_policy(page_size=1)
    start = f"/witnesses/{inquiry.witness}/start/"
    inquiry.viewing().finish()
    assert CONDITIONS.view in body(inquiry.station.browser("investigator").get(start))
    page = body(second_perpetrator(inquiry).get(start))
    assert "Start the viewing" in page and CONDITIONS.view not in page


def test_a_second_viewing_counts_who_is_left_out_as_already_seen(inquiry):
    station = inquiry.station
    station.set_policy(page_size=4)
    inquiry.viewing().finish()
    staff = second_perpetrator(inquiry)
    warning = "The 4 people whom this witness has already been shown will be left out"
    assert warning in body(staff.get(f"/witnesses/{inquiry.witness}/start/"))
    sitting = station.sitting(inquiry.witness, perpetrator=2)
    filters = f"/sessions/{sitting.id}/filters/"
    assert "5 people would be searched" in body(staff.get(filters))
    assert "4 people are left out, as already seen" in body(staff.get(f"/sessions/{sitting.id}/"))
    coverage = station.api("investigator").post(f"/api/v1/sessions/{sitting.id}/coverage/", {}).data
    assert (coverage["remaining"], coverage["removed"]) == (5, {"already_seen": 4})
    assert sitting.view().answer().finish().session.photos_seen == 5
    assert "4 had already been seen by this witness" in text_of(inquiry.pack().report)


def test_rule_14_an_override_granted_before_the_photos_serves_the_open_viewing(inquiry):
    inquiry.viewing().finish()
    sitting = inquiry.station.sitting(inquiry.witness)
    page = body(inquiry.station.browser("investigator").get(f"/sessions/{sitting.id}/"))
    assert "No one is left to search" in page
    inquiry.station.override(inquiry.witness, "repeat")
    assert len(sitting.view().on_page) == 9


def test_rule_4_a_suspect_blocks_only_their_own_perpetrators_viewing(inquiry):
    station, staff = inquiry.station, second_perpetrator(inquiry)
    station.suspect(inquiry.id, inquiry.culprit, perpetrator=1)
    page = body(staff.get(f"/witnesses/{inquiry.witness}/start/"))
    assert (
        "Perpetrator 1:</b> This perpetrator has a suspect" in page and "Start the viewing" in page
    )
    with pytest.raises(NeedsOverride):
        station.sitting(inquiry.witness, perpetrator=1)
    sitting = station.sitting(inquiry.witness, perpetrator=2)
    assert "no photo will be shown" not in body(staff.get(f"/sessions/{sitting.id}/"))
    assert sitting.view().on_page


def test_all_that_is_missing_is_told_at_once_with_remedies_in_place_of_the_form(inquiry):
    station, staff = inquiry.station, inquiry.station.browser("investigator")

    def offered(address):
        page = body(staff.get(address))
        assert 'name="request_key"' not in page
        return page

    unheard = station.add_witness(inquiry.id)
    page = offered(f"/witnesses/{unheard}/lineup/")
    assert "Name a suspect" in page and f"/witnesses/{unheard}/describe/" in page

    station.set_policy(page_size=1)
    sitting = inquiry.viewing()
    lineup = inquiry.lineup()
    for address in (f"/lineups/{lineup.id}/start/", f"/witnesses/{inquiry.witness}/start/"):
        page = offered(address)
        assert f"/sessions/{sitting.id}/abandon/" in page and "Request an override" in page
    assert "not a printed lineup" in offered(f"/lineups/{lineup.id}/result/")
    assert "before the first photo" in offered(f"/sessions/{sitting.id}/conditions/")
    assert "before the witness sees any photo" in offered(f"/sessions/{sitting.id}/filters/")


def test_rule_14_a_suspect_seen_in_an_upload_is_not_shown_again_from_the_gallery(inquiry):
    station = inquiry.station
    original = storage.read(station.department.id, inquiry.culprit.original_sha256)
    suspect = station.suspect(inquiry.id, image=read_image(BytesIO(original)), sex="M")
    station.present(inquiry.lineup(suspect).id).acknowledge().answer().finish()
    station.override(inquiry.witness, "viewing")
    shown = [showing.photo for showing in inquiry.viewing().on_page]
    assert shown and inquiry.culprit.id not in shown
