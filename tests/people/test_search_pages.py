"""The people search through its pages and its API."""

import re
from uuid import uuid4

import psycopg
import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from accounts.events import Accessed
from accounts.models import Access
from ledger.models import Envelope
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.predictions.models import Prediction
from mugshots.search import finding
from orders.operations import sealing
from tests.support.drivers import DepartmentDriver, look
from witnesses.events.presenting import PeopleShown

API = "/api/v1/people/"


def ids(client, **parameters):
    reply = client.get(API, parameters)
    assert reply.status_code == 200, reply.data
    return [each["id"] for each in reply.data["results"]]


def owners(*photos):
    return [str(photo.booking.offender_id) for photo in photos]


def test_the_box_is_on_desk_and_admin_pages_for_those_who_may_read_people(dept):
    for role, has_box in (("investigator", True), ("coder", False), ("analyst", False)):
        browser = dept.browser(role)
        for address in ("/", "/admin/"):
            assert ('action="/people/"' in browser.get(address).text) == has_box
        assert browser.get("/people/?q=a").status_code == (200 if has_box else 403)


def test_rule_22_a_search_is_logged_without_its_text_and_leaves_no_witness_record(dept):
    photo, case = dept.book(look(1, 2), surname="<b>Clark</b>"), dept.log_case()
    browser, api, before = dept.browser("investigator"), dept.api("investigator"), dept.position
    page = browser.get("/people/", {"q": "clarke", "case": case}).text
    assert "&lt;b&gt;Clark" in page and f"/photos/{photo.id}/" in page
    assert "sounds like “clarke”" in page and "not a witness’s viewing" in page
    assert ids(api, q="clarke", answers="nose:1", case=case) == owners(photo)
    assert [(each.what, each.case) for each in Access.objects.filter(what="searched")] == [
        ("searched", case)
    ] * 2
    events = Envelope.objects.filter(chain=dept.department.id, position__gt=before)
    assert {type(event.record().event) for event in events} == {Accessed, PeopleShown}
    assert not [event for event in events if "clark" in event.payload.text.lower()]


def test_rule_24_a_witnesss_credential_reaches_no_search(viewer):
    witness = APIClient(headers={"Authorization": f"Bearer {viewer.token()}"})
    assert witness.get(API, {"q": "surname"}).status_code == 401
    assert (
        witness.get("/people/").status_code == witness.get("/people/describe/").status_code == 302
    )


def test_pages_list_each_person_once_for_the_same_number_of_queries(dept):
    everyone = owners(*dept.book_all([look(3)] * 30, given_names="Ann"))
    api, browser, listed, counts = dept.api("investigator"), dept.browser("investigator"), [], []
    ids(api, q="ann", limit=30)
    for limit in (2, 30):
        with CaptureQueriesContext(connection) as queries:
            ids(api, q="ann", limit=limit, sex="female")
        counts.append(len(queries))
    assert counts[0] == counts[1]
    address = f"{API}?q=ann&limit=7"
    while address:
        reply = api.get(address).data
        listed, address = listed + [each["id"] for each in reply["results"]], reply["next"]
    assert listed == everyone[::-1] and not reply["incomplete"]
    pages = [browser.get("/people/", {"q": "ann", "page": page}).text for page in (1, 2)]
    assert re.findall(r'href="/people/([-\w]{36})/"', "".join(pages)) == listed


def test_bad_parameters_get_a_clear_error(dept):
    api, browser = dept.api("investigator"), dept.browser("investigator")
    for bad in (
        *({"q": "x" * 301}, {"hair": "plaid"}, {"age_from": 40, "age_to": 30}),
        *({"answers": "nose:9"}, {"answers": "tail:1"}, {"answers": "nose"}, {"like": "x"}),
        *({"seen_age": "old"}, {"seen_sex": "Q"}, {"seen_marks": "hat"}, {"height_from": "tall"}),
    ):
        assert api.get(API, bad).status_code == 400, bad
        page = browser.get("/people/", bad)
        assert page.context["form"].errors and re.search("errorlist|problem", page.text), bad
    assert api.get(API, {"hiar": "RED"}).status_code == 400
    assert api.get(API, {"q": "a\0"}).status_code == 400
    stranger = DepartmentDriver().book().booking.offender_id
    assert {api.get(API, {"like": id}).status_code for id in (uuid4(), stranger)} == {404}


