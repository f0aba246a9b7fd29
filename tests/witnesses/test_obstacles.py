"""An officer learns of all that is missing, and where to mend it, before filling in a form."""

import html

import pytest

from ledger.refusals import Conflict
from tests.support.addresses import body
from witnesses.operations import cases, overrides, suspects
from witnesses.queries.obstacles import Obstacle, for_choices


def stopped(staff, address):
    """The page's obstacles, once it is known to offer no form."""
    page = staff.get(address)
    assert '<form class="card"' not in body(page), address
    assert "Suggest fillers" not in body(page), address
    found = page.context["obstacles"]
    for link in (link for each in found for link in each.remedies.values()):
        assert html.escape(link) in body(page)
        assert staff.get(link).status_code == 200, link
    return found


def test_a_lineups_page_and_its_operation_give_the_same_reasons_all_at_once(scenario):
    dept, suspect = scenario.dept, scenario.dept.suspect(scenario.id)
    suspects.clear_suspect(scenario.act, suspect=suspect, reason="Alibi")
    cases.close_case(scenario.act, case=scenario.id, reason="Done")
    found = stopped(dept.browser("investigator"), f"/lineups/new/?suspect={suspect}")
    assert [list(each.remedies) for each in found] == [["Reopen the case"], ["Name a suspect"]]
    with pytest.raises(Conflict) as refusal:
        dept.lineup(scenario.witness, suspect)
    assert str(refusal.value) == " ".join(each.problem for each in found)


def test_closing_a_case_lists_every_open_session(scenario):
    dept = scenario.dept
    viewers = [dept.start_session(dept.add_witness(scenario.id, name)) for name in ("Al", "Bo")]
    found = stopped(dept.browser("investigator"), f"/cases/{scenario.id}/close/")
    assert [each.remedies["Resume it"] for each in found] == [
        f"/sessions/{each.id}/" for each in viewers
    ]
    (early,) = stopped(dept.browser("investigator"), f"/sessions/{viewers[0].id}/adjudicate/")
    assert "only after it has ended" in early.problem


def test_no_form_is_offered_that_a_closed_case_would_refuse(scenario):
    dept, case = scenario.dept, f"/cases/{scenario.id}"
    suspect = dept.suspect(scenario.id, sex="M")
    lineup, staff = scenario.lineup(suspect), dept.browser("investigator")
    cases.close_case(scenario.act, case=scenario.id, reason="Done")
    for address in (
        *(f"{case}/{each}/new/" for each in ("witnesses", "perpetrators", "suspects")),
        *(f"/witnesses/{scenario.witness}/{x}/" for x in ("start", "describe", "override")),
        f"/lineups/new/?witness={scenario.witness}",
        *(f"/suspects/{suspect}/{each}/" for each in ("rate", "crop", "replace")),
        f"/perpetrators/{lineup.suspect.perpetrator_id}/",
        f"/lineups/{lineup.id}/start/",
    ):
        assert stopped(staff, address)[0].remedies == {"Reopen the case": f"{case}/reopen/"}


def test_a_form_that_was_overtaken_keeps_what_was_typed_and_links_to_the_remedy(dept):
    case = dept.log_case()
    cases.close_case(dept.act("investigator"), case=case, reason="Done")
    typed = {"name": "Wren", "language": "en"}
    sent = dept.browser("investigator").post(f"/cases/{case}/witnesses/new/", typed)
    for words in ("Nothing was saved", 'value="Wren"', f"/cases/{case}/reopen/"):
        assert words in body(sent)


def test_a_form_with_choices_is_stopped_only_if_every_choice_is():
    shared, own = Obstacle("Later", stops=False), Obstacle("Unrated")
    assert list(for_choices([("A", [shared, own]), ("B", [shared])])) == [
        shared,
        Obstacle("Unrated", stops=False, about="A"),
    ]
    both = for_choices([("A", [own]), ("B", [Obstacle("Seen")])])
    assert [(each.about, each.stops) for each in both] == [("A", True), ("B", True)]


def test_every_form_that_acts_on_a_suspect_shows_their_name_and_face(scenario):
    dept = scenario.dept
    suspect, staff = dept.suspect(scenario.id, scenario.culprit), dept.browser("supervisor")
    assert f"/suspects/{suspect}/image/" in body(staff.get(f"/lineups/new/?suspect={suspect}"))
    lineup = scenario.lineup(suspect)
    asked = overrides.request_override(
        scenario.act, witness=scenario.witness, kind="repeat", reason="Why", suspect=suspect
    )
    page = body(staff.get(f"/overrides/{asked}/"))
    assert ("Culprit" in page, f"/lineups/{lineup.id}/members/0/" in page) == (True, True)
    for address in (f"/suspects/{suspect}/rate/", f"/suspects/{suspect}/clear/"):
        page = body(staff.get(address))
        assert "Culprit" in page, address
        assert f"/suspects/{suspect}/image/" in page, address
    assert "Culprit" in body(staff.get("/overrides/"))
    overrides.decide_override(dept.act("supervisor"), override=asked, granted=True, reason="Yes")
    assert "already been granted" in stopped(staff, f"/overrides/{asked}/")[0].problem
