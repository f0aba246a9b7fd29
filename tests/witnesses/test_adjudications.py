"""A finding is about the person whom the officer saw and chose, and leads show it."""

import pytest

from accounts.models import Access
from ledger.refusals import Conflict
from mugshots.operations.photos import move_photo
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.scenarios import place_of
from witnesses.models import Suspect
from witnesses.operations import adjudications, cases

DNA = {"basis": "DNA", "independent": True}


def pick(scenario, photo, witness=None, **options):
    viewer = scenario.viewing(witness, **options)
    return viewer.finish(picked=place_of(viewer, photo))


def find(scenario, viewer, finding, photo=None, **options):
    about = photo and photo.booking.offender_id
    adjudications.adjudicate(
        scenario.act, session=viewer.id, finding=finding, offender=about, **DNA | options
    )


def as_shown(page, **changes):
    """What a browser would send back."""
    values = {field.name: field.value() for field in page.context["form"]}
    return {name: value for name, value in (values | changes).items() if value}


def test_rule_16_a_revision_starts_from_the_finding_and_shows_whom_it_is_about(scenario):
    viewer, other = pick(scenario, scenario.culprit), scenario.fitting[0]
    find(scenario, viewer, "confirmed", other, basis="DNA mtach")
    staff, address = scenario.dept.browser("investigator"), f"/sessions/{viewer.id}/adjudicate/"
    page = staff.get(address)
    for held in ("DNA mtach", other.booking.offender.name, f"/photos/{other.id}/"):
        assert held in body(page)
    assert staff.post(address, as_shown(page, basis="DNA match")).status_code == 302
    row = viewer.session
    assert (row.basis, row.target) == ("DNA match", other.booking.offender_id)
    second_tab = staff.post(address, as_shown(page, basis="Old", request_key="another"))
    assert "changed after you opened it" in body(second_tab)


def test_rule_16_a_blank_on_the_page_never_means_the_pick(scenario):
    viewer, staff = pick(scenario, scenario.culprit), scenario.dept.browser("investigator")
    address = f"/sessions/{viewer.id}/adjudicate/"
    assert "Choose the person" in body(staff.post(address, {"finding": "confirmed", **DNA}))
    assert not viewer.session.finding
    staff.post(address, {"about": "own", "finding": "excluded", **DNA})
    assert viewer.session.finding_about == scenario.culprit.booking.offender_id


def test_a_booking_number_in_any_case_shows_its_person_before_anything_is_saved(scenario):
    viewer, staff = pick(scenario, scenario.culprit), scenario.dept.browser("investigator")
    slip, meant = scenario.fitting[:2]
    for address, rest in (
        (f"/cases/{scenario.id}/suspects/new/", {"grounds": "Prints"}),
        (f"/sessions/{viewer.id}/adjudicate/", {"about": "own", "finding": "confirmed", **DNA}),
    ):
        page = staff.post(address, rest | {"offender": slip.booking.booking_number})
        page = staff.post(address, as_shown(page, offender=meant.booking.booking_number.lower()))
        assert meant.booking.offender.name in body(page)
        assert f"/photos/{meant.id}/" in body(page)
        assert staff.post(address, as_shown(page)).status_code == 302
    person = meant.booking.offender_id
    assert Suspect.objects.get().offender == viewer.session.finding_about == person
    assert Access.objects.filter(subject=slip.booking.offender_id, case=scenario.id).exists()


def test_a_lead_is_shown_on_the_form_that_names_them_and_named_at_the_first_press(scenario):
    showing = pick(scenario, scenario.culprit).session.showings.get(verdict="picked")
    staff, address = scenario.dept.browser("investigator"), f"/cases/{scenario.id}/suspects/new/"
    page = staff.get(address, {"lead": showing.id})
    assert f"/photos/{scenario.culprit.id}/" in body(page)
    staff.post(address, as_shown(page, grounds="Prints"))
    assert Suspect.objects.get().offender == scenario.culprit.booking.offender_id


