from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from accounts.operations import log_access
from ledger.models import Envelope
from tests.support.addresses import body
from web.admin.keyset import CappedPaginator, KeysetAdmin

EVENTS, ACCESSES = "/admin/ledger/envelope/", "/admin/accounts/access/"


def listed(browser, address):
    return [row.position for row in browser.get(address).context["cl"].result_list]


def test_a_day_finds_the_events_recorded_on_it_in_the_departments_zone(dept, monkeypatch):
    dept.set_policy(time_zone="Asia/Tokyo")
    browser, before = dept.browser("supervisor"), dept.position
    midnight = datetime(2099, 5, 3, 15, tzinfo=UTC)
    with monkeypatch.context() as clock:
        for hours in (-1, 0, 23, 24):
            clock.setattr(timezone, "now", lambda hours=hours: midnight + timedelta(hours=hours))
            log_access(dept.system, what="searched")
    assert listed(browser, f"{EVENTS}?q=2099-05-04") == [before + 3, before + 2]
    for day in ("0001-01-01", "2099-05-06", "9999-12-31"):
        assert listed(browser, f"{EVENTS}?q={day}") == []
    assert "That is not a date" in body(browser.get(f"{EVENTS}?q=yesterday"))


@pytest.mark.parametrize("address", [EVENTS, ACCESSES])
def test_an_audit_list_leads_on_to_its_oldest_row(dept, monkeypatch, address):
    for _ in range(7):
        log_access(dept.system, what="searched")
    browser = dept.browser("supervisor")
    whole = listed(browser, address)
    assert len(whole) in (7, Envelope.objects.filter(chain=dept.department.id).count())
    monkeypatch.setattr(CappedPaginator, "most", 4)
    monkeypatch.setattr(KeysetAdmin, "list_per_page", 2)
    seen, onward = [], "?"
    while onward:
        listing = browser.get(address + onward).context["cl"]
        seen += [row.position for row in listing.result_list]
        more = listing.page_num < listing.paginator.num_pages
        onward = listing.get_query_string({"p": 2}) if more else listing.onward
    assert seen == whole
