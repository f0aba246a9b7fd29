"""A finding is about a person, and so reaches past the session that it was recorded on."""

import pytest

from ledger.refusals import Conflict
from tests.support.addresses import body
from tests.support.scenarios import text_of
from tests.witnesses.test_linked_cases import pick_the_culprit
from witnesses.operations.adjudications import adjudicate


def find(scenario, viewer, finding):
    adjudicate(scenario.act, session=viewer.id, finding=finding, basis="DNA", independent=True)


def test_an_excluded_suspect_enters_no_lineup_until_the_finding_is_revised(scenario):
    viewer = pick_the_culprit(scenario, scenario.described_by("Second Witness"))
    draft = scenario.lineup()
    find(scenario, viewer, "excluded")
    with pytest.raises(Conflict, match="was excluded as Perpetrator 1"):
        scenario.dept.present(draft.id)
    with pytest.raises(Conflict, match="was excluded as Perpetrator 1"):
        scenario.dept.lineup(scenario.described_by("Third Witness"), draft.suspect_id)
    find(scenario, viewer, "unresolved")
    assert scenario.dept.present(draft.id).session.is_lineup


def test_a_finding_shows_beside_another_witnesss_pick_of_the_same_person(scenario):
    first = pick_the_culprit(scenario)
    second = pick_the_culprit(scenario, scenario.described_by("Second Witness"))
    find(scenario, first, "excluded")
    staff, said = scenario.dept.browser("investigator"), "Culprit was excluded as Perpetrator 1"
    page = body(staff.get(f"/cases/{scenario.id}/"))
    assert page.count(f"Found after another session: {said}") == 1
    assert said in body(staff.get(f"/sessions/{second.id}/"))
    assert text_of(scenario.pack().report).count(f"another session {said}") == 1
