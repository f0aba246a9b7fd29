"""The investigator's desk, and the rules that staff meet, in pages and API alike."""

from datetime import UTC, datetime, time, timedelta

import pytest

from accounts.models import Access
from ledger.refusals import Conflict, Forbidden, Invalid, NotFound
from mugshots.images import placeholder
from orders.operations.sealing import seal
from retrieval.filters import SearchFilters
from tests.support.addresses import ID, attempt, body, found_nothing, routes
from tests.support.scripted import evidence_of
from tests.support.station import CONDITIONS, INCIDENT, Sitting, look
from tests.witnesses.inquiry import DESCRIBED, place_of
from witnesses.events.cases import CaseDetails
from witnesses.models import Override, WitnessSession
from witnesses.operations import (
    adjudications,
    cases,
    credentials,
    drills,
    overrides,
    paper_descriptions,
    sessions,
    suspects,
)
from witnesses.operations.overrides import NeedsOverride
from witnesses.queries import desk, leads

NOTED = CONDITIONS.model_dump(mode="json", exclude_none=True)


def test_rule_2_no_witness_is_let_in_and_no_photo_shown_until_the_conditions_are_recorded(inquiry):
    station, api = inquiry.station, inquiry.station.api("investigator")
    sitting = Sitting(
        station, api.post("/api/v1/sessions/", {"witness": inquiry.witness}).data["id"]
    )
    session = f"/api/v1/sessions/{sitting.id}"
    assert "Record the conditions" in api.post(f"{session}/code/").data["detail"]
    assert (
        station.browser("investigator").post(f"/sessions/{sitting.id}/hand-over/").status_code
        == 409
    )
    with pytest.raises(Conflict, match="cannot be shown"):
        sitting.view()
    assert api.post(f"{session}/conditions/", NOTED).data["conditions"]["recording"] == "Camera 1"
    assert sitting.view().on_page
    assert api.post(f"{session}/conditions/", NOTED).status_code == 409


def test_rule_2_not_being_blind_or_recorded_needs_a_reason(inquiry):
    api, staff = inquiry.station.api("investigator"), inquiry.station.browser("investigator")
    for gap, field in (
        ({"blind": False}, "why_not_blind"),
        ({"recording": ""}, "why_no_recording"),
    ):
        refused = api.post(
            "/api/v1/sessions/", {"witness": inquiry.witness, "conditions": NOTED | gap}
        )
        assert list(refused.data["fields"]) == [field]
    page = staff.post(f"/witnesses/{inquiry.witness}/start/", NOTED | {"blind": "no"})
    assert list(page.context["form"].errors) == ["why_not_blind"]
    assert not WitnessSession.objects.filter(kind="viewing")


def test_rule_2_the_time_since_the_incident_is_worked_out_in_the_departments_zone(station):
    station.set_policy(time_zone="America/Chicago")
    station.book(look(1))
    act, witness = (
        station.act("investigator"),
        station.add_witness(station.log_case(occurred_time=time(22))),
    )
    act.at = datetime(2024, 6, 2, 8, 30, tzinfo=UTC)
    session = sessions.start_session(act, witness=witness, conditions=CONDITIONS)
    assert Sitting(station, session).session.hours_since_incident == 5


def test_rule_4_a_viewing_in_a_case_with_a_suspect_takes_one_override_from_a_supervisor(inquiry):
    station, api = inquiry.station, inquiry.station.api("investigator")
    suspect = station.suspect(inquiry.id, inquiry.culprit)
    assert "Build a lineup" in body(
        station.browser("investigator").get(f"/witnesses/{inquiry.witness}/start/")
    )
    start = {"witness": inquiry.witness, "conditions": NOTED}
    asked = api.post(
        "/api/v1/overrides/", {"witness": inquiry.witness, "kind": "viewing", "reason": "Two men"}
    )
    assert api.post("/api/v1/sessions/", start).data["code"] == "needs_override"
    decide, yes = (
        f"/api/v1/overrides/{asked.data['id']}/decide/",
        {"granted": True, "reason": "Agreed"},
    )
    assert api.post(decide, yes).status_code == 403
    assert "Two men" in body(station.browser("supervisor").get("/overrides/"))
    supervisor = station.api("supervisor")
    assert supervisor.post(decide, yes | {"reason": ""}).status_code == 400
    assert [supervisor.post(decide, yes).status_code for _ in range(2)] == [200, 409]
    session = api.post("/api/v1/sessions/", start).data["id"]
    api.post(f"/api/v1/sessions/{session}/abandon/", {"reason": "Ill"})
    with pytest.raises(NeedsOverride):
        inquiry.viewing()
    suspects.clear_suspect(inquiry.act, suspect=suspect, reason="Alibi")
    assert inquiry.viewing().on_page