def test_rule_16_a_revision_by_api_keeps_its_person_or_asks_for_one(scenario):
    viewer, api = pick(scenario, scenario.culprit), scenario.dept.api("investigator")
    address, other = f"/api/v1/sessions/{viewer.id}/adjudicate/", scenario.fitting[0]
    api.post(address, {"finding": "excluded", **DNA})
    assert viewer.session.finding_about == scenario.culprit.booking.offender_id
    find(scenario, viewer, "confirmed", other)
    api.post(address, {"finding": "confirmed", **DNA, "basis": "DNA, retyped"})
    row = viewer.session
    assert (row.basis, row.target) == ("DNA, retyped", other.booking.offender_id)
    assert list(api.post(address, {"finding": "excluded", **DNA}).data["fields"]) == ["offender"]


def test_a_finding_about_a_sealed_person_can_be_revised_without_learning_who_they_are(scenario):
    viewer, other = pick(scenario, scenario.culprit), scenario.fitting[0]
    find(scenario, viewer, "confirmed", other)
    seal(scenario.dept.system, subject=other.booking.offender_id, reference="S-7")
    staff, address = scenario.dept.browser("investigator"), f"/sessions/{viewer.id}/adjudicate/"
    page, person = staff.get(address), other.booking.offender
    assert "Sealed under order S-7" in body(page)
    assert not [each for each in (person.surname, str(person.id)) if each in body(page)]
    staff.post(address, as_shown(page, finding="excluded"))
    assert (viewer.session.finding, viewer.session.finding_about) == ("excluded", person.id)


def test_a_finding_about_the_pick_follows_a_photo_that_was_filed_under_a_stranger(scenario):
    viewer, owner = pick(scenario, scenario.culprit), scenario.unlike.booking
    move_photo(scenario.dept.system, photo=scenario.culprit.id, booking=owner.id)
    find(scenario, viewer, "confirmed")
    assert viewer.session.finding_about == owner.offender_id


def test_an_excluded_lead_is_marked_and_not_offered_as_that_perpetrator(scenario):
    dept, viewer = scenario.dept, pick(scenario, scenario.culprit)
    staff, case = dept.browser("investigator"), f"/cases/{scenario.id}/"
    assert "Name as a suspect" in body(staff.get(case))
    find(scenario, viewer, "excluded")
    for address in (case, f"/sessions/{viewer.id}/"):
        page = body(staff.get(address))
        assert '<span class="tag excluded">Excluded</span>' in page
        assert "Name as a suspect" not in page
    (lead,) = dept.api("investigator").get(f"/api/v1{case}leads/").data
    assert lead["finding"] == "excluded"
    with pytest.raises(Conflict, match="excluded as Perpetrator 1"):
        dept.suspect(scenario.id, scenario.culprit)
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    assert dept.suspect(scenario.id, scenario.culprit, perpetrator=2)


@pytest.mark.parametrize("independent", [True, False])
def test_a_lead_is_ruled_out_when_someone_else_is_independently_confirmed(scenario, independent):
    viewer = pick(scenario, scenario.culprit)
    find(scenario, viewer, "confirmed", scenario.fitting[0], independent=independent)
    page = body(scenario.dept.browser("investigator").get(f"/cases/{scenario.id}/"))
    assert ("Someone else was confirmed" in page) == independent
    assert ("Name as a suspect" in page) != independent


def test_only_picks_count_as_agreement(scenario):
    dept, case = scenario.dept, f"/cases/{scenario.id}/"
    pick(scenario, scenario.culprit)
    second = scenario.viewing(dept.add_witness(scenario.id, "Second"))
    second.answer(similar=[place_of(second, scenario.culprit)], then="stop").finish()
    assert "witnesses agree<" not in body(dept.browser("investigator").get(case))
    (lead,) = dept.api("investigator").get(f"/api/v1{case}leads/").data
    assert (lead["witnesses"], len(lead["showings"])) == (1, 2)
    pick(scenario, scenario.culprit, dept.add_witness(scenario.id, "Third"))
    assert "2 witnesses agree" in body(dept.browser("investigator").get(case))
