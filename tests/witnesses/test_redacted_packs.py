"""Rule 17: a redacted pack hides the witness in typed text, and changes nothing else."""

import re
from datetime import date

import pytest

from ledger.refusals import Conflict
from mugshots.core.names import plain
from mugshots.models import Offender
from orders.operations.expungement import expunge
from tests.support.addresses import body
from tests.support.drivers import redact_all
from tests.support.scenarios import files_of, place_of, text_of
from tests.support.world import MARKER, build_world
from witnesses.events.cases import WitnessDetails
from witnesses.models import Case
from witnesses.operations import cases, sessions
from witnesses.operations.adjudications import adjudicate
from witnesses.operations.packs import export_pack, preview_redaction
from witnesses.queries.access import sessions_under_way
from witnesses.queries.redactions import flags_due

MARIA = WitnessDetails(
    name="María Peña-O’Neil",
    contact="14 Elm Street, 555 010 0142; call after 5pm, mpo7@example.org",
)


def everything_in(pack):
    texts = (files_of(pack)[name].decode() for name in ("events.jsonl", "manifest.json"))
    return " ".join([pack.name, text_of(pack.report), *texts])


def case_with(dept, details, **typed):
    case = dept.log_case(**typed)
    cases.add_witness(dept.act("investigator"), case=case, details=details)
    return case


def test_rule_17_a_witness_is_hidden_however_their_details_were_typed(dept):
    summary = (
        "maría peña (Maria Pena; ONeil) of Elm Street, on (555) 010-0142 or MPO7@example.org, "
        "will call after 14 days about a street robbery."
    )
    case = case_with(dept, MARIA, summary=summary, number="27/PEÑA", place="14 elm st")
    pack = export_pack(dept.act("investigator"), case=case, redacted=True)
    words = set(map(plain, re.split(r"[\s\"/()-]", everything_in(pack))))
    assert words.isdisjoint({"maria", "pena", "oneil", "elm", "0142"})
    assert "mpo7" not in everything_in(pack).lower()
    assert "will call after 14 days about a street robbery" in text_of(pack.report)


def test_rule_17_mugbooks_own_words_and_the_gallerys_names_are_never_redacted(dept):
    case = case_with(dept, WitnessDetails(name="Jan"), occurred_on=date(2024, 1, 3))
    cases.add_witness(dept.system, case=case, details=WitnessDetails(name="Page Culprit"))
    dept.suspect(case, dept.book(surname="Culprit"), grounds="Jan")
    act = dept.act("investigator")
    text = text_of(export_pack(act, case=case, redacted=True).report)
    assert all(each in text for each in ("3 Jan 2024", "Page 1 of", "Culprit", "[redacted]"))
    assert not re.search(r"(?<!\d )Jan", text)


def test_rule_17_no_typed_text_of_any_event_or_row_escapes_redaction(db):
    dept = build_world()
    for session in sessions_under_way(dept.system):
        sessions.abandon_session(dept.system, session=session.id, reason="Over")
    # Names in the gallery are not typed text.
    Offender.with_sealed.update(surname="Gallery")
    for case in Case.objects.all():
        if flags_due(dept.department.id, case.id):
            redact_all(dept.system, case.id)
        pack = export_pack(dept.system, case=case.id, redacted=True, hide=[MARKER])
        # An order's reference is the court's own, and is not typed into the case.
        assert not re.findall(rf".{{40}}(?<!order ){MARKER}.{{20}}", text_of(pack.report))


def test_rule_17_a_restated_event_does_not_carry_a_witness_into_the_pack(dept):
    case = case_with(dept, MARIA, summary="Quixwarble rang Maria.")
    person = dept.book(surname="Quixwarble").booking.offender_id
    expunge(dept.system, subject=person, reference="E-1")
    redact_all(dept.system, case)
    assert "Maria" not in everything_in(export_pack(dept.system, case=case, redacted=True))


def test_the_officer_reads_the_text_and_hides_more_before_a_redacted_pack_is_signed(dept):
    details = WitnessDetails(name="Ida Brown")
    case = case_with(dept, details, summary="Ida, or <b>Birdie</b>, saw brown hair.")
    browser, address = dept.browser("investigator"), f"/cases/{case}/pack/"

    def send(page, **typed):
        return browser.post(address, page.context["form"].data | typed)

    first = browser.post(address, {"redacted": "on"})
    assert "<mark>[redacted]</mark>, or &lt;b&gt;Birdie&lt;/b&gt;, saw brown hair." in body(first)
    assert "details hold them: brown." in body(first)
    second = send(first, hide="birdie")
    assert "Birdie" not in body(second)
    cases.label_perpetrator(dept.system, case=case, label="Typed meanwhile")
    third = send(second)
    assert "Typed meanwhile" in body(third)
    text = text_of(send(third, pdf="").content)
    assert ("birdie" in text.lower(), "saw brown hair" in text) == (False, True)
    assert "Birdie" not in body(browser.post(address, {"redacted": "on"}))
    assert "“birdie”" in text_of(export_pack(dept.system, case=case).report)


def test_the_api_previews_a_redacted_pack_and_refuses_one_whose_text_has_changed(dept):
    case = case_with(dept, MARIA, summary="Maria works at Quill Bakery.")
    api, root = dept.api("investigator"), f"/api/v1/cases/{case}"
    preview = api.post(f"{root}/pack-preview/", {"hide": ["quill bakery"]}).data
    assert "[redacted] works at [redacted]." in preview["texts"]
    request = {"redacted": True, "hide": preview["hide"], "reviewed": preview["digest"]}
    assert api.post(f"{root}/pack/", request | {"redacted": False}).status_code == 400
    assert [api.post(f"{root}/pack/", request).status_code for _ in range(2)] == [200, 200]
    cases.label_perpetrator(dept.system, case=case, label="Her cousin")
    with pytest.raises(Conflict, match="Read it again"):
        export_pack(dept.system, case=case, redacted=True, reviewed=preview["digest"])
    assert preview_redaction(dept.system, case=case).words == ["quill bakery"]


def test_rule_19_setting_a_pack_writes_no_file(dept, tmp_path, monkeypatch):
    """A folder that is changed at all, even by a file that is gone again, has a new time."""
    case = dept.log_case()
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.chdir(scratch)
    before = scratch.stat().st_mtime_ns
    assert export_pack(dept.system, case=case).report.startswith(b"%PDF")
    assert scratch.stat().st_mtime_ns == before


def test_a_redacted_pack_reads_truly_from_any_of_its_pages(scenario):
    scenario.dept.book()
    viewer = scenario.viewing(scenario.dept.add_witness(scenario.id, "Ann Ames"))
    viewer.finish(picked=place_of(viewer, scenario.culprit))
    lineup = scenario.dept.present(scenario.lineup().id)
    lineup.acknowledge()
    lineup.finish(picked=place_of(lineup, scenario.culprit))
    for basis in ("DAN", "DNA"):
        adjudicate(
            scenario.act, session=viewer.id, finding="excluded", basis=basis, independent=True
        )
    report = text_of(scenario.pack(redacted=True, hide=["Robbery"]).report)
    for said in (
        "So are further words",
        "Witness 2 was added as a witness.",
        "The description was compared with",
        "Suspect Culprit (found later: excluded)",
    ):
        assert said in report
    assert report.count("The finding was revised.") == 2
