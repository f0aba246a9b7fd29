"""The investigator's desk, and the rules that staff meet, in pages and API alike."""

from datetime import UTC, datetime, time, timedelta

import pytest

from accounts.models import Access
from ledger.refusals import Conflict, Forbidden, Invalid, NotFound
from mugshots.images import placeholder
from orders.operations.sealing import seal
from retrieval.filters import SearchFilters
from tests.support.addresses import ID, attempt, body, found_nothing, routes
from tests.support.drivers import CONDITIONS, INCIDENT, WitnessDriver, look
from tests.support.scenarios import DESCRIBED, place_of
from tests.support.scripted import evidence_of
from witnesses.events.cases import CaseDetails
from witnesses.models import Override, WitnessSession
from witnesses.operations import (
    adjudications,
    cases,
    credentials,
    drills,
    overrides,
    paper_forms,
    sessions,
    suspects,
)
from witnesses.operations.overrides import NeedsOverride
from witnesses.queries import desk, leads, timeline

NOTED = CONDITIONS.model_dump(mode="json", exclude_none=True)


def test_rule_2_no_witness_is_let_in_and_no_photo_shown_until_the_conditions_are_recorded(scenario):
    dept, api = scenario.dept, scenario.dept.api("investigator")
    viewer = WitnessDriver(
        dept, api.post("/api/v1/sessions/", {"witness": scenario.witness}).data["id"]
    )
    session = f"/api/v1/sessions/{viewer.id}"
    assert "Record the conditions" in api.post(f"{session}/code/").data["detail"]
    assert dept.browser("investigator").post(f"/sessions/{viewer.id}/hand-over/").status_code == 409
    with pytest.raises(Conflict, match="cannot be shown"):
        viewer.view()
    assert api.post(f"{session}/conditions/", NOTED).data["conditions"]["recording"] == "Camera 1"
    assert viewer.view().on_page
    assert api.post(f"{session}/conditions/", NOTED).status_code == 409


def test_rule_2_not_being_blind_or_recorded_needs_a_reason(scenario):
    api, staff = scenario.dept.api("investigator"), scenario.dept.browser("investigator")
    for gap, field in (
        ({"blind": False, "why_not_blind": ""}, "why_not_blind"),
        ({"recording": ""}, "why_no_recording"),
    ):
        refused = api.post(
            "/api/v1/sessions/", {"witness": scenario.witness, "conditions": NOTED | gap}
        )
        assert list(refused.data["fields"]) == [field]
    page = staff.post(f"/witnesses/{scenario.witness}/start/", NOTED | {"recording": ""})
    assert list(page.context["form"].errors) == ["why_no_recording"]
    assert not WitnessSession.objects.filter(kind="viewing")


def test_rule_2_the_time_since_the_incident_is_worked_out_in_the_departments_zone(dept):
    dept.set_policy(time_zone="America/Chicago")
    dept.book(look(1))
    act, witness = (
        dept.act("investigator"),
        dept.add_witness(dept.log_case(occurred_time=time(22))),
    )
    act.at = datetime(2024, 6, 2, 8, 30, tzinfo=UTC)
    session = sessions.start_session(act, witness=witness, conditions=CONDITIONS)
    assert WitnessDriver(dept, session).session.hours_since_incident == 5


def test_rule_4_a_viewing_in_a_case_with_a_suspect_takes_one_override_from_a_supervisor(scenario):
    dept, api = scenario.dept, scenario.dept.api("investigator")
    suspect = dept.suspect(scenario.id, scenario.culprit)
    assert "Make a lineup" in body(
        dept.browser("investigator").get(f"/witnesses/{scenario.witness}/start/")
    )
    start = {"witness": scenario.witness, "conditions": NOTED}
    asked = api.post(
        "/api/v1/overrides/", {"witness": scenario.witness, "kind": "viewing", "reason": "Two men"}
    )
    assert api.post("/api/v1/sessions/", start).data["code"] == "needs_override"
    decide, yes = (
        f"/api/v1/overrides/{asked.data['id']}/decide/",
        {"granted": True, "reason": "Agreed"},
    )
    assert api.post(decide, yes).status_code == 403
    assert "Two men" in body(dept.browser("supervisor").get("/overrides/"))
    supervisor = dept.api("supervisor")
    assert supervisor.post(decide, yes | {"reason": ""}).status_code == 400
    assert [supervisor.post(decide, yes).status_code for _ in range(2)] == [200, 409]
    session = api.post("/api/v1/sessions/", start).data["id"]
    api.post(f"/api/v1/sessions/{session}/abandon/", {"reason": "Ill"})
    with pytest.raises(NeedsOverride):
        scenario.viewing()
    suspects.clear_suspect(scenario.act, suspect=suspect, reason="Alibi")
    assert scenario.viewing().on_page


