"""Building a lineup with whatever is new in it, and changing it, by page and by API."""

import re
from urllib.parse import urlencode

import pytest

from accounts.models import Access
from ledger.refusals import Conflict, Invalid, Stale
from mugshots.events.photos import Framing
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver, look
from tests.support.scenarios import place_of
from witnesses.events.cases import CaseDetails
from witnesses.models import Case, Lineup, Suspect, Witness
from witnesses.operations import cases, lineup_changes, lineups, overrides
from witnesses.operations.overrides import NeedsOverride

GROUNDS = {"grounds": "Prints on the till", "independent": "on"}
WORDS = {"text": "He had a <b>large</b> nose.", "after_photos": "no"}
NEW = {"number": "N-1", "offence": "Theft", "occurred_on": "2024-05-01", "name": "Nia New"}
EVERYTHING = NEW | {"language": "en"} | WORDS | GROUNDS


def new(**choices):
    return f"/lineups/new/?{urlencode(choices)}"


def photos(lineup):
    return [member.photo for member in Lineup.objects.get(id=lineup.id).members]


def counts():
    return [model.objects.count() for model in (Case, Witness, Suspect, Lineup)]


@pytest.fixture
def desk(scenario):
    return scenario.dept.browser("investigator")


@pytest.fixture
def person(scenario):
    return scenario.culprit.booking.offender_id


def test_a_case_witness_words_and_suspect_are_made_in_place_once_however_often_sent(desk, person):
    address, form = new(person=person, case="new"), EVERYTHING | {"request_key": "k"}
    assert "<img" not in body(desk.get(address)).partition("<main")[2]
    first, again = desk.post(address, form), desk.post(address, form)
    lineup = Lineup.objects.get()
    assert first.url == again.url == lineup.get_absolute_url()
    assert (lineup.case.number, lineup.witness.name) == ("N-1", "Nia New")
    assert lineup.grounds == lineup.suspect.grounds == "Prints on the till"
    described = lineup.witness.sessions.get()
    assert (described.position < lineup.position, lineup.description) == (True, {})
    page = body(desk.get(first.url))
    assert "He had a &lt;b&gt;large&lt;/b&gt; nose." in page
    assert "Ready to present" in page
    other_tab = body(desk.post(address, form | {"request_key": "other"}))
    assert "already a case with this number" in other_tab
    assert "Prints on the till" in other_tab
    assert counts() == [2, 2, 1, 1]


def test_a_refused_lineup_leaves_no_record_behind_and_keeps_what_was_typed(desk, person):
    for slip, said in (
        ({"independent": ""}, "independent of any pick"),
        ({"taken_at": "2020-01-01T10:00"}, "between the incident and now"),
        ({"text": " "}, "This field is required"),
    ):
        page = body(desk.post(new(person=person), EVERYTHING | slip))
        assert (said in page, "Nia New" in page, counts()) == (True, True, [1, 1, 0, 0])


def test_what_is_on_record_is_not_asked_again_and_a_second_tab_doubles_nothing(
    scenario, desk, person
):
    suspect = scenario.dept.suspect(scenario.id, scenario.culprit)
    for start in ({"person": person}, {"case": scenario.id}, {"witness": scenario.witness}):
        page = body(desk.get(new(**start)))
        assert re.findall(r'<textarea name="(\w+)"[^>]*>\s*(\w*)', page) == [
            ("grounds", "Fingerprints")
        ]
    assert desk.post(new(person=person), GROUNDS).status_code == 302
    assert "already waiting for" in body(desk.post(new(suspect=suspect), GROUNDS))
    twin = EVERYTHING | {"name": "wren testwitness"}
    assert "witness of this name" in body(desk.post(new(suspect=suspect, witness="new"), twin))
    assert counts() == [1, 1, 1, 1]


def test_of_two_witnesses_or_perpetrators_neither_is_assumed(scenario, desk, person):
    scenario.described_by("Second Witness")
    assert "Suggest fillers" not in body(desk.get(new(person=person, case=scenario.id)))
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    chosen = {"person": person, "case": scenario.id, "witness": scenario.witness}
    assert "Suggest fillers" not in body(desk.get(new(**chosen)))
    assert desk.post(new(**chosen, perpetrator=2), GROUNDS | WORDS).status_code == 302
    lineup = Lineup.objects.get()
    assert (lineup.suspect.perpetrator.number, lineup.description) == (2, {})


def test_from_a_case_the_suspect_is_found_by_a_logged_search(scenario, desk, person):
    assert f'name="person" value="{person}"' in body(desk.get(new(case=scenario.id, q="Culprit")))
    assert Access.objects.filter(what="searched", case=scenario.id).exists()


