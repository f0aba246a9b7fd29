import pytest

from ledger.refusals import Conflict
from tests.support.drivers import DepartmentDriver
from witnesses import instructions
from witnesses.models import Wording
from witnesses.operations import descriptions

pytestmark = pytest.mark.django_db

ADD = "/admin/witnesses/wording/add/"


def publish(dept, **text):
    return dept.api("administrator").post("/api/v1/wordings/", text)


def reading(dept):
    dept.book()
    viewer = dept.start_session()
    descriptions.give_statement(viewer.act, text="Tall.")
    return viewer


def acknowledge(viewer, version):
    return viewer.api().post("/api/v1/witness/instructions/", {"version": version})


def recorded(dept, viewer):
    events = dept.api("supervisor").get(f"/api/v1/events/?stream={viewer.id}").json()["results"]
    return next(each["payload"] for each in events if each["type"].endswith("acknowledged"))


def test_rule_3_a_departments_wording_follows_the_required_statements_and_is_recorded(dept):
    usual = reading(dept).step.instructions
    publish(dept, viewing=" Take <b>your</b>  time. \r\n\r\nAsk for a break.", lineup="Not this.")
    viewer = reading(dept)
    step = viewer.step
    assert step.instructions == [*usual, "Take <b>your</b> time.", "Ask for a break."]
    assert "Take &lt;b&gt;your" in viewer.browser().get(f"/witness/{viewer.id}/").text
    assert acknowledge(viewer, step.instructions_version).status_code == 200
    publish(dept, viewing="Later words.")
    assert "Ask for a break." in recorded(dept, viewer)
    assert viewer.session.instructions_version == 100 + instructions.VERSION
    assert reading(DepartmentDriver()).step.instructions == usual


def test_a_witness_reads_again_if_the_wording_changed_while_they_read(dept):
    viewer = reading(dept)
    before = viewer.step.instructions_version
    publish(dept, viewing="Take your time.")
    for version in (before, 0, 100, 200 + before, -98):
        with pytest.raises(Conflict, match="read them again"):
            descriptions.acknowledge_instructions(viewer.act, version=version)
    assert acknowledge(viewer, viewer.step.instructions_version).status_code == 200


def test_a_witness_who_reads_spanish_gets_the_english_until_there_is_a_translation(dept):
    viewer = reading(dept)
    descriptions.choose_language(viewer.act, language="es")
    publish(dept, viewing="Take your time.")
    assert viewer.step.instructions[-1] == "Take your time."
    publish(dept, viewing="Take your time.", viewing_in_spanish="Tómese su tiempo.")
    assert viewer.step.instructions[-1] == "Tómese su tiempo."


def test_an_empty_wording_withdraws_the_last(dept):
    usual = reading(dept).step.instructions
    assert publish(dept).status_code == 409
    publish(dept, viewing="Take your time.")
    assert publish(dept).json()["number"] == 2
    assert reading(dept).step.instructions == usual


@pytest.mark.parametrize(
    "text", [{"lineup": "x" * 2001}, {"lineup": "x\n" * 13}, {"lineup_in_spanish": "Sin prisa."}]
)
def test_a_wording_that_is_too_long_or_in_spanish_alone_is_refused(dept, text):
    assert publish(dept, **text).status_code == 400
    assert not Wording.objects.exists()


def test_the_admin_starts_from_the_wording_in_use_and_refuses_a_stale_tab(dept):
    admin = dept.browser("administrator")
    assert admin.post(ADD, {"lineup": "First.", "expected_version": 0}).status_code == 302
    page = admin.get(ADD).text
    assert "First." in page and "You do not have to pick anyone." in page
    stale = admin.post(ADD, {"lineup": "Second.", "expected_version": 0}).text
    assert "Wording 1 came into use meanwhile" in stale and "Second." in stale
    assert dept.browser("investigator").post(ADD, {"lineup": "Mine."}).status_code == 403
    assert Wording.objects.count() == 1
