"""A long record costs no more queries than a short one."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.drivers import look
from tests.witnesses.test_linked_cases import carried, pick_the_culprit
from witnesses.operations.adjudications import adjudicate

BOOKINGS, WITNESSES = 8, 3


def counts(client, addresses):
    """The second time, because a user's first sight of someone each day is logged."""
    found = {}
    for address in addresses:
        client.get(address)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200, address
        # Now and then a request also renews the sign-in.
        renewal = ('UPDATE "django_session"', "SAVEPOINT", "RELEASE SAVEPOINT")
        found[address] = sum(not each["sql"].startswith(renewal) for each in queries)
    return found


def test_many_bookings_and_cases_cost_a_person_no_more_queries(dept):
    photo = dept.book(look(3, 3, 3), aliases=["Smoke"])
    person, staff = photo.booking.offender_id, dept.browser("supervisor")
    dept.suspect(dept.log_case(), photo)
    addresses = [
        f"/people/{person}/",
        *(f"/admin/mugshots/offender/{person}/{end}/" for end in ("change", "history", "do/merge")),
        f"/admin/mugshots/booking/?q={person.hex[:8]}",
        *(f"/api/v1/offenders/{person}/{end}" for end in ("", "history/")),
        f"/api/v1/bookings/?offender={person}",
        f"/api/v1/people/{person}/cases/",
    ]
    few = counts(staff, addresses)
    for _ in range(BOOKINGS - 1):
        dept.book(look(2, 2, 2), offender=person)
    for _ in range(2):
        dept.suspect(dept.log_case(), photo)
    assert counts(staff, addresses) == few


def test_many_witnesses_cost_a_case_no_more_queries(scenario):
    dept, case = scenario.dept, scenario.id
    dept.book_all([look(4, 2, 3, 1 + n % 5, 2, 1 + n // 5) for n in range(10)], sex="M")
    suspect = dept.suspect(case, scenario.culprit)

    def hear(name):
        """A viewing that picks, a lineup, their overrides and findings, and a second case."""
        witness = dept.add_witness(case, name)
        dept.override(witness, "viewing")
        viewer = pick_the_culprit(scenario, witness)
        draft = dept.lineup(witness, suspect)
        dept.override(witness, "repeat", suspect=suspect)
        lineup = dept.present(draft).acknowledge()
        lineup.answer("picked", picked=1).finish()
        for each in (viewer, lineup):
            adjudicate(
                scenario.act, session=each.id, finding="confirmed", basis="DNA", independent=True
            )
        carried(dept, witness)

    listed = ("witnesses", "sessions", "lineups", "overrides", "suspects")
    addresses = [
        *("/", "/cases/", f"/cases/{case}/", f"/cases/{case}/pack/"),
        f"/people/{scenario.culprit.booking.offender_id}/",
        *(f"/admin/witnesses/case/{case}/{end}/" for end in ("change", "history")),
        *(
            f"/admin/witnesses/{each}/"
            for each in ("witness", "witnesssession", "lineup", "override")
        ),
        *(f"/api/v1/cases/{case}/{end}" for end in ("", "history/", "leads/", "elsewhere/")),
        *(f"/api/v1/{each}/?case={case}" for each in listed),
    ]
    staff = dept.browser("supervisor")
    hear("First")
    few = counts(staff, addresses)
    for number in range(WITNESSES - 1):
        hear(f"Witness {number}")
    assert counts(staff, addresses) == few
