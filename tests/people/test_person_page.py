from datetime import date
from io import BytesIO

import pytest
from pypdf import PdfReader

from accounts.models import Access
from mugshots.events.records import Mark
from mugshots.operations import merges, photos
from orders.operations.sealing import seal
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver
from tests.support.scenarios import place_of, text_of
from tests.witnesses.test_linked_cases import pick_the_culprit, restrict
from witnesses.operations import suspects

WEB = Mark(kind="tattoo", place="neck", description="spider <web>")


def page_of(dept, person, role="investigator"):
    return body(dept.browser(role).get(f"/people/{person}/", follow=True))


def cases_of(dept, person, role="investigator"):
    return dept.api(role).get(f"/api/v1/people/{person}/cases/").json()


def bulletin_of(dept, person):
    return dept.browser("investigator").get(f"/people/{person}/bulletin/").content


@pytest.fixture
def bookings(dept):
    """Of one person: as a juvenile, then twice as an adult."""
    young = dept.book(
        surname="Okafor", birth_date=date(1990, 5, 1), booked_on=date(2006, 1, 1),
        charges="TRUANCY", aliases=["Kiddo"],
    )  # fmt: skip
    own = {"offender": young.booking.offender_id}
    early = dept.book(
        **own, booked_on=date(2012, 1, 1), charges="ARSON", aliases=["Smoke"], marks=[WEB],
        hair="BLK", height_cm=170,
    )  # fmt: skip
    return young, early, dept.book(**own, booked_on=date(2020, 1, 1), height_cm=181)


def test_a_persons_page_gives_the_whole_record_and_is_logged(dept, bookings):
    _, early, late = bookings
    person, case = late.booking.offender_id, dept.log_case()
    page = body(dept.browser("investigator").get(f"/people/{person}/?case={case}"))
    for fact in ("Okafor", "Smoke", "ARSON", "spider &lt;web&gt;", "Black", "<dd>181 cm"):
        assert fact in page
    assert page.index(str(late.id)) < page.index(str(early.id))
    assert f"/lineups/new/?person={person}&amp;case={case}" in page
    assert f"/people/?like={person}" in page
    logged = Access.objects.get(what="read")
    assert (logged.subject, logged.case, logged.user) == (person, case, dept.user("investigator"))
    assert DepartmentDriver().browser("supervisor").get(f"/people/{person}/").status_code == 404


def test_the_page_and_the_bulletin_obey_sealing_and_the_juvenile_setting(dept, bookings):
    young, early, late = bookings
    person, act = late.booking.offender_id, dept.act("supervisor")
    seal(act, subject=early.booking_id, reference="S-1")
    said = page_of(dept, person) + text_of(bulletin_of(dept, person))
    for hidden in ("TRUANCY", "Kiddo", str(young.id), "ARSON", "Smoke", "spider", str(early.id)):
        assert hidden not in said
    seal(act, subject=late.booking_id, reference="S-2")
    addresses = [f"/people/{person}/{end}" for end in ("", "bulletin/")]
    for address in (*addresses, f"/api/v1/people/{person}/cases/"):
        assert dept.browser("supervisor").get(address).status_code == 404
    dept.set_policy(include_juveniles=True)
    assert "TRUANCY" in page_of(dept, person)


def test_a_pick_is_a_lead_only_once_its_confidence_is_locked_and_its_photo_unsealed(scenario):
    dept, person = scenario.dept, scenario.culprit.booking.offender_id
    viewer = scenario.viewing()
    viewer.answer("picked", picked=place_of(viewer, scenario.culprit))
    assert cases_of(dept, person) == [] and str(scenario.id) not in page_of(dept, person)
    viewer.finish()
    (found,) = cases_of(dept, person)
    assert (found["case"]["id"], found["picked"]) == (str(scenario.id), True)
    assert (found["suspected"], found["sessions"][0]["confidence"]) == (False, 70)
    assert "a lead, not an identification" in page_of(dept, person)
    dept.book(offender=person)
    seal(dept.act("supervisor"), subject=scenario.culprit.booking_id, reference="S-1")
    assert cases_of(dept, person) == []


def test_a_filler_who_was_picked_is_in_no_case_and_the_suspects_page_says_so(scenario):
    dept, lineup = scenario.dept, scenario.lineup()
    viewer, suspect = dept.present(lineup.id).acknowledge(), lineup.suspect
    filler = next(each for each in viewer.on_page if each.offender != suspect.offender)
    viewer.answer("picked", picked=filler.place)
    assert cases_of(dept, suspect.offender)[0]["sessions"] == []
    viewer.finish()
    assert cases_of(dept, filler.offender) == []
    assert "Picked a filler" in page_of(dept, suspect.offender)
    suspects.clear_suspect(scenario.act, suspect=suspect.id, reason="Alibi")
    assert "No longer a suspect" in page_of(dept, suspect.offender)


def test_the_page_follows_a_merge_and_hides_a_restricted_case(scenario):
    dept, merged = scenario.dept, scenario.culprit.booking.offender_id
    pick_the_culprit(scenario)
    other, holder = dept.log_case(), dept.book(surname="Holder", sex="M").booking.offender_id
    dept.suspect(other, scenario.culprit)
    merges.merge(dept.system, offender=merged, into=holder)
    page = page_of(dept, merged)
    assert "<h1>Holder" in page and "Culprit" in page
    assert len(cases_of(dept, merged)) == 2 and cases_of(dept, merged) == cases_of(dept, holder)
    assert f"{scenario.case}</a></b>" in body(dept.browser("supervisor").get(f"/cases/{other}/"))
    restrict(dept, scenario.id)
    assert [each["case"]["id"] for each in cases_of(dept, holder, "supervisor")] == [str(other)]
    assert str(scenario.id) not in page_of(dept, holder, "supervisor")
    assert str(scenario.id) in page_of(dept, holder)
    merges.undo_merge(dept.system, offender=merged)
    assert cases_of(dept, holder) == []


def test_a_bulletin_is_one_page_however_long_the_record_and_is_logged(db):
    dept = DepartmentDriver(time_zone="America/Chicago")
    marks = [Mark(kind="scar", place="arm", description=f"{n} " + "W" * 190) for n in range(30)]
    long = {"charges": "#panic() WWW\n" * 70, "marks": marks, "aliases": ["W" * 60, "M" * 60]}
    person = dept.book(surname="W" * 100, given_names="M " * 49 + "M", **long).booking.offender_id
    for n in range(6):
        last = dept.book(offender=person, booked_on=date(2020, 1, 1 + n), **long)
    photos.withdraw_photo(dept.system, photo=last.id, reason="Someone else")
    pdf = bulletin_of(dept, person)
    (page,), text = PdfReader(BytesIO(pdf)).pages, text_of(pdf)
    assert round(page.mediabox.width) == 612
    assert "Do not show this to a witness" in text and "#panic()" in text
    assert "And 22 more" in text and text.count("Jan 6, 2020") == 1
    assert Access.objects.get(what="exported").subject == person
