"""A witness who is carried into a linked case is one person to rule 14."""

import pytest

from ledger.refusals import Conflict, Invalid, NotFound
from mugshots.models import Photo
from orders.operations.expungement import expunge
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.drivers import look, portrait, redact_all
from tests.support.scenarios import DESCRIBED, files_of, place_of, text_of
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.models import Case, Lineup, Suspect, Witness
from witnesses.operations import cases, links, sessions
from witnesses.operations.packs import export_pack, preview_redaction
from witnesses.operations.suspects import rate_suspect
from witnesses.queries.sessions import has_seen, people_seen


def carried(dept, witness, **details):
    """Their record in a new case that is linked to theirs."""
    act, case = dept.act("investigator"), dept.log_case(**details)
    links.link_cases(act, case=case, other=Witness.objects.get(id=witness).case_id)
    return Witness.objects.get(id=links.carry_witness(act, witness=witness, case=case))


def restrict(dept, case):
    """To the investigator."""
    row = Case.objects.get(id=case)
    details = CaseDetails(**{name: getattr(row, name) for name in CaseDetails.model_fields})
    cases.correct_case(dept.act("investigator"), case=case, details=details, restricted=True)


def pick_the_culprit(scenario, witness=None):
    scenario.dept.set_policy(page_size=2)
    viewer = scenario.viewing(witness)
    return viewer.finish(picked=place_of(viewer, scenario.culprit))


def shown(viewer):
    return set(viewer.session.showings.values_list("offender", flat=True))


def test_a_witness_is_carried_into_a_linked_case_without_retyping(dept):
    first, second = dept.log_case(number="A/1"), dept.log_case(number="B/2")
    details = WitnessDetails(name="Ana <b>Ruiz", contact="555 0100", language="es")
    witness = cases.add_witness(dept.act("investigator"), case=first, details=details)
    staff, carry = dept.browser("investigator"), f"/cases/{second}/witnesses/carry/"
    assert "No linked case has a witness" in body(staff.get(carry))
    assert "No one case" in body(staff.post(f"/cases/{second}/link/", {"other": "C/3"}))
    assert "itself" in body(staff.post(f"/cases/{second}/link/", {"other": "B/2"}))
    assert staff.post(f"/cases/{second}/link/", {"other": "a/1"}).status_code == 302
    assert "already linked" in body(staff.post(f"/cases/{first}/link/", {"other": "B/2"}))
    assert "carry them in" in body(staff.get(f"/cases/{second}/witnesses/new/"))
    with pytest.raises(Conflict, match="Carry them in"):
        dept.add_witness(second, details.name.upper())
    assert staff.post(carry, {"witness": witness}).status_code == 302
    assert staff.post(carry, {"witness": witness}).status_code == 200
    assert Witness.objects.get(case=second).details == details
    page = body(staff.get(f"/cases/{first}/"))
    assert "Also a witness in" in page and "Case B/2: The two cases were linked." in page
    assert "<b>Ruiz" not in page
    assert staff.post(f"/cases/{first}/unlink/", {"other": second}).status_code == 302
    assert "not linked to another" in body(staff.get(f"/cases/{second}/unlink/"))


def test_the_api_links_carries_and_unlinks(dept):
    first, second, api = dept.log_case(), dept.log_case(), dept.api("investigator")
    witness = dept.add_witness(first)

    def post(address, **data):
        return api.post(f"/api/v1/{address}/", data, format="json")

    assert post(f"witnesses/{witness}/carry", case=second).status_code == 409
    assert post(f"cases/{first}/link", other=second).status_code == 200
    assert [c["id"] for c in api.get(f"/api/v1/cases/{second}/linked/").json()] == [str(first)]
    there = post(f"witnesses/{witness}/carry", case=second)
    assert (there.status_code, there.json()["case"]) == (201, str(second))
    assert post(f"witnesses/{there.json()['id']}/carry", case=first).status_code == 409
    assert post(f"cases/{second}/unlink", other=first).status_code == 200
    assert post(f"cases/{second}/unlink", other=first).status_code == 409
    assert api.get(f"/api/v1/cases/{second}/linked/").json() == []
    records = api.get(f"/api/v1/witnesses/{witness}/records/").json()
    assert [each["case"] for each in records] == [str(first), str(second)]


