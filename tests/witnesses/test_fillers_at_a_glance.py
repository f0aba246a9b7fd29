"""Rule 15 on what the witness did not describe. Here the salient feature is hair."""

import pytest
from pytest_django.asserts import assertInHTML

from ledger.refusals import Conflict
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.operations.catalogue import entries_of, publish_features
from mugshots.operations.codings import correct_coding
from mugshots.queries import current_catalogue
from tests.support.addresses import body
from tests.support.drivers import look
from tests.support.scenarios import text_of
from witnesses.models import Lineup, Override
from witnesses.operations import lineups, suspects
from witnesses.operations.overrides import NeedsOverride, decide_override
from witnesses.queries.appearance import salient_features


def mark_salient(dept, key):
    entry = current_catalogue(dept.department.id).entries[key]
    publish_features(dept.system, features=[entry.model_copy(update={"salient": True})])


@pytest.fixture
def alike(scenario):
    """With the one in the scenario's own gallery, five whose hair is near the culprit's."""
    mark_salient(scenario.dept, "hair")
    more = [scenario.dept.book(look(5, 1, 5, hair, 1, 1), sex="M") for hair in (2, 3, 4, 4)]
    return [scenario.fitting[-1], *more]


def test_rule_15_no_filler_differs_from_the_suspect_in_a_salient_feature(scenario, alike):
    scenario.dept.book(look(4, 2, 4, None, 2, 2), sex="M")
    lineup = scenario.lineup()
    assert {each.photo for each in lineup.members[1:]} == {photo.id for photo in alike}
    assert lineups.alternatives(scenario.act, lineup=lineup.id) == []
    scenario.dept.present(lineup.id).acknowledge().answer().finish()
    assert "Fillers matched on Recorded sex, Hair" in text_of(scenario.pack().report)


def test_rule_15_too_few_who_match_is_a_refusal_that_names_the_feature(scenario):
    mark_salient(scenario.dept, "hair")
    with pytest.raises(Conflict, match=r"found only 1 who .* lack a coding of: hair\."):
        scenario.lineup()
    assert not Lineup.objects.exists()


def test_rule_15_the_nearest_stand_in_only_under_an_override_and_the_pack_says_so(scenario):
    dept, desk = scenario.dept, scenario.dept.browser("investigator")
    mark_salient(dept, "hair")
    suspect = dept.suspect(scenario.id, scenario.culprit)
    request = {"allow": f"unlike:{suspect}", "reason": "A small gallery"}
    desk.post(f"/witnesses/{scenario.witness}/override/", request)
    with pytest.raises(NeedsOverride):
        scenario.lineup(suspect)
    asked = Override.objects.get().id
    decide_override(dept.act("supervisor"), override=asked, granted=True, reason="Agreed")
    lineup = scenario.lineup(suspect)
    assert lineup.members[1].photo == scenario.fitting[-1].id
    assert body(desk.get(f"/lineups/{lineup.id}/")).count("differs from the suspect in hair") == 4
    viewer = dept.present(lineup.id).acknowledge().answer().finish()
    assert Override.objects.get().session_id == viewer.id
    assert "Some fillers differ in Hair" in text_of(scenario.pack().report)


def test_rule_15_a_face_that_is_far_darker_in_its_photo_is_no_filler_whatever_its_coding(scenario):
    dept = scenario.dept
    dept.set_policy(lineup_fillers=8)
    dept.book(look(4, 2, 4, 3, 2, 2), sex="M", grey=85)
    with pytest.raises(Conflict, match=r"found only 7 .* lightness of the face"):
        scenario.lineup(suspect := dept.suspect(scenario.id, scenario.culprit))
    near = dept.book(look(4, 2, 4, 3, 2, 2), sex="M", grey=115)
    assert near.id in [member.photo for member in scenario.lineup(suspect).members]


def test_rule_15_a_suspect_is_rated_on_what_is_salient_before_fillers_are_chosen(scenario, alike):
    dept = scenario.dept
    suspect, desk = dept.suspect(scenario.id, sex="M"), dept.browser("investigator")
    with pytest.raises(Conflict, match="has no rating of: hair"):
        scenario.lineup(suspect)
    refused = desk.post(f"/suspects/{suspect}/rate/", {"feature:hair": "2", "feature:nose": "9"})
    assertInHTML('<option value="2" selected>2</option>', refused.content.decode(), count=1)
    desk.post(f"/suspects/{suspect}/rate/", {"feature:hair": "unknown"})
    lineup = scenario.lineup(suspect)
    assert "not matched on hair" in body(desk.get(f"/lineups/{lineup.id}/"))
    suspects.rate_suspect(scenario.act, suspect=suspect, looks={"hair": 3})
    with pytest.raises(Conflict, match="differs from the suspect in hair"):
        dept.present(lineup.id)
    chosen = {each.photo for each in scenario.lineup(suspect).members[1:]}
    assert chosen < {photo.id for photo in (*alike, scenario.culprit, scenario.unlike)}


def test_rule_15_a_filler_recoded_as_different_must_be_swapped(scenario, alike):
    lineup, dept = scenario.lineup(), scenario.dept
    correct_coding(dept.system, coding=alike[1].codings.get().id, values={"hair": 5})
    page = body(dept.browser("investigator").get(f"/lineups/{lineup.id}/"))
    assert "differs from the suspect in hair" in page
    with pytest.raises(Conflict, match="differs from the suspect in hair"):
        dept.present(lineup.id)


def test_rule_15_a_suspect_of_unrecorded_sex_is_not_set_among_men_and_women(scenario):
    with pytest.raises(Conflict, match="sex is not recorded"):
        scenario.lineup(scenario.dept.suspect(scenario.id))


def test_a_catalogue_without_marks_takes_the_defaults_and_otherwise_the_page_says_so(scenario):
    dept = scenario.dept
    page = dept.browser("investigator").get(f"/lineups/{scenario.lineup().id}/")
    assert "marks no feature as salient" in body(page)
    unmarked = [e.model_copy(update={"salient": False}) for e in entries_of(DEFAULT_CATALOGUE)]
    publish_features(dept.system, features=unmarked)
    salient = salient_features(current_catalogue(dept.department.id))
    assert {"skin_tone", "age", "build", "hair_length", "beard"} <= set(salient)
