"""Rule 15 on what the witness did not describe. Here the salient feature is hair."""

import pytest
from pytest_django.asserts import assertInHTML

from ledger.refusals import Conflict
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.operations.catalogue import entries_of, publish_features
from mugshots.operations.codings import correct_coding
from mugshots.queries import current_catalogue
from tests.support.addresses import body
from tests.support.station import look
from tests.witnesses.inquiry import text_of
from witnesses.models import Lineup, Override
from witnesses.operations import lineups, suspects
from witnesses.operations.overrides import NeedsOverride, decide_override
from witnesses.queries.appearance import salient_features


def mark_salient(station, key):
    entry = current_catalogue(station.department.id).entries[key]
    publish_features(station.system, features=[entry.model_copy(update={"salient": True})])


@pytest.fixture
def alike(inquiry):
    """With the one in the inquiry's own gallery, five whose hair is near the culprit's."""
    mark_salient(inquiry.station, "hair")
    more = [inquiry.station.book(look(5, 1, 5, hair, 1, 1), sex="M") for hair in (2, 3, 4, 4)]
    return [inquiry.fitting[-1], *more]


def test_rule_15_no_filler_differs_from_the_suspect_in_a_salient_feature(inquiry, alike):
    inquiry.station.book(look(4, 2, 4, None, 2, 2), sex="M")
    lineup = inquiry.lineup()
    assert {each.photo for each in lineup.members[1:]} == {photo.id for photo in alike}
    assert lineups.alternatives(inquiry.act, lineup=lineup.id) == []
    inquiry.station.present(lineup.id).acknowledge().answer().finish()
    assert "Fillers matched on Recorded sex, Hair" in text_of(inquiry.pack().report)


def test_rule_15_too_few_who_match_is_a_refusal_that_names_the_feature(inquiry):
    mark_salient(inquiry.station, "hair")
    with pytest.raises(Conflict, match=r"found only 1 who .* lack a coding of: hair\."):
        inquiry.lineup()
    assert not Lineup.objects.exists()


def test_rule_15_the_nearest_stand_in_only_under_an_override_and_the_pack_says_so(inquiry):
    station, desk = inquiry.station, inquiry.station.browser("investigator")
    mark_salient(station, "hair")
    suspect = station.suspect(inquiry.id, inquiry.culprit)
    request = {"allow": f"unlike:{suspect}", "reason": "A small gallery"}
    desk.post(f"/witnesses/{inquiry.witness}/override/", request)
    with pytest.raises(NeedsOverride):
        inquiry.lineup(suspect)
    asked = Override.objects.get().id
    decide_override(station.act("supervisor"), override=asked, granted=True, reason="Agreed")
    lineup = inquiry.lineup(suspect)
    assert lineup.members[1].photo == inquiry.fitting[-1].id
    assert body(desk.get(f"/lineups/{lineup.id}/")).count("differs from the suspect in hair") == 4
    sitting = station.present(lineup.id).acknowledge().answer().finish()
    assert Override.objects.get().session_id == sitting.id
    assert "Some fillers differ in Hair" in text_of(inquiry.pack().report)


def test_rule_15_a_face_that_is_far_darker_in_its_photo_is_no_filler_whatever_its_coding(inquiry):
    station = inquiry.station
    station.set_policy(lineup_fillers=8)
    station.book(look(4, 2, 4, 3, 2, 2), sex="M", grey=85)
    with pytest.raises(Conflict, match=r"found only 7 .* lightness of the face"):
        inquiry.lineup(suspect := station.suspect(inquiry.id, inquiry.culprit))
    near = station.book(look(4, 2, 4, 3, 2, 2), sex="M", grey=115)
    assert near.id in [member.photo for member in inquiry.lineup(suspect).members]


def test_rule_15_a_suspect_is_rated_on_what_is_salient_before_fillers_are_chosen(inquiry, alike):
    station = inquiry.station
    suspect, desk = station.suspect(inquiry.id, sex="M"), station.browser("investigator")
    with pytest.raises(Conflict, match="has no rating of: hair"):
        inquiry.lineup(suspect)
    refused = desk.post(f"/suspects/{suspect}/rate/", {"feature:hair": "2", "feature:nose": "9"})
    assertInHTML('<option value="2" selected>2</option>', refused.content.decode(), count=1)
    desk.post(f"/suspects/{suspect}/rate/", {"feature:hair": "unknown"})
    lineup = inquiry.lineup(suspect)
    assert "not matched on hair" in body(desk.get(f"/lineups/{lineup.id}/"))
    suspects.rate_suspect(inquiry.act, suspect=suspect, looks={"hair": 3})
    with pytest.raises(Conflict, match="differs from the suspect in hair"):
        station.present(lineup.id)
    chosen = {each.photo for each in inquiry.lineup(suspect).members[1:]}
    assert chosen < {photo.id for photo in (*alike, inquiry.culprit, inquiry.unlike)}


def test_rule_15_a_filler_recoded_as_different_must_be_swapped(inquiry, alike):
    lineup, station = inquiry.lineup(), inquiry.station
    correct_coding(station.system, coding=alike[1].codings.get().id, values={"hair": 5})
    page = body(station.browser("investigator").get(f"/lineups/{lineup.id}/"))
    assert "differs from the suspect in hair" in page
    with pytest.raises(Conflict, match="differs from the suspect in hair"):
        station.present(lineup.id)


def test_rule_15_a_suspect_of_unrecorded_sex_is_not_set_among_men_and_women(inquiry):
    with pytest.raises(Conflict, match="sex is not recorded"):
        inquiry.lineup(inquiry.station.suspect(inquiry.id))


def test_a_catalogue_without_marks_takes_the_defaults_and_otherwise_the_page_says_so(inquiry):
    station = inquiry.station
    page = station.browser("investigator").get(f"/lineups/{inquiry.lineup().id}/")
    assert "marks no feature as salient" in body(page)
    unmarked = [e.model_copy(update={"salient": False}) for e in entries_of(DEFAULT_CATALOGUE)]
    publish_features(station.system, features=unmarked)
    salient = salient_features(current_catalogue(station.department.id))
    assert {"skin_tone", "age", "build", "hair_length", "beard"} <= set(salient)