def test_rule_14_follows_a_witness_both_ways_and_through_a_third_case(scenario):
    dept = scenario.dept
    third = carried(dept, carried(dept, scenario.witness).id)
    there = pick_the_culprit(scenario, third.id)
    here = scenario.viewing().finish()
    again = scenario.viewing(third.id).finish()
    assert len(shown(there) | shown(here) | shown(again)) == 6
    assert (there.session.trains, here.session.trains) == (True, False)
    assert again.session.viewed_before == 4
    page = body(dept.browser("investigator").get(f"/cases/{scenario.id}/"))
    assert "Has seen 6 photos, counting 4 in other cases" in page


def test_a_suspect_seen_in_another_case_needs_this_cases_override_and_no_filler_is_seen(scenario):
    dept = scenario.dept
    seen = shown(pick_the_culprit(scenario))
    there = carried(dept, scenario.witness)
    dept.start_session(there.id, kind="description").view(DESCRIBED)
    suspect = dept.suspect(there.case_id, scenario.culprit)
    lineup = Lineup.objects.get(id=dept.lineup(there.id, suspect))
    assert seen.isdisjoint(filler.offender for filler in lineup.members[1:])
    dept.override(scenario.witness, "repeat", suspect=scenario.lineup().suspect_id)
    with pytest.raises(Conflict, match="already been shown the suspect"):
        dept.present(lineup.id)
    dept.override(there.id, "repeat", suspect=suspect)
    assert dept.present(lineup.id).session.overrides.count() == 1


def test_a_suspect_who_was_never_booked_is_known_again_in_the_other_case(scenario):
    dept = scenario.dept
    first = dept.suspect(scenario.id, name="Una Booked", sex="M")
    rate_suspect(scenario.act, suspect=first, looks=look(4, 2, 4, 3, 3, 3))
    dept.present(scenario.lineup(first).id).acknowledge()
    there = carried(dept, scenario.witness)
    second = dept.suspect(there.case_id, name="Booked, Una", image=portrait(9_001))
    assert has_seen(there.id, Suspect.objects.get(id=second), "")


def test_a_witness_has_one_open_session_over_all_their_cases(scenario):
    there, viewer = carried(scenario.dept, scenario.witness), scenario.viewing()
    with pytest.raises(Conflict, match="open session in another case"):
        scenario.dept.start_session(there.id)
    sessions.abandon_session(scenario.act, session=viewer.id, reason="Tired")
    scenario.dept.start_session(there.id)


def test_someone_added_to_both_cases_can_be_made_one_witness(scenario):
    dept, act = scenario.dept, scenario.act
    seen, case = shown(pick_the_culprit(scenario)), dept.log_case()
    twin = dept.add_witness(case)
    links.link_cases(act, case=case, other=scenario.id)
    with pytest.raises(Conflict, match="already has a witness of that name"):
        links.carry_witness(act, witness=scenario.witness, case=case)
    with pytest.raises(Invalid):
        links.carry_witness(act, witness=scenario.witness, case=case, same_as=scenario.witness)
    waiting = dept.start_session(twin)
    with pytest.raises(Conflict, match="open session"):
        links.carry_witness(act, witness=scenario.witness, case=case, same_as=twin)
    sessions.abandon_session(act, session=waiting.id, reason="Later")
    assert links.carry_witness(act, witness=scenario.witness, case=case, same_as=twin) == twin
    links.unlink_cases(act, case=case, other=scenario.id)
    assert people_seen(twin) == seen


def test_the_pack_discloses_what_the_witness_was_shown_in_another_case(scenario):
    dept = scenario.dept
    pick_the_culprit(scenario)
    there = carried(dept, scenario.witness)
    dept.suspect(there.case_id, scenario.culprit)
    text = text_of(export_pack(scenario.act, case=there.case_id, redacted=True).report)
    assert "What Witness 1 was shown in other cases" in text and "Testwitness" not in text
    assert f"Mug-book viewing in {scenario.case}. Photos shown: 2." in text
    assert "was shown Culprit, a suspect in this case, and picked them." in text

    restrict(dept, scenario.id)
    pack = export_pack(dept.act("supervisor"), case=there.case_id)
    text = text_of(pack.report)
    assert "was shown Culprit, a suspect in this case." in text and "picked them" not in text
    assert f"{scenario.case} " not in text
    assert str(scenario.id).encode() not in b"".join(files_of(pack).values())