def test_rule_4_a_suspect_named_during_the_interview_stops_the_photos(inquiry):
    sitting = inquiry.station.sitting(inquiry.witness)
    inquiry.station.suspect(inquiry.id, inquiry.culprit)
    with pytest.raises(Conflict, match="tell the officer"):
        sitting.view()
    page = inquiry.station.browser("investigator").get(f"/sessions/{sitting.id}/")
    assert "Request an override" in body(page)
    inquiry.station.override(inquiry.witness, "viewing")
    assert sitting.view().on_page


def test_no_one_grants_their_own_override(inquiry):
    act = inquiry.station.act("supervisor")
    asked = overrides.request_override(
        act, witness=inquiry.witness, kind="repeat", reason="Why not"
    )
    with pytest.raises(Forbidden, match="Another supervisor"):
        overrides.decide_override(act, override=asked, granted=True, reason="Sure")


def test_rule_14_a_second_viewing_repeats_no_one_without_an_override(inquiry):
    inquiry.station.set_policy(page_size=3)
    cases.label_perpetrator(inquiry.act, case=inquiry.id, label="the driver")
    with pytest.raises(Invalid, match="which of the case's perpetrators"):
        inquiry.viewing()

    def seen(perpetrator):
        sitting = inquiry.viewing(perpetrator=perpetrator).finish()
        return set(sitting.session.showings.values_list("photo", flat=True))

    first = seen(1)
    assert not first & seen(2)
    inquiry.station.override(inquiry.witness, "repeat")
    assert inquiry.culprit.id in first & seen(2)


def test_leads_join_witnesses_who_agree_and_keep_perpetrators_apart(inquiry):
    other = inquiry.described_by("Second", look(5, 5))
    cases.label_perpetrator(inquiry.act, case=inquiry.id, label="the driver")
    third = inquiry.station.add_witness(inquiry.id)
    for witness, perpetrator in ((inquiry.witness, 1), (other, 1), (third, 2)):
        sitting = inquiry.viewing(witness, perpetrator=perpetrator)
        sitting.finish(picked=place_of(sitting, inquiry.culprit))
    found = inquiry.station.api("investigator").get(f"/api/v1/cases/{inquiry.id}/leads/").data
    assert [(lead["perpetrator"], lead["witnesses"]) for lead in found] == [(1, 2), (2, 1)]
    (agreement,) = leads.agreements(inquiry.case)
    assert [(c.feature.key, c.answers) for c in agreement.comparisons] == [
        ("brows", [4, 4]),
        ("nose", [4, 5]),
        ("chin", [2, 5]),
    ]
    assert agreement.agreed == 2


@pytest.mark.parametrize("after_photos", [False, True])
def test_rule_16_a_paper_description_is_marked_and_trains_only_if_taken_before_photos(
    inquiry, after_photos
):
    station = inquiry.station
    sitting = station.sitting(station.add_witness(inquiry.id))
    taken = {
        "text": "Big nose",
        "answers": DESCRIBED,
        "taken_by": "PC Test",
        "after_photos": after_photos,
    }
    with pytest.raises(Invalid, match="between the incident and now"):
        early = datetime(2020, 1, 1, tzinfo=UTC)
        paper_descriptions.record_paper_description(
            inquiry.act, session=sitting.id, taken_at=early, **taken
        )
    address = f"/api/v1/sessions/{sitting.id}/paper/"
    saved = station.api("investigator").post(address, taken | {"taken_at": f"{INCIDENT}T23:00Z"})
    assert (saved.data["paper"]["taken_by"], saved.data["stage"]) == ("PC Test", "instructions")
    sitting.acknowledge().view(DESCRIBED).finish(picked=place_of(sitting, inquiry.culprit))
    assert "Taken on paper" in body(station.browser("investigator").get(f"/sessions/{sitting.id}/"))

    def known_targets(independent):
        adjudications.adjudicate(
            inquiry.act,
            session=sitting.id,
            finding="confirmed",
            basis="DNA",
            independent=independent,
        )
        return len(evidence_of(station.department).searches.target)

    assert (known_targets(False), known_targets(True)) == (0, 0 if after_photos else 1)
    assert sitting.session.outcome == "picked"