def test_rule_4_a_suspect_named_during_the_interview_stops_the_photos(scenario):
    viewer = scenario.dept.start_session(scenario.witness)
    scenario.dept.suspect(scenario.id, scenario.culprit)
    with pytest.raises(Conflict, match="tell the officer"):
        viewer.view()
    page = scenario.dept.browser("investigator").get(f"/sessions/{viewer.id}/")
    assert "Request an override" in body(page)
    scenario.dept.override(scenario.witness, "viewing")
    assert viewer.view().on_page


def test_no_one_grants_their_own_override(scenario):
    act = scenario.dept.act("supervisor")
    asked = overrides.request_override(
        act, witness=scenario.witness, kind="repeat", reason="Why not"
    )
    with pytest.raises(Forbidden, match="Another supervisor"):
        overrides.decide_override(act, override=asked, granted=True, reason="Sure")


def test_rule_14_a_second_viewing_repeats_no_one_without_an_override(scenario):
    scenario.dept.set_policy(page_size=3)
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    with pytest.raises(Invalid, match="which of the case's perpetrators"):
        scenario.viewing()

    def seen(perpetrator):
        viewer = scenario.viewing(perpetrator=perpetrator).finish()
        return set(viewer.session.showings.values_list("photo", flat=True))

    first = seen(1)
    assert not first & seen(2)
    scenario.dept.override(scenario.witness, "repeat")
    assert scenario.culprit.id in first & seen(2)


def test_leads_join_witnesses_who_agree_and_keep_perpetrators_apart(scenario):
    other = scenario.described_by("Second", look(5, 5))
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    third = scenario.dept.add_witness(scenario.id)
    for witness, perpetrator in ((scenario.witness, 1), (other, 1), (third, 2)):
        viewer = scenario.viewing(witness, perpetrator=perpetrator)
        viewer.finish(picked=place_of(viewer, scenario.culprit))
    found = scenario.dept.api("investigator").get(f"/api/v1/cases/{scenario.id}/leads/").data
    assert [(lead["perpetrator"], lead["witnesses"]) for lead in found] == [(1, 2), (2, 1)]
    (agreement,) = leads.agreements(scenario.case)
    assert [(c.feature.key, c.answers) for c in agreement.comparisons] == [
        ("brows", [4, 4]),
        ("nose", [4, 5]),
        ("chin", [2, 5]),
    ]
    assert agreement.agreed == 2


@pytest.mark.parametrize("after_photos", [False, True])
def test_rule_16_a_paper_description_is_marked_and_trains_only_if_taken_before_photos(
    scenario, after_photos
):
    dept = scenario.dept
    viewer = dept.start_session(dept.add_witness(scenario.id))
    taken = {
        "text": "Big nose",
        "answers": DESCRIBED,
        "taken_by": "PC Test",
        "after_photos": after_photos,
    }
    with pytest.raises(Invalid, match="between the incident and now"):
        early = datetime(2020, 1, 1, tzinfo=UTC)
        paper_forms.record_paper_description(
            scenario.act, session=viewer.id, taken_at=early, **taken
        )
    address = f"/api/v1/sessions/{viewer.id}/paper/"
    saved = dept.api("investigator").post(address, taken | {"taken_at": f"{INCIDENT}T23:00Z"})
    assert (saved.data["paper"]["taken_by"], saved.data["stage"]) == ("PC Test", "instructions")
    viewer.acknowledge().view(DESCRIBED).finish(picked=place_of(viewer, scenario.culprit))
    assert "Taken on paper" in body(dept.browser("investigator").get(f"/sessions/{viewer.id}/"))

    def known_targets(independent):
        adjudications.adjudicate(
            scenario.act,
            session=viewer.id,
            finding="confirmed",
            basis="DNA",
            independent=independent,
        )
        return len(evidence_of(dept.department).searches.target)

    assert (known_targets(False), known_targets(True)) == (0, 0 if after_photos else 1)
    assert viewer.session.outcome == "picked"


