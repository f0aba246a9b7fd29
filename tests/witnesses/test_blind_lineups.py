"""Rule 25: assigning a lineup, presenting it blind, and the standing that the log gives."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest

from ledger import replay
from mugshots.operations import merges
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.drivers import CONDITIONS, INCIDENT
from tests.support.presenting import ON_THE_FORM, TYPED, Officer
from tests.support.scenarios import text_of
from witnesses.events.cases import CaseDetails
from witnesses.events.sessions import TickedConditions, TickedConditionsRecorded
from witnesses.models import Assignment, Lineup, Sighting
from witnesses.operations import cases, sessions
from witnesses.operations.sightings import log_sightings
from witnesses.queries import standing, standing_wording


@pytest.fixture
def lineup(scenario):
    return scenario.lineup()


@pytest.fixture
def officer(dept, lineup):
    return Officer(dept).take(lineup)


def standing_of(viewer):
    return viewer.session.administration["standing"]


def assert_never_told(officer, scenario, lineup):
    photo, seen = scenario.culprit, " ".join(officer.seen)
    ids = [photo.id, photo.booking.offender_id, lineup.suspect_id]
    for secret in ("Culprit", photo.booking.booking_number, "Fingerprints", *map(str, ids)):
        assert secret not in seen
    assert not re.search(r"\(the suspect\)|· suspect|Picked (the suspect|a filler)", seen)


def another(scenario, lineup, witness="Second Witness"):
    built = scenario.dept.lineup(scenario.described_by(witness), lineup.suspect_id)
    return Lineup.objects.get(id=built)


def restrict(scenario):
    details = CaseDetails(
        number="R-1", offence="Robbery", occurred_on=INCIDENT, summary="Culprit did it"
    )
    cases.correct_case(scenario.act, case=scenario.id, details=details, restricted=True)


def test_an_assigned_officer_does_the_whole_job_on_a_restricted_case_and_is_blind(
    scenario, lineup, officer
):
    restrict(scenario)
    assert officer.page in body(officer.get("/"))
    page = body(officer.get(officer.page))
    assert "may or may not be in the photos" in page and ">Start<" in page
    officer.get(f"/lineups/{lineup.id}/start/")
    viewer = officer.start()
    steps = f"/sessions/{viewer.id}"
    assert officer.post(f"{steps}/conditions/", TYPED | {"present": "Two"}).status_code == 200
    assert viewer.session.noted.present == "Two"
    assert 'class="code"' in body(officer.post(f"{steps}/code/"))
    assert officer.get(f"{steps}/report/").status_code == 409
    assert "Before you start" in body(officer.post(f"{steps}/hand-over/"))
    viewer.acknowledge().finish(picked=3)

    officer.sign_in()
    assert "Sign the report" in body(officer.get("/"))
    assert "read it before you sign" in body(officer.post(f"{steps}/sign/"))
    report = text_of(officer.get(f"{steps}/report/").content)
    assert f"Blind. The log shows that {officer.user} had not opened" in report
    assert f"Signed by {officer.user}" in body(officer.post(f"{steps}/sign/"))
    assert officer.page not in body(officer.get("/"))
    assert officer.get(f"{steps}/key/").status_code == 404
    officer.seen.append(report)
    assert_never_told(officer, scenario, lineup)

    rows = [viewer.session.administration, viewer.session.signatures, *Assignment.objects.values()]
    replay.rebuild()
    assert rows == [
        viewer.session.administration,
        viewer.session.signatures,
        *Assignment.objects.values(),
    ]


def test_the_api_lets_an_assigned_officer_present_on_paper_blind(scenario, lineup):
    officer, builder = Officer(scenario.dept), scenario.dept.api("investigator")
    listed = builder.get(f"/api/v1/assignments/officers/?lineup={lineup.id}").data
    assert [(each["username"], each["knew"]) for each in listed] == [
        (officer.user.username, None),
        (scenario.act.user.username, "worked"),
    ]
    made = builder.post("/api/v1/assignments/", {"lineup": lineup.id, "officer": listed[0]["id"]})
    steps = f"/api/v1/assignments/{made.data['id']}"
    assert builder.post(f"{steps}/start/", {"conditions": TYPED}).status_code == 403
    assert officer.get("/api/v1/assignments/").data["results"][0]["state"] == "to_start"
    started = officer.post(f"{steps}/start/", {"conditions": TYPED, "on_paper": True}).data
    assert (started["state"], started["photos"], len(started["script"]) > 4) == ("open", 6, True)
    assert officer.get(f"{steps}/photo/?place=6")["Content-Type"] == "image/jpeg"
    assert officer.get(f"{steps}/photo/?place=7").status_code == 404
    sheets = body(officer.get(f"/lineups/{lineup.id}/print/"))
    for image in re.findall(r'src="(/showings/[^"]+)"', sheets):
        assert officer.get(image)["Content-Type"] == "image/jpeg"
    assert officer.post(f"{steps}/result/", ON_THE_FORM).data["state"] == "to_sign"
    assert officer.get(f"{steps}/report/").content.startswith(b"%PDF")
    assert officer.post(f"{steps}/sign/").data["state"] == "signed"
    assert_never_told(officer, scenario, lineup)

    address = f"/api/v1/sessions/{Lineup.objects.get(id=lineup.id).session_id}/"
    record = builder.get(address).data
    assert (record["administrator"]["standing"], record["conditions"]["blind"]) == ("blind", True)
    assert record["administrator"]["signed_by"] == [officer.user.username]
    assert officer.get(f"{address}key/").status_code == 403
    dashboard = scenario.dept.api("analyst").get("/api/v1/dashboards/lineups/")
    assert '"standing":"Blind","lineups":1' in body(dashboard)


def test_no_refusal_tells_an_assigned_officer_which_photo_is_the_suspects(
    scenario, lineup, officer
):
    second = another(scenario, lineup)
    other = Officer(scenario.dept, "adeyemi").take(second)
    viewer = officer.start(on_paper=True)
    seal(scenario.dept.act("supervisor"), subject=scenario.culprit.booking_id, reference="S-1")
    for address in (officer.page, f"/lineups/{lineup.id}/print/", f"/lineups/{lineup.id}/result/"):
        assert "This lineup is void." in body(officer.get(address))
    officer.post(f"/lineups/{lineup.id}/result/", ON_THE_FORM)
    for step in ("conditions", "abandon"):
        assert f'"/sessions/{viewer.id}/"' not in body(
            officer.get(f"/sessions/{viewer.id}/{step}/")
        )
    report = text_of(officer.get(f"/sessions/{viewer.id}/report/").content)
    assert "Void, because it lost a photo" in report and "Sealed under order S-1" in report
    officer.seen.append(report)
    assert_never_told(officer, scenario, lineup)

    for response in (
        other.get(other.page),
        other.post(f"/lineups/{second.id}/start/", TYPED),
        other.post(f"{other.steps}start/", {"conditions": TYPED}),
    ):
        assert "cannot be started now" in body(response) and "photo may no" not in body(response)


def test_what_others_typed_about_the_person_is_kept_but_not_shown(scenario, lineup, officer):
    dept, view = scenario.dept, "It was Culprit, she says"
    conditions = CONDITIONS.model_copy(update={"view": view})
    dept.start_session(scenario.witness, kind="description", conditions=conditions).view()
    cases.label_perpetrator(scenario.act, case=scenario.id, number=1, label="Culprit, maybe")
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    assert "about <b>Perpetrator 1</b>" in body(officer.get(officer.page))
    officer.get(f"/lineups/{lineup.id}/start/")
    viewer = officer.start()
    officer.get(f"/sessions/{viewer.id}/conditions/")
    officer.post(f"/sessions/{viewer.id}/code/")
    officer.get(officer.steps)
    assert viewer.session.noted.view == view
    assert_never_told(officer, scenario, lineup)


def test_an_officer_is_warned_before_opening_the_case_and_alike_for_any_person(
    scenario, lineup, officer
):
    suspect, stranger = (p.booking.offender_id for p in (scenario.culprit, scenario.unlike))
    first, second = (officer.get(f"/api/v1/offenders/{id}/") for id in (suspect, stranger))
    assert (first.status_code, first.content) == (409, second.content)
    officer.post(f"{officer.page}accept-warning/")
    assert officer.get(f"/api/v1/offenders/{stranger}/").status_code == 200
    assert officer.get("/api/v1/lineups/").data["results"] == []
    case = f"/cases/{scenario.id}/"
    assert "Open it, and stop being blind" in body(officer.get(case))
    assert officer.knew(lineup) is None

    opened = officer.post(f"{officer.page}accept-warning/", {"open_case": "", "next": case})
    assert "Culprit" in body(opened) and officer.knew(lineup) == "opened"
    onward = officer.post(f"{officer.page}accept-warning/", {"next": "//example.com/"})
    assert onward.redirect_chain == [("/", 302)]


def test_a_lineup_can_be_reassigned_and_taken_back_and_an_old_tab_leads_nowhere(
    scenario, lineup, officer
):
    builder, other = scenario.dept.browser("investigator"), Officer(scenario.dept, "adeyemi")
    assign = f"/lineups/{lineup.id}/assign/"
    for wrong in ("", scenario.act.user.id, scenario.dept.user("coder").id):
        builder.post(assign, {"officer": wrong})
    assert Assignment.objects.get() == officer.assignment
    builder.post(assign, {"officer": other.user.id})
    for response in (
        officer.get(officer.page),
        officer.post(f"/lineups/{lineup.id}/start/", TYPED),
    ):
        assert "no longer assigned to you" in body(response)
    assert Lineup.objects.get(id=lineup.id).is_draft and officer.knew(lineup) is None
    assert_never_told(officer, scenario, lineup)
    builder.post(f"/assignments/{Assignment.objects.get(taken_back=False).id}/take-back/")
    assert not Assignment.objects.unfinished()


def test_what_is_opened_counts_until_the_confidence_is_locked_and_not_afterwards(
    scenario, lineup, officer
):
    second = another(scenario, lineup)
    other = Officer(scenario.dept, "adeyemi").take(second)
    early, late = (
        officer.start().acknowledge().answer(),
        other.start().acknowledge().answer().finish(),
    )
    for each in (officer, other):
        each.post(
            f"{each.page}accept-warning/", {"open_case": "", "next": f"/cases/{scenario.id}/"}
        )
    early.finish()
    assert (standing_of(early), standing_of(late)) == ("screened", "blind")
    assert "had opened the case or its lineup" in standing_wording.in_words(early.session)


def test_seeing_one_witnesss_result_ends_blindness_for_the_next(scenario, lineup, officer):
    second = another(scenario, lineup)
    viewer, first_page = officer.start().acknowledge().answer().finish(), officer.page
    assert officer.take(second).knew(second) is None
    assert "Present these first" in body(officer.get(first_page))
    assert officer.get(f"/sessions/{viewer.id}/report/").status_code == 409
    officer.post(f"{officer.page}accept-warning/", {"next": f"/sessions/{viewer.id}/report/"})
    assert (officer.knew(second), standing_of(viewer)) == ("presented", "blind")


def test_no_tick_raises_the_standing_and_a_declaration_lowers_it(scenario, lineup):
    dept, api = scenario.dept, scenario.dept.api("investigator")

    def presented(name, starter, **given):
        starter(built := another(scenario, lineup, name), given)
        session = Lineup.objects.get(id=built.id).session_id
        sessions.abandon_session(scenario.act, session=session, reason="Enough")
        record = api.get(f"/api/v1/sessions/{session}/").data
        assert record["conditions"]["blind"] is False
        return record["administrator"]["standing"]

    def by_builder(built, given):
        data = {"on_paper": given.pop("on_paper", False), "conditions": TYPED | given}
        assert api.post(f"/api/v1/lineups/{built.id}/start/", data).status_code == 200

    def by_another(built, given):
        Officer(dept, built.reference).take(built).start(**given)

    assert presented("A", by_builder, blind=True) == "screened"
    assert presented("B", by_builder, blind=True, on_paper=True) == "neither"
    assert presented("C", by_builder, blind=True, sees_screen=True) == "neither"
    assert (
        presented("D", by_another, knows_suspect=True, why_not_blind="I arrested him") == "screened"
    )
    refused = dept.browser("investigator").post(f"/lineups/{lineup.id}/start/", TYPED)
    assert list(refused.context["form"].errors) == ["why_not_blind"]


def test_the_detective_cannot_withdraw_what_the_officer_admitted(scenario, officer):
    viewer = officer.start(knows_suspect=True, why_not_blind="I arrested him")
    desk, page = scenario.dept.browser("investigator"), f"/sessions/{viewer.id}/"
    assert "Hand over this device" not in body(desk.get(page))
    desk.post(f"{page}conditions/", TYPED | {"present": "Two officers"})
    assert viewer.session.noted.present == "Two officers"
    assert standing_of(viewer.acknowledge().finish(1)) == "screened"
    assert "I arrested him" in standing_wording.in_words(viewer.session)


def test_a_viewing_is_judged_too_and_so_is_everyone_who_lets_the_witness_in(scenario):
    assert standing_of(scenario.viewing(scenario.described_by("A")).finish()) == "screened"
    viewer = Officer(scenario.dept).take(scenario.lineup()).start()
    viewer.new_code()
    found = viewer.acknowledge().finish(1).session.administration
    assert (found["standing"], len(found["administrators"])) == ("screened", 2)


def test_a_record_that_proves_to_be_the_suspects_changes_the_standing_until_it_is_unmerged(
    scenario, lineup
):
    dept, twin = scenario.dept, scenario.dept.book().booking.offender_id
    officer = Officer(dept)
    officer.get(f"/api/v1/offenders/{twin}/")
    viewer = officer.take(lineup).start().acknowledge().finish(1)
    assert standing_of(viewer) == "blind"
    suspect, act = scenario.culprit.booking.offender_id, dept.act("supervisor")
    merges.merge(act, offender=twin, into=suspect)
    assert standing_of(viewer) == "screened"
    merges.undo_merge(act, offender=twin)
    assert standing_of(viewer) == "blind"


def test_other_ways_of_knowing_the_suspect_end_blindness_and_an_old_list_does_not(scenario, lineup):
    dept, suspect = scenario.dept, scenario.culprit.booking.offender_id
    linked = dept.log_case()
    dept.suspect(linked, scenario.culprit)
    colleague, approver, old = (
        Officer(dept),
        Officer(dept, None, "supervisor"),
        Officer(dept, "old"),
    )
    colleague.get(f"/cases/{linked}/")
    dept.override(scenario.witness, "viewing")
    act = dept.act("investigator", "old")
    long_ago = replace(act, at=act.at.replace(year=INCIDENT.year) - timedelta(days=400))
    log_sightings(long_ago, cases=[], people=[suspect])
    assert [each.knew(lineup) for each in (colleague, approver, old)] == ["read", "worked", None]
    old.get("/api/v1/offenders/")
    assert old.knew(lineup) == "listed"


def test_a_page_logs_each_case_and_person_once_a_day(scenario, lineup):
    officer = Officer(scenario.dept)
    officer.get("/cases/")
    assert officer.knew(lineup) is None
    officer.get(f"/cases/{scenario.id}/")
    officer.get(f"/photos/{scenario.culprit.id}/")
    before = scenario.dept.position
    officer.get(f"/cases/{scenario.id}/")
    officer.get(f"/photos/{scenario.culprit.id}/")
    assert scenario.dept.position == before and Sighting.objects.count() == 1


def test_the_logs_silence_before_openings_were_logged_makes_no_one_blind(
    scenario, settings, monkeypatch
):
    dept = scenario.dept
    old, lineup = Officer(dept), scenario.lineup()
    monkeypatch.setattr(standing, "sightings_began", lambda _, upgraded=dept.position + 1: upgraded)
    assert (old.knew(lineup), Officer(dept, "new").knew(lineup)) == ("unlogged", None)


def test_a_tick_from_the_first_release_is_kept_and_worded_as_a_declaration(scenario, settings):
    settings.REACTIONS, dept = [], scenario.dept
    viewer = dept.start_session(scenario.witness, conditions=None)
    ticked = TickedConditions(**TYPED, blind=True)
    scenario.act.append(
        viewer.id, TickedConditionsRecorded(conditions=ticked, hours_since_incident=1)
    )
    viewer.view().finish()
    record = dept.api("investigator").get(f"/api/v1/sessions/{viewer.id}/").data
    assert record["conditions"]["blind"] is True
    assert record["administrator"]["standing"] == "declared_blind"
    page = body(dept.browser("investigator").get(f"/sessions/{viewer.id}/"))
    assert "Declared blind. That was a declaration" in page
