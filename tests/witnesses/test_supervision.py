from datetime import datetime, time, timedelta

from tests.support.addresses import body
from tests.witnesses.test_linked_cases import pick_the_culprit, restrict
from witnesses.events.cases import CaseDetails
from witnesses.models import WitnessSession
from witnesses.operations import cases
from witnesses.operations.assignments import assign_lineup
from witnesses.queries.supervision import backlogs


def test_a_supervisor_sees_what_ended_yesterday_in_the_departments_zone(scenario):
    dept = scenario.dept
    dept.set_policy(time_zone="Pacific/Auckland")
    dept.department.refresh_from_db()
    supervisor, zone = dept.browser("supervisor"), dept.department.zone
    midnight, second = datetime.combine(scenario.act.today, time(), zone), timedelta(seconds=1)
    ended = WitnessSession.objects.filter(id=pick_the_culprit(scenario).id)

    def listed_if_ended(at, address="/"):
        ended.update(closed_at=at)
        return "Confidence 70 of 100" in body(supervisor.get(address))

    day_before = midnight - timedelta(days=1)
    times = (day_before - second, day_before, midnight - second, midnight)
    assert [listed_if_ended(each) for each in times] == [False, True, True, False]
    assert listed_if_ended(times[0], f"/?day={times[0].date()}")
    for nonsense in ("x", "9999-12-31"):
        assert listed_if_ended(day_before, f"/?day={nonsense}")
    assert not listed_if_ended(day_before, "/?day=0001-01-01")

    scenario.viewing(scenario.described_by("Second Witness")).answer("picked", picked=1)
    page = body(supervisor.get("/"))
    assert page.count("a lead, not an identification") == 1 and "Culprit" not in page
    assert "Yesterday" not in body(dept.browser("investigator").get("/"))
    restrict(dept, scenario.id)
    assert str(scenario.id) not in body(supervisor.get("/"))


def test_each_detectives_backlog_counts_the_open_cases_that_the_supervisor_may_see(scenario):
    dept, act = scenario.dept, scenario.dept.act("supervisor")
    idle, detective = dept.user("investigator", "idle"), dept.user("investigator")
    pick_the_culprit(scenario, scenario.described_by("First Witness"))
    scenario.viewing(scenario.described_by("Second Witness")).answer("picked", picked=1)
    presenter = dept.user("investigator", "presenter")
    assign_lineup(scenario.act, lineup=scenario.lineup().id, officer=presenter.id)
    assert f"is assigned to {presenter}" in body(dept.browser("investigator").get("/"))
    dept.add_witness(scenario.id)
    secret, closed = dept.log_case(), dept.log_case()
    for case in (secret, closed):
        dept.add_witness(case)
    restrict(dept, secret)
    cases.close_case(act, case=closed, reason="Solved")
    details = CaseDetails(number="NOBODY-1", offence="Theft", occurred_on=act.today)
    cases.log_case(act, details=details, officers=[])

    found = [(each.officer, each.cases, each.counts) for each in backlogs(act)]
    assert found == [
        (detective, 1, [1, 1, 1, 1, 0]),
        (presenter, 0, [0, 0, 0, 0, 1]),
        (None, 1, [0] * 5),
        (idle, 0, [0] * 5),
    ]
    supervisor, address = (
        dept.browser("supervisor"),
        f"status=open&amp;officer={detective.username}",
    )
    assert address in body(supervisor.get("/"))
    theirs = body(supervisor.get(f"/cases/?{address.replace('amp;', '')}"))
    assert str(scenario.id) in theirs and "NOBODY-1" not in theirs