def test_the_builder_reaches_no_restricted_case_sealed_person_or_other_department(
    scenario, desk, person
):
    details = CaseDetails(number="R-1", offence="Secret", occurred_on="2024-01-01")
    hidden = cases.log_case(scenario.dept.act("supervisor"), details=details, restricted=True)
    assert "Secret" not in body(desk.get(new(person=person, number="R-1")))
    stranger = DepartmentDriver().book()
    seal(scenario.dept.system, subject=scenario.unlike.booking.offender_id, reference="S-1")
    for choices in (
        {"person": person, "case": hidden},
        {"person": stranger.booking.offender_id},
        {"person": scenario.unlike.booking.offender_id},
    ):
        assert desk.get(new(**choices)).status_code == 404
    assert desk.get(new(person="x")).status_code == 400
    lineup = scenario.lineup()
    for photo in (stranger, scenario.unlike):
        with pytest.raises(Conflict, match="cannot be a filler"):
            lineup_changes.swap_filler(scenario.act, lineup=lineup.id, number=1, photo=photo.id)
        with pytest.raises(Invalid, match="not a photo of the suspect"):
            lineup_changes.choose_suspect_photo(scenario.act, lineup=lineup.id, photo=photo.id)


def test_the_api_builds_from_a_person_and_words_and_makes_every_change(scenario, person):
    api, second = scenario.dept.api("investigator"), scenario.dept.book(offender=person)
    request = {
        "offender": person,
        "new_case": {"number": "N-1", "offence": "Theft", "occurred_on": "2024-05-01"},
        "new_witness": {"name": "Nia New"},
        "words": {"text": "A large nose.", "after_photos": False},
        "grounds": "Prints",
        "independent": True,
    }
    built = api.post("/api/v1/lineups/", request).data
    own = f"/api/v1/lineups/{built['id']}/"
    review = api.get(f"{own}review/").json()
    assert (review["words"], review["obstacles"]) == ("A large nose.", [])
    offered = {each["photo"] for each in api.get(f"{own}portraits/").json()}
    assert offered == {str(scenario.culprit.id), str(second.id)}
    chosen = api.post(f"{own}choose/", {"photo": second.id, "framing": {"zoom": 1.1}}).json()
    assert (chosen["members"][0]["photo"], chosen["framing"]["zoom"]) == (str(second.id), 1.1)
    before, cover = api.get(f"{own}members/3/").content, {"left": 0, "top": 0, "right": 0.2}
    assert api.post(f"{own}change/", {"covers": [cover]}).status_code == 400
    changed = api.post(f"{own}change/", {"covers": [cover | {"bottom": 0.2}]}).json()
    assert (changed["grey"], len(changed["covers"])) == (False, 1)
    assert api.get(f"{own}members/3/").content != before
    assert api.post(f"{own}change/", {"grey": True, "expected_version": 1}).status_code == 409


def test_candidates_take_the_people_searchs_filters_and_each_states_its_true_effect(scenario, desk):
    wanted = scenario.dept.book(look(3, 2, 4, 5, 5, 5), sex="M", surname="Zabrowski", hair="RED")
    lineup, api = scenario.lineup(), scenario.dept.api("investigator")
    own = f"/api/v1/lineups/{lineup.id}/"
    if wanted.id in photos(lineup):
        lineup_changes.swap_filler(
            scenario.act, lineup=lineup.id, number=photos(lineup).index(wanted.id)
        )
    (found,) = api.get(f"{own}alternatives/?q=Zabrowski").json()
    assert found["photo"] == str(wanted.id)
    assert str(wanted.id) in body(desk.get(f"/lineups/{lineup.id}/?hair=RED"))
    assert str(wanted.id) not in body(desk.get(f"/lineups/{lineup.id}/?hair=BLK"))
    before = api.get(own).data["fairness"]["effective_size"]
    after = api.post(f"{own}swap/", {"number": 2, "photo": wanted.id}).data["fairness"]
    assert after["effective_size"] - before == pytest.approx(found["effects"][1], abs=0.02)


def test_a_swap_sent_twice_is_made_once_and_one_from_a_stale_tab_is_refused(scenario):
    lineup, act = scenario.lineup(), scenario.act
    first, second = (
        each.shown.photo for each in lineup_changes.alternatives(act, lineup=lineup.id)[:2]
    )
    swap = {"lineup": lineup.id, "number": 1, "expected_version": 1}
    for _ in range(2):
        lineup_changes.swap_filler(act, photo=first, **swap)
    with pytest.raises(Stale):
        lineup_changes.swap_filler(act, photo=second, **swap)
    assert (photos(lineup)[1], act.version_of(lineup.id)) == (first, 2)