def test_closing_reopening_and_resuming_are_events_and_a_closed_case_takes_no_new_work(inquiry):
    station, case = inquiry.station, f"/api/v1/cases/{inquiry.id}"
    api, sitting = station.api("investigator"), inquiry.viewing()
    first_device = sitting.api()
    second_officer = station.act("investigator", "other")
    credentials.issue_code(second_officer, session=sitting.id)
    assert first_device.get("/api/v1/witness/step/").status_code == 401
    assert sitting.api().get("/api/v1/witness/step/").data["page"] == 1
    assert "still open" in api.post(f"{case}/close/", {"reason": "Done"}).data["detail"]
    sitting.finish()
    assert api.post(f"{case}/close/", {"reason": "Done"}).data["status"] == "closed"
    for work in (inquiry.viewing, inquiry.lineup, lambda: station.add_witness(inquiry.id)):
        with pytest.raises(Conflict, match="closed"):
            work()
    station.browser("investigator").post(f"/cases/{inquiry.id}/reopen/", {"reason": "New lead"})
    told = " ".join(each.sentence for each in desk.case_timeline(inquiry.act, inquiry.case))
    for sentence in ("was resumed", "closed: “Done”", "reopened: “New lead”"):
        assert sentence in told


def test_cases_are_found_by_any_word_and_the_desk_lists_only_what_waits_on_me(inquiry):
    station, other = inquiry.station, inquiry.station.act("investigator", "other")
    station.log_case(offence="Arson", place="Mill Lane")
    found = [
        [c.offence for c in desk.find_cases(other, text=t)] for t in ("mill ARSON", "wren", "%")
    ]
    assert found == [["Arson"], ["Robbery"], []]
    assert not desk.find_cases(other, mine=True)
    inquiry.lineup()
    overrides.request_override(inquiry.act, witness=inquiry.witness, kind="viewing", reason="Why")
    waiting = [
        [task.action for task in desk.waiting_on(act)]
        for act in (inquiry.act, other, station.act("supervisor"))
    ]
    assert waiting == [["Review it"], [], ["Decide"]]


def test_a_restricted_case_exists_only_for_its_officers(inquiry):
    station, secret = inquiry.station, "Xanthippe"
    station.set_policy(page_size=1)
    witness = inquiry.described_by(secret)
    viewing = inquiry.viewing(witness).finish(picked=1)
    lineup = inquiry.lineup()
    station.override(witness, "viewing")
    details = CaseDetails(number=secret, offence=secret, occurred_on=INCIDENT)
    with pytest.raises(Invalid, match="must be one of the officers"):
        cases.correct_case(
            inquiry.act, case=inquiry.id, details=details, officers=[], restricted=True
        )
    cases.correct_case(inquiry.act, case=inquiry.id, details=details, restricted=True)
    with pytest.raises(Conflict, match="No supervisor can see"):
        overrides.request_override(inquiry.act, witness=witness, kind="repeat", reason="Why")

    showing = viewing.session.showings.get().id
    ids = {
        "case": inquiry.id,
        "witness": witness,
        "witnesssession": viewing.id,
        "session": viewing.id,
        "showing": showing,
        "lineup": lineup.id,
        "suspect": lineup.suspect_id,
        "override": Override.objects.get().id,
        "perpetrator": lineup.suspect.perpetrator_id,
    }
    stranger, refused = station.browser("everything"), 0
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
        cases.add_witness(station.act("everything"), case=inquiry.id, details=None)
    assert secret in body(station.browser("investigator").get(lists[0]))