def test_a_pack_says_neither_an_open_choice_nor_whose_a_sealed_photo_is(scenario):
    dept = scenario.dept
    pick_the_culprit(scenario)
    dept.book(offender=scenario.culprit.booking.offender_id)
    there = carried(dept, scenario.witness)
    dept.suspect(there.case_id, scenario.culprit)
    seal(dept.act("supervisor"), subject=scenario.culprit.booking_id, reference="S-1")
    scenario.viewing().answer("picked", picked=1)
    text = text_of(export_pack(scenario.act, case=there.case_id).report)
    assert "left out of what follows: 1" in text and "was shown Culprit" not in text
    assert "It is still open" in text and text.count("Outcome: Picked") == 1


def test_a_restricted_case_shows_through_no_link(scenario):
    dept = scenario.dept
    there = carried(dept, scenario.witness, number="SECRET-9")
    for case in (scenario.id, there.case_id):
        dept.suspect(case, scenario.culprit)
    addresses = [f"/cases/{scenario.id}/", f"/api/v1/cases/{scenario.id}/elsewhere/"]
    addresses += [f"/api/v1/cases/{scenario.id}/linked/", f"/cases/{scenario.id}/witnesses/carry/"]
    addresses += [f"/api/v1/witnesses/{scenario.witness}/records/"]
    dept.add_witness(there.case_id, "Second Witness")
    outsider = dept.browser("supervisor")

    def mentioning():
        pages = {address: body(outsider.get(address)) for address in addresses}
        return [a for a, page in pages.items() if "SECRET" in page or str(there.case_id) in page]

    assert mentioning() == addresses
    assert "Also in" in body(outsider.get(addresses[0]))
    restrict(dept, there.case_id)
    assert mentioning() == []
    page = body(outsider.get(addresses[0]))
    assert "Also in" not in page and "were linked" not in page
    with pytest.raises(NotFound):
        links.unlink_cases(dept.act("supervisor"), case=scenario.id, other=there.case_id)


def test_a_correction_follows_the_witness_but_never_leaves_a_restricted_case(dept):
    first = dept.add_witness(name="Wren Misspelt")
    second = carried(dept, first)
    third = carried(dept, second.id)
    restrict(dept, third.case_id)

    def correct(role, witness, **changes):
        details = Witness.objects.get(id=witness).details.model_copy(update=changes)
        cases.correct_witness(dept.act(role), witness=witness, details=details)
        return list(Witness.objects.order_by("position").values_list("name", "contact"))

    assert correct("investigator", third.id, contact="Refuge") == [
        *[("Wren Misspelt", "")] * 2,
        ("Wren Misspelt", "Refuge"),
    ]
    assert correct("supervisor", second.id, name="Wren Right", contact="Home") == [
        *[("Wren Right", "Home")] * 2,
        ("Wren Right", "Refuge"),
    ]
    later = carried(dept, first, summary="Seen by Mrs Misspelt")
    texts = preview_redaction(dept.act("investigator"), case=later.case_id).texts
    assert "Seen by Mrs [redacted]" in map(str, texts)


def test_an_expunged_name_in_a_witnesss_details_escapes_redaction_in_no_case(dept):
    person = dept.book(surname="Quixley", given_names="Zed").booking.offender_id
    details, act = WitnessDetails(name="Wren", contact="c/o Zed Quixley"), dept.act("supervisor")
    first = Witness.objects.get(id=cases.add_witness(act, case=dept.log_case(), details=details))
    second = carried(dept, first.id)
    expunge(act, subject=person, reference="X-1")
    with pytest.raises(Conflict, match="must redact it first"):
        carried(dept, first.id)
    for witness in (first, second):
        redact_all(act, witness.case_id)
    carried(dept, first.id)
    assert not Witness.objects.filter(contact__contains="Quixley")


def test_a_suspect_of_a_linked_case_is_no_filler(scenario):
    dept, other = scenario.dept, scenario.dept.log_case()
    first = scenario.lineup()
    filler = first.members[1]
    dept.suspect(other, Photo.objects.get(id=filler.photo))
    links.link_cases(scenario.act, case=scenario.id, other=other)
    second = Lineup.objects.get(id=dept.lineup(scenario.described_by("Second"), first.suspect_id))
    assert filler not in second.members
    with pytest.raises(Conflict, match="Filler 1"):
        dept.present(first.id)
