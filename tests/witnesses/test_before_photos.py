"""Starting a viewing or a lineup: corrections, a second perpetrator, and what is missing."""

from datetime import date
from io import BytesIO

import pytest

from ledger import replay
from ledger.models import Payload
from mugshots import storage
from mugshots.images import read_image
from retrieval.filters import SearchFilters
from tests.support.addresses import body
from tests.support.drivers import CONDITIONS, INCIDENT, look
from tests.support.scenarios import text_of
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.operations import cases, descriptions, sessions
from witnesses.operations.overrides import NeedsOverride
from witnesses.operations.packs import export_pack


def redate(viewer, day):
    case = viewer.session.case
    details = CaseDetails(number=case.number, offence=case.offence, occurred_on=day)
    cases.correct_case(viewer.dept.act("investigator"), case=case.id, details=details)


def second_perpetrator(scenario):
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    return scenario.dept.browser("investigator")


def test_an_incident_date_corrected_before_the_photos_decides_the_ages(dept):
    then, _ = (dept.book(look(3), birth_date=date(year, 1, 1)) for year in (1990, 2000))
    viewer, act = dept.start_session(), dept.act("investigator")
    sessions.set_filters(act, session=viewer.id, filters=SearchFilters(age_from=22, age_to=26))
    hours, earlier = viewer.session.hours_since_incident, date(2014, 6, 1)
    redate(viewer, earlier)
    assert viewer.session.hours_since_incident - hours == (INCIDENT - earlier).days * 24
    assert [showing.photo for showing in viewer.view().on_page] == [then.id]
    redate(viewer, INCIDENT)
    assert viewer.finish().session.incident == earlier
    report = text_of(export_pack(act, case=viewer.session.case_id).report)
    assert "took up the corrected time of the incident (1 Jun 2014)" in report
    assert replay.differences() == {}


def test_a_language_corrected_before_the_photos_brings_the_instructions_again(scenario):
    viewer = scenario.dept.start_session(scenario.witness).begin()
    descriptions.give_answers(viewer.act, answers=look(4))
    details = WitnessDetails(name="Wren Testwitness", language="es")
    cases.correct_witness(scenario.act, witness=scenario.witness, details=details)
    assert (viewer.step.kind, viewer.step.language) == ("instructions", "es")
    assert viewer.acknowledge().session.search.answers == look(4)
    report = text_of(scenario.pack().report)
    assert "corrected language (Spanish)" in report
    assert "in English" in report and "in Spanish" in report


def test_conditions_are_offered_again_only_for_the_same_perpetrator(scenario):
    scenario.dept.set_policy(page_size=1)
    start = f"/witnesses/{scenario.witness}/start/"
    scenario.viewing().finish()
    assert CONDITIONS.view in body(scenario.dept.browser("investigator").get(start))
    page = body(second_perpetrator(scenario).get(start))
    assert "Start the viewing" in page and CONDITIONS.view not in page


def test_a_second_viewing_counts_who_is_left_out_as_already_seen(scenario):
    dept = scenario.dept
    dept.set_policy(page_size=4)
    scenario.viewing().finish()
    staff = second_perpetrator(scenario)
    warning = "The 4 people whom this witness has already been shown will be left out"
    assert warning in body(staff.get(f"/witnesses/{scenario.witness}/start/"))
    viewer = dept.start_session(scenario.witness, perpetrator=2)
    filters = f"/sessions/{viewer.id}/filters/"
    assert "5 people would be searched" in body(staff.get(filters))
    assert "4 people are left out, as already seen" in body(staff.get(f"/sessions/{viewer.id}/"))
    coverage = dept.api("investigator").post(f"/api/v1/sessions/{viewer.id}/coverage/", {}).data
    assert (coverage["remaining"], coverage["removed"]) == (5, {"already_seen": 4})
    assert viewer.view().answer().finish().session.photos_seen == 5
    assert "4 had already been seen by this witness" in text_of(scenario.pack().report)


def test_rule_14_an_override_granted_before_the_photos_serves_the_open_viewing(scenario):
    scenario.viewing().finish()
    viewer = scenario.dept.start_session(scenario.witness)
    page = body(scenario.dept.browser("investigator").get(f"/sessions/{viewer.id}/"))
    assert "No one is left to search" in page
    scenario.dept.override(scenario.witness, "repeat")
    assert len(viewer.view().on_page) == 9


def test_rule_4_a_suspect_blocks_only_their_own_perpetrators_viewing(scenario):
    dept, staff = scenario.dept, second_perpetrator(scenario)
    dept.suspect(scenario.id, scenario.culprit, perpetrator=1)
    page = body(staff.get(f"/witnesses/{scenario.witness}/start/"))
    assert (
        "Perpetrator 1:</b> This perpetrator has a suspect" in page and "Start the viewing" in page
    )
    with pytest.raises(NeedsOverride):
        dept.start_session(scenario.witness, perpetrator=1)
    viewer = dept.start_session(scenario.witness, perpetrator=2)
    assert "no photo will be shown" not in body(staff.get(f"/sessions/{viewer.id}/"))
    assert viewer.view().on_page


def test_all_that_is_missing_is_told_at_once_with_remedies_in_place_of_the_form(scenario):
    dept, staff = scenario.dept, scenario.dept.browser("investigator")

    def offered(address):
        page = body(staff.get(address))
        assert 'name="request_key"' not in page
        return page

    # The culprit ties for first place with one other.
    dept.set_policy(page_size=2)
    viewer = scenario.viewing()
    lineup = scenario.lineup()
    for address in (f"/lineups/{lineup.id}/start/", f"/witnesses/{scenario.witness}/start/"):
        page = offered(address)
        assert f"/sessions/{viewer.id}/abandon/" in page and "Request an override" in page
    assert "not a printed lineup" in offered(f"/lineups/{lineup.id}/result/")
    assert "before the first photo" in offered(f"/sessions/{viewer.id}/conditions/")
    assert "before the witness sees any photo" in offered(f"/sessions/{viewer.id}/filters/")


def test_rule_14_a_suspect_seen_in_an_upload_is_not_shown_again_from_the_gallery(scenario):
    dept = scenario.dept
    original = storage.read(dept.department.id, scenario.culprit.original_sha256)
    suspect = dept.suspect(scenario.id, image=read_image(BytesIO(original)), sex="M")
    dept.present(scenario.lineup(suspect).id).acknowledge().answer().finish()
    dept.override(scenario.witness, "viewing")
    shown = [showing.photo for showing in scenario.viewing().on_page]
    assert shown and scenario.culprit.id not in shown


def test_words_sent_with_a_filters_mark_are_not_kept_where_no_order_could_reach_them(dept):
    dept.book(look(1))
    viewer, mark = dept.start_session(), {"kind": "tattoo", "description": "Like Al Gunn's"}
    sent = dept.api("investigator").post(
        f"/api/v1/sessions/{viewer.id}/filters/", {"marks": [mark]}, format="json"
    )
    assert [each["kind"] for each in sent.data["filters"]["marks"]] == ["tattoo"]
    viewer.view(look(1))
    assert not Payload.objects.filter(text__contains="Gunn").exists()