@pytest.fixture
def repeated(scenario):
    """A lineup whose suspect the witness has been shown."""
    scenario.dept.set_policy(page_size=1)
    viewer = scenario.viewing()
    seen = next(p for p in (scenario.culprit, *scenario.fitting) if p.id == viewer.on_page[0].photo)
    viewer.finish()
    return scenario.lineup(scenario.dept.suspect(scenario.id, seen))


def test_a_supervisor_decides_with_the_six_photos_and_the_witnesss_words(scenario, desk, repeated):
    address, ask = repeated.get_absolute_url(), {"change": "ask", "reason": "Only <this> witness"}
    assert "already been shown the suspect" in body(desk.get(address))
    assert [desk.post(address, ask).status_code for _ in range(2)] == [302, 302]
    override, supervisor = repeated.overrides.get(), scenario.dept.browser("supervisor")
    page = body(supervisor.get(f"/overrides/{override.id}/"))
    assert re.findall(rf"{address}members/(\d)/", page) == list("012345")
    assert ("Tall, with a long nose." in page, "Only &lt;this&gt;" in page) == (True, True)
    supervisor.post(f"/overrides/{override.id}/", {"granted": "yes", "reason": "Agreed"})
    assert "Ready to present" in body(desk.get(address))
    assert scenario.dept.present(repeated.id).session.overrides.get() == override


def test_no_later_change_rides_on_an_override(scenario, repeated):
    for change, arguments in (
        (lineup_changes.swap_filler, {"number": 1}),
        (lineup_changes.change_photos, {"grey": True}),
        (lineup_changes.choose_suspect_photo, {"framing": Framing(zoom=1.05)}),
    ):
        scenario.dept.override(scenario.witness, "repeat", suspect=repeated.suspect_id)
        change(scenario.act, lineup=repeated.id, **arguments)
        with pytest.raises(NeedsOverride):
            scenario.dept.present(repeated.id)
    assert [each.decision for each in repeated.overrides.all()] == ["lapsed"] * 3


def test_an_override_is_for_one_lineup_as_the_supervisor_saw_it(scenario, repeated):
    dept, ask = scenario.dept, {"witness": scenario.witness, "kind": "repeat", "reason": "Needed"}
    asked = overrides.request_override(scenario.act, lineup=repeated.id, **ask)
    lineup_changes.swap_filler(scenario.act, lineup=repeated.id, number=1)
    with pytest.raises(Conflict, match="has lapsed"):
        overrides.decide_override(dept.act("supervisor"), override=asked, granted=True, reason="Ok")
    dept.override(scenario.witness, "repeat", lineup=repeated.id)
    with pytest.raises(NeedsOverride):
        dept.present(scenario.lineup(repeated.suspect_id).id)
    with pytest.raises(Conflict, match="Build the lineup first"):
        overrides.request_override(scenario.act, suspect=dept.suspect(scenario.id), **ask)


def test_rule_15_each_witness_of_one_lineup_finds_the_suspect_in_another_place(scenario, desk):
    lineup, places = scenario.lineup(), []
    lineup_changes.change_photos(scenario.act, lineup=lineup.id, grey=True)
    shown = set()
    for name in ("Second", "Third", "Fourth"):
        viewer = scenario.dept.present(lineup.id).acknowledge()
        places.append(place_of(viewer, scenario.culprit))
        shown.add(frozenset(showing.sha256 for showing in viewer.on_page))
        # A filler who was picked is no lead, and stays in the lineup.
        viewer.finish(picked=places[-1] % 6 + 1)
        form = {"name": name, "language": "en"} | WORDS
        made = desk.post(new(like=lineup.id, witness="new"), form)
        lineup = Lineup.objects.get(witness__name=name)
        assert (made.url, lineup.grounds) == (lineup.get_absolute_url(), "Fingerprints")
    assert (len(set(places)), len(shown)) == (3, 1)


def test_rules_13_to_15_hold_afresh_for_the_second_witness(scenario):
    dept, act, other = scenario.dept, scenario.act, scenario.described_by("Second Witness")
    scenario.viewing(other).finish()
    lineup = scenario.lineup()
    with pytest.raises(Conflict, match="Take a description first"):
        lineups.build_lineup(act, witness=dept.add_witness(scenario.id, "Third"), like=lineup.id)
    with pytest.raises(Invalid, match="another case"):
        lineups.build_lineup(act, witness=dept.add_witness(), like=lineup.id)
    with pytest.raises(Conflict, match=r"known to the witness.*already been shown the suspect"):
        dept.present(lineups.build_lineup(act, witness=other, like=lineup.id))