def test_rule_18_a_person_sealed_during_a_viewing_becomes_a_nameless_placeholder(inquiry):
    station, sitting = inquiry.station, inquiry.viewing()
    place, device = place_of(sitting, inquiry.culprit), sitting.browser()
    other = inquiry.viewing(station.add_witness(inquiry.id))
    other.finish(picked=place_of(other, inquiry.culprit))
    seal(station.system, subject=inquiry.culprit.booking_id, reference="S-7")
    pick = {"number": 1, "verdict": "picked", "picked": place}
    assert "no longer available" in body(device.post(f"/witness/{sitting.id}/page/", pick))
    staff, showing = station.browser("supervisor"), other.session.showings.get(verdict="picked")
    for address in (
        f"/cases/{inquiry.id}/",
        f"/sessions/{other.id}/",
        f"/api/v1/sessions/{other.id}/",
    ):
        page = body(staff.get(address))
        assert "Sealed under order S-7" in page
        assert not [each for each in ("Culprit", str(showing.offender)) if each in page]
    assert staff.get(f"/showings/{showing.id}/image/").content == placeholder()
    assert staff.get(f"/showings/{showing.id}/why/").status_code == 404


def test_rule_22_searching_reading_and_exporting_are_logged_with_who_and_for_which_case(inquiry):
    station, person = inquiry.station, inquiry.culprit.booking.offender_id
    station.set_policy(page_size=2)
    sitting = inquiry.viewing()
    sitting.finish(picked=place_of(sitting, inquiry.culprit))
    staff, showing = station.browser("investigator"), sitting.session.showings.get(verdict="picked")
    record = f"/admin/mugshots/offender/{person}/change/?case={inquiry.id}"
    assert record in body(staff.get(f"/cases/{inquiry.id}/"))
    staff.get(record)
    staff.get(f"/api/v1/sessions/{sitting.id}/why/{showing.id}/")
    inquiry.lineup()
    inquiry.pack()
    log = Access.objects.filter(case=inquiry.id, user=inquiry.act.user).order_by("position")
    assert [(each.what, each.subject) for each in log] == [
        ("searched", None),
        ("read", person),
        ("read", person),
        ("searched", None),
        ("exported", None),
    ]


def test_until_photos_are_coded_a_witness_views_by_filters_under_the_same_rules(station):
    def booked(days, **facts):
        return station.book(booked_on=INCIDENT - timedelta(days), **facts)

    station.set_policy(page_size=1)
    old, new = booked(900, sex="M"), booked(10)
    booked(2000, offender=new.booking.offender_id), booked(1, sex="F"), booked(2, age=16)
    sitting = station.sitting()
    sessions.set_filters(
        station.act("investigator"), session=sitting.id, filters=SearchFilters(sex="M")
    )
    assert (sitting.begin().step.question, sitting.step.enough) == (None, True)
    sitting.api().post("/api/v1/witness/viewing/")
    session = sitting.answer().answer().finish().session
    assert [s.photo for s in session.showings.order_by("position")] == [new.id, old.id]
    assert not session.trains

    station.book(look(1))
    page = station.browser("investigator").get(f"/sessions/{station.sitting().id}/")
    assert "cannot cover 3 people" in body(page)


def test_a_drill_can_leave_its_target_out_and_is_never_a_case_or_a_lead(station):
    target, _ = station.book(look(5, 5)), station.book(look(1, 1))
    act = station.act("investigator")
    sitting = Sitting(station, drills.start_drill(act, photo=target.id, target_absent=True))
    earlier = sitting.act
    earlier.at -= timedelta(seconds=11)
    drills.show_target(earlier)
    assert target.id not in [showing.photo for showing in sitting.view(look(5, 5)).on_page]
    assert "not among the photos" in body(
        sitting.browser().get(f"/witness/{sitting.finish(picked=1).id}/")
    )
    assert "False alarm" in body(station.browser("investigator").get("/drills/"))
    assert not (leads.leads_of(sitting.session) or desk.find_cases(act))
    assert len(evidence_of(station.department).searches.target) == 1


def test_a_paper_description_dated_in_year_one_is_refused_in_any_zone(sitting):
    sitting.station.set_policy(time_zone="America/Chicago")
    taken = {"text": "Tall", "taken_by": "PC Test", "after_photos": False}
    refused = sitting.station.api("investigator").post(
        f"/api/v1/sessions/{sitting.id}/paper/", taken | {"taken_at": "0001-01-01T00:00Z"}
    )
    assert list(refused.data["fields"]) == ["taken_at"]
