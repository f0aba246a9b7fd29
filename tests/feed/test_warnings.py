"""What administrators see of the feed, and when they are warned."""

import json
from dataclasses import replace
from datetime import timedelta
from io import StringIO

from django.core.management import call_command
from django.urls import reverse

from accounts.models import User
from feed.operations.settings import set_feed
from tests.support.drivers import DepartmentDriver

pytest_plugins = ["tests.support.jail"]
API, PAGE = "/api/v1/feed/", "/admin/feed/feed/"
ROWS = "Booking,Last name\n101,Ames\n,Bell\n"


def test_administrators_see_the_last_arrival_and_the_rejected_rows(jail):
    jail.send({"r.csv": ROWS, "<b>.jpg": 1})
    api, browser = jail.dept.api("administrator"), jail.dept.browser("administrator")
    shown = api.get(API).json()
    (job,) = shown["with_rejections"]
    assert shown["last_arrival"] == job["created_at"]
    assert b"Bell" in b"".join(api.get(f"/api/v1/imports/{job['id']}/rejected/").streaming_content)
    page = browser.get(PAGE).text
    assert f"/admin/mugshots/import/{job['id']}/rejected/?of=rows" in page
    assert "&lt;b&gt;.jpg" in page
    assert DepartmentDriver().api("administrator").get(API).json()["latest"] == []


def test_an_administrator_alone_sets_the_feed_and_cannot_choose_its_folder(dept):
    api, browser = dept.api("administrator"), dept.browser("administrator")
    assert dept.api("supervisor").patch(API, {"on": True}).status_code == 403
    for refused in ({"folder": "/etc"}, {"late_after_hours": 0}):
        assert api.patch(API, refused).status_code == 400
    shown = api.patch(API, {"on": True}).json()
    assert (shown["on"], shown["folder"].rpartition("/")[2]) == (True, dept.slug)
    assert browser.post(PAGE, {"late_after_hours": 74, "expected_version": 0}).status_code == 200
    assert browser.post(PAGE, {"late_after_hours": 74, "expected_version": 1}).status_code == 302
    assert [api.get(API).json()[name] for name in ("on", "late_after_hours")] == [False, 74]


def test_a_late_feed_is_mailed_once_and_again_only_after_it_has_recovered(jail, mailoutbox):
    User.objects.filter(id=jail.dept.user("administrator").id).update(email="a@example.org")
    for round in (1, 2):
        jail.send({"r.csv": ROWS})
        jail.look(hours=25)
        assert len(mailoutbox) == round - 1
        jail.look(hours=2), jail.look(hours=2)
        assert [each.subject.endswith("is late") for each in mailoutbox] == [True] * round
    jail.send({"Ames.csv": "Ref\nAmes\n"})
    jail.look()
    assert len(mailoutbox) == 3
    assert "waits for an administrator" in mailoutbox[2].body
    assert "Ames" not in mailoutbox[2].body


def test_a_late_feed_shows_in_the_banner_and_in_health_with_no_worker_running(dept):
    set_feed(replace(dept.system, at=dept.system.at - timedelta(hours=27)), on=True)
    assert "feed of bookings is late" in dept.browser("administrator").get("/admin/").text
    assert "is late" not in dept.browser("analyst").get("/admin/").text
    assert "bookings is late" in dept.browser("analyst").get(reverse("dashboard-health")).text


def test_the_command_turns_the_feed_on_and_makes_its_folder(dept, settings):
    call_command("feed", "--department", dept.slug, "--on", "--json", stdout=(said := StringIO()))
    assert json.loads(said.getvalue())["on"]
    assert (settings.FEED_ROOT / dept.slug).is_dir()