def test_closing_reopening_and_resuming_are_events_and_a_closed_case_takes_no_new_work(scenario):
    dept, case = scenario.dept, f"/api/v1/cases/{scenario.id}"
    api, viewer = dept.api("investigator"), scenario.viewing()
    first_device = viewer.api()
    second_officer = dept.act("investigator", "other")
    credentials.issue_code(second_officer, session=viewer.id)
    assert first_device.get("/api/v1/witness/step/").status_code == 401
    assert viewer.api().get("/api/v1/witness/step/").data["page"] == 1
    assert "still open" in api.post(f"{case}/close/", {"reason": "Done"}).data["detail"]
    viewer.finish()
    assert api.post(f"{case}/close/", {"reason": "Done"}).data["status"] == "closed"
    for work in (scenario.viewing, scenario.lineup, lambda: dept.add_witness(scenario.id)):
        with pytest.raises(Conflict, match="closed"):
            work()
    dept.browser("investigator").post(f"/cases/{scenario.id}/reopen/", {"reason": "New lead"})
    told = " ".join(each.sentence for each in timeline.case_timeline(scenario.act, scenario.case))
    for sentence in ("was resumed", "closed: “Done”", "reopened: “New lead”"):
        assert sentence in told


def test_cases_are_found_by_any_word_and_the_desk_lists_only_what_waits_on_me(scenario):
    dept, other = scenario.dept, scenario.dept.act("investigator", "other")
    dept.log_case(offence="Arson", place="Mill Lane")
    found = [
        [c.offence for c in desk.find_cases(other, text=t)] for t in ("mill ARSON", "wren", "%")
    ]
    assert found == [["Arson"], ["Robbery"], []]
    assert not desk.find_cases(other, officer=other.user)
    scenario.lineup()
    overrides.request_override(scenario.act, witness=scenario.witness, kind="viewing", reason="Why")
    waiting = [
        [task.action for task in desk.waiting_on(act)]
        for act in (scenario.act, other, dept.act("supervisor"))
    ]
    assert waiting == [["Review it"], [], ["Decide"]]


def test_a_restricted_case_exists_only_for_its_officers(scenario):
    dept, secret = scenario.dept, "Xanthippe"
    dept.set_policy(page_size=1)
    witness = scenario.described_by(secret)
    viewing = scenario.viewing(witness).finish(picked=1)
    lineup = scenario.lineup()
    dept.override(witness, "viewing")
    details = CaseDetails(number=secret, offence=secret, occurred_on=INCIDENT)
    with pytest.raises(Invalid, match="must be one of the officers"):
        cases.correct_case(
            scenario.act, case=scenario.id, details=details, officers=[], restricted=True
        )
    cases.correct_case(scenario.act, case=scenario.id, details=details, restricted=True)
    with pytest.raises(Conflict, match="No supervisor can see"):
        overrides.request_override(scenario.act, witness=witness, kind="repeat", reason="Why")

    showing = viewing.session.showings.get().id
    ids = {
        "case": scenario.id,
        "witness": witness,
        "witnesssession": viewing.id,
        "session": viewing.id,
        "showing": showing,
        "lineup": lineup.id,
        "suspect": lineup.suspect_id,
        "override": Override.objects.get().id,
        "perpetrator": lineup.suspect.perpetrator_id,
    }
    stranger, refused = dept.browser("everything"), 0
    lists = ["/admin/autocomplete/?app_label=witnesses&model_name=witness&field_name=case"]
    for route in routes():
        if not ID.search(route):
            lists += [route] * (route not in ("/healthz", "/api/v1/schema/"))
        elif not route.startswith(("/witness/", "/api/v1/witness/")) and not route.endswith(
            "/delete/"
        ):
            kind = route.split("/<")[0].rpartition("/")[2]
            if id := ids.get(kind) or ids.get(kind[:-1]) or ids.get(kind[:-2]):
                address = ID.sub(str(showing), ID.sub(str(id), route, count=1))
                for method in ("get", "post"):
                    response = attempt(stranger, method, address)
                    assert found_nothing(response) or response.status_code in (403, 405), address
                refused += 1
    assert refused > 60
    for address in lists:
        assert secret not in body(attempt(stranger, "get", address)), address
    with pytest.raises(NotFound):
        cases.add_witness(dept.act("everything"), case=scenario.id, details=None)
    assert secret in body(dept.browser("investigator").get(lists[0]))


