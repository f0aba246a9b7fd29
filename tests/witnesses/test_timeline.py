"""The timeline says whom each event is about, at the desk, in the admin, the API and the pack."""

import html

import pytest

from ledger.models import Payload
from orders.operations.expungement import expunge
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.scenarios import place_of, text_of
from witnesses.operations import adjudications, cases, suspects
from witnesses.queries import timeline


@pytest.fixture
def busy(scenario):
    """Two perpetrators and three suspects, one of them never booked."""
    dept, act = scenario.dept, scenario.act
    cases.label_perpetrator(act, case=scenario.id, label="the driver")
    culprit = dept.suspect(scenario.id, scenario.culprit, perpetrator=1)
    driver = dept.suspect(scenario.id, scenario.unlike, perpetrator=2)
    dept.suspect(scenario.id, perpetrator=2)
    suspects.clear_suspect(act, suspect=driver, reason="Alibi")
    lineup = scenario.lineup(culprit)
    dept.override(scenario.witness, "repeat", suspect=culprit)
    scenario.viewer = dept.present(lineup.id).acknowledge().finish(picked=1)
    adjudications.adjudicate(
        act, session=scenario.viewer.id, finding="excluded", basis="DNA", independent=True
    )
    return scenario


def tellings(scenario):
    staff, api = scenario.dept.browser("supervisor"), scenario.dept.api("supervisor")
    history = api.get(f"/api/v1/cases/{scenario.id}/history/").data
    return {
        "desk": html.unescape(body(staff.get(f"/cases/{scenario.id}/"))),
        "admin": html.unescape(body(staff.get(f"/admin/witnesses/case/{scenario.id}/history/"))),
        "api": " ".join(each["sentence"] for each in history),
        "pack": text_of(scenario.pack().report),
    }


def test_findings_overrides_clearances_and_sessions_name_their_person_and_perpetrator(busy):
    lineup = "Wren Testwitness’s lineup of Culprit, as Perpetrator 1"
    driver = f"{busy.unlike.booking.offender.name}, as Perpetrator 2 (the driver)"
    for where, text in tellings(busy).items():
        for sentence in (
            "Wren Testwitness’s description of Perpetrator 1: The description was completed",
            "Suspect Una Booked, as Perpetrator 2 (the driver): Named",
            f"Suspect {driver}: No longer a suspect: “Alibi”",
            f"Override for {lineup}: The override was granted",
            f"{lineup}: A simultaneous lineup was built",
            f"{lineup}: The lineup ended",
            "Culprit was excluded as Perpetrator 1",
        ):
            assert sentence in text, where
    assert not Payload.objects.filter(event__type__startswith="witnesses.", text__contains="Culpr")


@pytest.mark.parametrize(("remove", "word"), [(seal, "Sealed"), (expunge, "Expunged")])
def test_a_sealed_or_expunged_person_is_not_named(busy, remove, word):
    cases.close_case(busy.act, case=busy.id, reason="Done")
    remove(busy.dept.act("supervisor"), subject=busy.culprit.booking.offender_id, reference="O-7")
    for where, text in tellings(busy).items():
        assert "Culprit" not in text, where
        assert f"[{word} under order O-7] was excluded as Perpetrator 1" in text, where


def test_a_pack_names_the_sealed_under_an_order_and_no_witness_when_redacted(busy):
    seal(busy.dept.system, subject=busy.culprit.booking.offender_id, reference="O-7")
    text = text_of(busy.pack("supervisor", order="D-1", redacted=True).report)
    assert "Witness 1’s lineup of Culprit, as Perpetrator 1" in text
    assert "Culprit was excluded" in text
    assert "Perpetrator 1 (found later: excluded)" in text
    assert "Testwitness" not in text


def test_a_pick_is_named_once_the_session_ends_and_not_when_its_booking_is_sealed(scenario):
    def sentences():
        return " ".join(
            each.sentence for each in timeline.case_timeline(scenario.act, scenario.case)
        )

    viewer = scenario.viewing()
    viewer.answer("picked", picked=place_of(viewer, scenario.culprit))
    assert "Culprit" not in sentences()
    adjudications.adjudicate(
        scenario.act, session=viewer.finish().id, finding="excluded", basis="DNA", independent=True
    )
    assert "The photo picked is of Culprit." in sentences()
    assert "revised" not in sentences()
    adjudications.adjudicate(
        scenario.act, session=viewer.id, finding="excluded", basis="DNA again", independent=True
    )
    assert sentences().count("The finding was revised. Adjudicated: Culprit was excluded") == 1
    scenario.dept.book(offender=scenario.culprit.booking.offender_id)
    seal(scenario.dept.system, subject=scenario.culprit.booking_id, reference="O-7")
    assert "Culprit" not in sentences()


def test_the_case_page_says_how_many_photos_each_witness_has_seen(scenario):
    dept = scenario.dept
    dept.set_policy(page_size=2)
    dept.add_witness(scenario.id, "Second")
    scenario.viewing().finish()
    viewer = dept.present(scenario.lineup(dept.suspect(scenario.id, scenario.unlike)).id)
    staff, case = dept.browser("investigator"), f"/cases/{scenario.id}/"
    viewer.acknowledge()
    assert "Has seen 2 photos" in body(staff.get(case))
    viewer.finish(picked=1)
    page = body(staff.get(case))
    assert "Has seen 8 photos, 6 of them in lineups." in page
    assert "Has seen no photos." in page