def test_a_description_ranks_everyone_and_orders_the_matches_of_a_name(dept, monkeypatch):
    near, middling, far = (dept.book(look(n, n), surname="Clark") for n in (5, 4, 1))
    other, api = dept.book(look(5, 5), sex="F"), dept.api("investigator")
    assert ids(api, answers="nose:1,chin:1")[0] == owners(far)[0]
    assert ids(api, answers="nose:5,chin:5", sex="M") == owners(near, middling, far)
    assert ids(api, answers="nose:5,chin:5", q="clark") == owners(near, middling, far)
    (last,) = api.get(API, {"answers": "nose:5,chin:1", "q": "clark", "offset": 2}).data["results"]
    assert [reason.partition(":")[0] for reason in last["why"]] == ["Name", "Fits", "Differs"]
    with monkeypatch.context() as few:
        few.setattr(finding, "MOST", 1)
        assert ids(api, answers="nose:5,chin:5", q="clark") == owners(near, middling, far)
    sealing.seal(dept.system, subject=near.booking_id, reference="Order 1")
    assert ids(api, like=owners(other)[0]) == owners(middling, far)
    assert api.get(API, {"like": owners(near)[0]}).status_code == 404


@pytest.fixture
def uncoded(db):
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE)
    heavy = {"sex": "M", "build": "heavy", "hair": "BLD", "height_cm": 190, "birth_year": 1980}
    dept.photos = [
        dept.book(**heavy),
        dept.book(sex="F", build="thin", hair="BLN", height_cm=160, birth_year=2000),
        dept.book(**heavy | {"height_cm": 186}),
        dept.book(**heavy | {"build": "thin", "hair": "BLK"}),
        dept.book(**heavy | {"birth_year": None, "age": 16}),
    ]
    return dept


def test_more_like_this_works_from_the_roster_alone_and_leaves_out_juveniles(uncoded):
    first, woman, twin, thin, juvenile = owners(*uncoded.photos)
    api = uncoded.api("investigator")
    assert ids(api, like=first) == [twin, thin, woman]
    assert api.get(API, {"like": juvenile}).status_code == 404
    assert ids(api, words="a skinny blonde woman")[0] == woman
    assert Access.objects.filter(what="searched", subject=first).count() == 1


def test_more_like_this_takes_a_prediction_where_there_is_no_coding(dept):
    example, (unlike, like) = dept.book(), dept.book_all([look(1, 1), look(5, 5)])
    api, asked = dept.api("investigator"), {"like": example.booking.offender_id}
    Prediction.objects.create(
        photo=example, department=dept.department, key=example.position, codes=bytes([241, 241])
    )
    assert ids(api, **asked) == []
    dept.set_policy(photo_model=True)
    assert ids(api, **asked) == owners(like, unlike)


def test_words_are_searched_for_only_once_the_detective_has_confirmed_them(uncoded):
    browser, address = uncoded.browser("investigator"), "/people/describe/?race=W"
    typed = {"words": "a fat man, about 45", "feature:glasses": "1"}
    read = browser.post(address, typed | {"was_read": ""}).context
    assert [row.field.name for row in read["confirm"].proposed] == ["sex", "age", "feature:build"]
    assert not Access.objects.filter(what="searched").exists()
    shown = {field.name: field.value() or "" for field in read["confirm"]}
    changed = typed | shown | {"was_read": read["was_read"], "sex": "F", "age": "", "age_to": ""}
    assert browser.post(address, changed | {"words": "thin"}).status_code == 200
    found = browser.post(address, changed | {"feature:build": "2"}, follow=True)
    assert found.request["QUERY_STRING"] == "race=W&answers=glasses%3A1%2Cbuild%3A2&seen_sex=F"
    assert str(found.context["found"].results[0].person.id) == owners(*uncoded.photos)[1]


def test_a_databases_owner_who_is_no_superuser_can_create_the_extensions(db, pytestconfig):
    """As on a managed server."""
    loader = MigrationLoader(None)
    (name,) = (name for _, name in loader.disk_migrations if name.endswith("_search_index"))
    with psycopg.connect(pytestconfig.servers.owner) as server:
        server.execute("CREATE ROLE managed; ALTER DATABASE mugbook OWNER TO managed")
        server.execute("GRANT CREATE ON SCHEMA public TO managed; SET LOCAL ROLE managed")
        for statement in loader.get_migration("mugshots", name).operations[0].sql * 2:
            server.execute(statement)
        works = "SELECT dmetaphone('clarke'), similarity('clark', 'clark')"
        assert server.execute(works).fetchone() == ("KLRK", 1)
        server.rollback()