def test_rule_18_a_person_sealed_during_a_viewing_becomes_a_nameless_placeholder(scenario):
    dept, viewer = scenario.dept, scenario.viewing()
    place, device = place_of(viewer, scenario.culprit), viewer.browser()
    other = scenario.viewing(dept.add_witness(scenario.id))
    other.finish(picked=place_of(other, scenario.culprit))
    seal(dept.system, subject=scenario.culprit.booking_id, reference="S-7")
    pick = {"number": 1, "verdict": "picked", "picked": place}
    assert "no longer available" in body(device.post(f"/witness/{viewer.id}/page/", pick))
    staff, showing = dept.browser("supervisor"), other.session.showings.get(verdict="picked")
    for address in (
        f"/cases/{scenario.id}/",
        f"/sessions/{other.id}/",
        f"/api/v1/sessions/{other.id}/",
    ):
        page = body(staff.get(address))
        assert "Sealed under order S-7" in page
        assert not [each for each in ("Culprit", str(showing.offender)) if each in page]
    assert staff.get(f"/showings/{showing.id}/image/").content == placeholder()
    assert staff.get(f"/showings/{showing.id}/why/").status_code == 404


def test_rule_22_searching_reading_and_exporting_are_logged_with_who_and_for_which_case(scenario):
    dept, person = scenario.dept, scenario.culprit.booking.offender_id
    dept.set_policy(page_size=2)
    viewer = scenario.viewing()
    viewer.finish(picked=place_of(viewer, scenario.culprit))
    staff, showing = dept.browser("investigator"), viewer.session.showings.get(verdict="picked")
    record = f"/people/{person}/?case={scenario.id}"
    assert record in body(staff.get(f"/cases/{scenario.id}/"))
    staff.get(record)
    staff.get(f"/api/v1/sessions/{viewer.id}/why/{showing.id}/")
    scenario.lineup()
    scenario.pack()
    log = Access.objects.filter(case=scenario.id, user=scenario.act.user).order_by("position")
    assert [(each.what, each.subject) for each in log] == [
        ("searched", None),
        ("opened", None),
        ("read", person),
        ("read", person),
        ("searched", None),
        ("exported", None),
    ]


def test_a_viewing_is_by_filters_only_if_the_officer_chooses_and_keeps_the_same_rules(dept):
    def booked(days, **facts):
        return dept.book(booked_on=INCIDENT - timedelta(days), **facts)

    dept.set_policy(page_size=1)
    old, new = booked(900, sex="M"), booked(10)
    booked(2000, offender=new.booking.offender_id), booked(1, sex="F"), booked(2, age=16)
    viewer = dept.start_session(by_filters=True)
    sessions.set_filters(
        dept.act("investigator"), session=viewer.id, filters=SearchFilters(sex="M")
    )
    assert (viewer.begin().step.question, viewer.step.enough) == (None, True)
    viewer.api().post("/api/v1/witness/viewing/")
    session = viewer.answer().answer().finish().session
    assert [s.photo for s in session.showings.order_by("position")] == [new.id, old.id]
    assert not session.trains

    ranked = dept.start_session().view().session
    assert (ranked.by_filters, ranked.search.result.coverage.remaining) == (False, 3)


def test_a_drill_can_leave_its_target_out_and_is_never_a_case_or_a_lead(dept):
    target, _ = dept.book(look(5, 5)), dept.book(look(1, 1))
    act = dept.act("investigator")
    viewer = WitnessDriver(dept, drills.start_drill(act, photo=target.id, target_absent=True))
    earlier = viewer.act
    earlier.at -= timedelta(seconds=11)
    drills.show_target(earlier)
    assert target.id not in [showing.photo for showing in viewer.view(look(5, 5)).on_page]
    assert "not among the photos" in body(
        viewer.browser().get(f"/witness/{viewer.finish(picked=1).id}/")
    )
    assert "False alarm" in body(dept.browser("investigator").get("/drills/"))
    assert not (leads.leads_of(viewer.session) or desk.find_cases(act))
    assert len(evidence_of(dept.department).searches.target) == 1


def test_a_paper_description_dated_in_year_one_is_refused_in_any_zone(viewer):
    viewer.dept.set_policy(time_zone="America/Chicago")
    taken = {"text": "Tall", "taken_by": "PC Test", "after_photos": False}
    refused = viewer.dept.api("investigator").post(
        f"/api/v1/sessions/{viewer.id}/paper/", taken | {"taken_at": "0001-01-01T00:00Z"}
    )
    assert list(refused.data["fields"]) == ["taken_at"]
