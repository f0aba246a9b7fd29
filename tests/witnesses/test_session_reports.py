"""The two-page report of one session, and its key."""

import os
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader

from accounts.models import Access
from ledger.refusals import Conflict
from orders.operations.expungement import expunge
from tests.support.drivers import DepartmentDriver
from tests.support.scenarios import place_of, text_of
from witnesses.limits import PARAGRAPH
from witnesses.operations import cases, picks, reports


def pages_of(pdf, name):
    """Set MUGBOOK_SCREENSHOTS to a folder to see them."""
    if folder := os.environ.get("MUGBOOK_SCREENSHOTS"):
        Path(folder, f"{name}.pdf").write_bytes(pdf)
    return PdfReader(BytesIO(pdf)).pages


def test_a_lineups_report_is_two_pages_that_name_no_one_and_its_key_names_them_all(scenario):
    dept, lineup = scenario.dept, scenario.lineup()
    viewer, api = dept.present(lineup.id).acknowledge(), dept.api("investigator")
    place, address = place_of(viewer, scenario.culprit), f"/api/v1/sessions/{viewer.id}"
    viewer.answer("picked", picked=place)
    # Rule 10: the witness has picked, and has yet to say how sure they are.
    assert [api.get(f"{address}/{what}/").status_code for what in ("report", "key")] == [409, 409]
    words = ("It is him, #I think$ *not* the others. " * 60)[: PARAGRAPH - 4] + " END"
    picks.state_confidence(viewer.act, percent=85, words=words)

    report, key = (api.get(f"{address}/{what}/").content for what in ("report", "key"))
    pages, text = pages_of(report, "lineup"), text_of(report)
    assert len(pages) == 2 and len(pages[1].images) == 6
    for expected in (
        *("may or may not be in the photos", f"The witness picked photo {place}.", "85 of 100"),
        *("Screened, not blind", "Witness’s signature", "Administrator’s signature", "END"),
    ):
        assert expected in text
    assert text.count("*not*") == words.count("*not*")
    assert not any(word in text for word in ("Culprit", "Surname", "Suspect", "Filler"))

    assert len(pages_of(key, "key")) == 1
    assert f"{place} Suspect Culprit {scenario.culprit.booking.booking_number}" in text_of(key)
    assert text_of(key).count("Filler Surname") == 5
    logged = Access.objects.filter(subject=viewer.id, case=scenario.id, what="exported")
    assert [each.user for each in logged] == [scenario.act.user] * 2


def test_a_viewing_of_120_photos_is_two_pages_and_its_pick_is_a_lead(db):
    dept = DepartmentDriver()
    dept.fill(120)
    viewer = dept.start_session().view().answer(similar=[2])
    for _ in range(8):
        viewer.answer()
    viewer.finish(picked=5)
    report = reports.export_report(dept.act("investigator"), session=viewer.id).pdf
    pages, text = pages_of(report, "viewing"), text_of(report)
    assert len(pages) == 2 and len(pages[1].images) == 120
    assert "picked photo 10.5: a lead, not an identification" in text
    assert "Marked as looking similar: 1.2." in text and "Surname" not in text


def test_words_too_long_for_two_pages_take_more_and_none_is_lost(scenario):
    viewer = scenario.viewing().answer(then="stop")
    picks.state_confidence(viewer.act, percent=10, words="\n".join(f"w{n}x" for n in range(150)))
    report = reports.export_report(scenario.act, session=viewer.id).pdf
    pages, text = pages_of(report, "long"), text_of(report)
    assert all(f"w{n}x" in text for n in range(150))
    assert len(pages[-1].images) == viewer.session.photos_seen
    assert "Witness’s signature" in pages[-1].extract_text()


def test_rule_19_an_expunged_filler_is_a_placeholder_in_the_key_and_a_flag_stops_both(scenario):
    dept, lineup = scenario.dept, scenario.lineup()
    viewer = dept.present(lineup.id).acknowledge().finish(picked=1)
    filler = next(each for each in scenario.fitting if each.id == lineup.members[1].photo)
    name, number = filler.booking.offender.surname, filler.booking.booking_number
    cases.close_case(scenario.act, case=scenario.id, reason="Solved")
    expunge(dept.act("supervisor"), subject=filler.booking.offender_id, reference="E-1")
    key = text_of(reports.export_key(scenario.act, session=viewer.id).pdf)
    assert "Expunged under order E-1" in key and f"{name} " not in key and number not in key

    cases.reopen_case(scenario.act, case=scenario.id, reason="Quillfeather did it")
    named = dept.book(surname="Quillfeather").booking.offender_id
    expunge(dept.act("supervisor"), subject=named, reference="E-2")
    with pytest.raises(Conflict, match="must redact"):
        reports.export_report(scenario.act, session=viewer.id)


def test_only_an_administrator_signs_and_a_description_has_no_report(scenario):
    viewer, supervisor = scenario.viewing().finish(), scenario.dept.api("supervisor")
    refused = supervisor.post(f"/api/v1/sessions/{viewer.id}/sign/")
    assert "Only an officer who administered" in refused.data["detail"]
    described = scenario.case.sessions.get(kind="description")
    assert supervisor.get(f"/api/v1/sessions/{described.id}/report/").status_code == 409
