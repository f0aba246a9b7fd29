"""Points, phrases and statement terms, as an administrator changes them."""

import re
from datetime import date
from uuid import uuid4

import pytest

from accounts.acts import Act
from accounts.operations import found_department
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.events.catalogue import CataloguePublished, FirstCatalogueEntry
from mugshots.models import Feature
from mugshots.predictions.models import Prediction
from mugshots.queries import catalogue_stream, current_catalogue
from orders.operations import sealing
from staff.operations import catalogue
from tests.support import drivers
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver
from witnesses.queries.vocabulary import vocabulary_of
from workbench.queue import Queue

DEFAULTS = {scale.key: scale for scale in DEFAULT_CATALOGUE}
API, ADMIN = "/api/v1/catalogues/", "/admin/mugshots/feature/"
BEARD = {"key": "beard", "label": "Beard", "low": "none", "high": "full"}


@pytest.fixture
def dept(db):
    return DepartmentDriver(scales=[DEFAULTS[key] for key in ("hair_length", "hair_curl", "beard")])


def released_department(monkeypatch, **rewordings):
    """One whose catalogue was published in the first schema, before there were glasses."""

    def open_department(*, scales, **details):
        department = found_department(demo=False, **details)
        fields = set(FirstCatalogueEntry.model_fields)
        features = [
            FirstCatalogueEntry(**each.model_dump(include=fields) | rewordings.get(each.key, {}))
            for each in DEFAULT_CATALOGUE[:90]
        ]
        event = CataloguePublished(features=features, changed=())
        Act.by_system(department).append(catalogue_stream(department.id), event)
        return department

    monkeypatch.setattr(drivers, "open_department", open_department)
    return DepartmentDriver()


def entries(dept):
    return current_catalogue(dept.department.id).entries


def page_of(key, page):
    return f"{ADMIN}{Feature.objects.get(key=key).id}/{page}/"


def test_every_default_scale_has_five_different_points_and_glasses_come_last():
    assert all(len(set(scale.points)) == 5 for scale in DEFAULT_CATALOGUE)
    assert DEFAULTS["beard"].points[1:3] == ("stubble", "goatee")
    last = DEFAULT_CATALOGUE[-1]
    assert (last.key, last.salient, last.changeable) == ("glasses", True, True)


def test_shipped_phrases_are_several_and_pass_the_rules_that_an_administrators_must():
    assert all(scale.read_from_photos for scale in DEFAULT_CATALOGUE if scale.salient)
    for scale in DEFAULT_CATALOGUE:
        if scale.read_from_photos:
            assert min(len(set(scale.low_phrases)), len(set(scale.high_phrases))) >= 3
            catalogue._check_words(scale, None)


def test_a_shaved_or_bald_head_makes_questions_about_its_hair_senseless():
    hair = {"hair_curl", "hair_volume", "hair_tidiness", "fringe", "ear_coverage"}
    for answers in ({"hair_length": 1}, {"crown_baldness": 5}):
        assert hair <= {key for key, scale in DEFAULTS.items() if scale.is_senseless(answers)}
    assert not any(s.is_senseless({"hair_length": 2, "beard": None}) for s in DEFAULT_CATALOGUE)


def test_an_earlier_program_rewords_a_feature_without_losing_its_phrases(dept):
    reply = dept.api("administrator").post(API, {"features": [BEARD | {"high": "bushy"}]})
    beard = entries(dept)["beard"]
    assert reply.data["features"][2]["high_phrases"] == list(DEFAULTS["beard"].high_phrases)
    assert (beard.points[2], beard.points[4], beard.salient) == ("goatee", "bushy", False)


def test_what_the_api_gives_can_be_posted_back_unchanged(dept):
    api = dept.api("administrator")
    (given,) = api.get(API).data["results"]
    assert api.post(API, {"features": given["features"]}).data["version"] == 1


def test_wording_that_cannot_work_is_refused_with_the_reason(dept):
    api = dept.api("administrator")
    term = {"value": 3, "language": "en", "words": ["wispy"]}
    for change, reason in [
        ({"points": ["a", "b"]}, "all five"),
        ({"points": DEFAULTS["beard"].points[::-1]}, "reverse every"),
        ({"low_phrases": []}, "both ends"),
        ({"low_phrases": ["a man with no beard"]}, "cannot read"),
        ({"high_phrases": ["a bearded criminal"]}, "never character"),
        ({"usual_level": 6}, "less than or equal to 5"),
        ({"senseless_when": [{"feature": "wings", "levels": [1]}]}, "no other feature"),
        ({"terms": [term | {"of": ["wings"]}]}, "cannot be said of"),
        ({"terms": [term | {"words": ["--"]}]}, "at least one word"),
        ({"terms": [term | {"words": ["ral* " * 30]}]}, "at most 3 times"),
    ]:
        reply = api.post(API, {"features": [BEARD | change]})
        assert (reply.status_code, reason in body(reply)) == (400, True), change


def test_the_admin_shows_and_saves_points_and_conditions_and_keeps_the_terms(dept):
    admin, address = dept.browser("administrator"), page_of("hair_curl", "change")
    admin.post(page_of("hair_curl", "words"), {"words": "twisty", "language": "en", "value": 4})
    form = admin.get(address).context["adminform"].form
    shown = {field.name: field.value() for field in form if field.value() not in (None, False)}
    assert shown["senseless_when"] == "hair_length: 1"
    assert admin.post(address, shown | {"senseless_when": "beard: 4, 5"}).status_code == 302
    curl = entries(dept)["hair_curl"]
    assert curl.is_senseless({"beard": 4}) and not curl.is_senseless({"hair_length": 1})
    assert (curl.points, curl.terms[0].words) == (DEFAULTS["hair_curl"].points, ("twisty",))
    assert "goatee" in body(dept.browser("analyst").get(page_of("beard", "change")))


def test_coders_see_the_words_of_every_point_in_the_admin(dept):
    page = dept.browser("coder").get(f"/admin/mugshots/coding/add/?photo={dept.book().id}")
    assert "3 (goatee)" in body(page)


def test_a_departments_own_words_are_read_there_alone_until_they_are_removed(dept):
    admin, address = dept.browser("administrator"), page_of("beard", "words")
    other = DepartmentDriver(scales=[DEFAULTS["beard"]])

    def read(department):
        reply = department.api("administrator").post(f"{API}try/", {"sentence": "Had a zappa."})
        return [(each["key"], each["value"], each["words"]) for each in reply.data]

    term = {"words": "zappa\r\n", "language": "en", "value": 3}
    assert read(dept) == []
    for _ in range(2):
        admin.post(address, term | {"request_key": uuid4()})
    assert (read(dept), read(other)) == ([("beard", 3, "zappa")], [])
    assert len(entries(dept)["beard"].terms) == 1
    tried = body(admin.post(f"{ADMIN}try/", {"sentence": "A man with a zappa and a big nose."}))
    assert "Beard: 3 (goatee)" in tried and "Sex: male" in tried and "Nose" not in tried
    admin.post(address, term | {"remove": "Remove"})
    assert read(dept) == []


def test_a_vocabulary_is_built_once(dept):
    first, second = (vocabulary_of(current_catalogue(dept.department.id)) for _ in range(2))
    assert first is second


def test_the_photos_at_each_end_leave_out_sealed_people_and_juveniles(dept):
    dept.set_policy(photo_model=True)
    young = {"birth_date": date(2005, 1, 1), "booked_on": date(2020, 1, 1)}
    sealed, juvenile, low, high, unseen = (
        dept.book(**young if number == 1 else {}) for number in range(5)
    )
    for photo, code in {sealed: 1, juvenile: 250, low: 20, high: 200, unseen: 0}.items():
        row = {"department": dept.department, "key": photo.position, "codes": bytes([9, 9, code])}
        Prediction.objects.create(photo=photo, **row)
    sealing.seal(dept.system, subject=sealed.booking_id, reference="1")
    admin, address = dept.browser("administrator"), page_of("beard", "photos")

    def shown():
        return re.findall(r'src="/photos/([\w-]+)/', body(admin.get(address)))

    assert shown() == [str(low.id), str(high.id)]
    dept.set_policy(include_juveniles=True)
    assert shown() == [str(low.id), str(juvenile.id)]
    admin.post(address, {"low_phrases": "a", "high_phrases": "b\nc", "phrases_off": "on"})
    beard = entries(dept)["beard"]
    assert (shown(), beard.read_from_photos, beard.high_phrases) == ([], False, ("b", "c"))


def test_an_earlier_department_is_offered_words_for_what_it_has_not_reworded(db, monkeypatch):
    dept = released_department(monkeypatch, beard={"high": "to the chest"}, scars={"retired": True})
    api, admin = dept.api("administrator"), dept.browser("administrator")
    assert api.get(API).data["results"][0]["features"][0]["points"] == []
    offer = api.get(f"{API}offer/").data
    assert (offer["added"], len(offer["filled"])) == (["glasses"], 88)
    assert "Add them to the catalogue" in body(admin.get(ADMIN))
    assert "See the offer" in body(admin.get("/"))

    admin.post("/catalogue-offer/")
    now = entries(dept)
    assert now["age"].model_dump(exclude={"retired"}) == DEFAULTS["age"].model_dump()
    assert (now["beard"].points, now["beard"].high_phrases) == ((), ())
    assert now["glasses"].salient and not now["chin_cleft"].senseless_when
    assert "Add them to the catalogue" not in body(admin.get(ADMIN))
    assert api.post(f"{API}offer/").data["version"] == 2


def test_an_offered_feature_is_salient_in_a_coded_gallery_too(db, monkeypatch):
    dept = released_department(monkeypatch)
    photo = dept.book({"age": 2})
    dept.api("administrator").post(f"{API}offer/")
    assert (entries(dept)["glasses"].salient, photo.codings.get().values) == (True, {"age": 2})


def test_a_catalogue_of_a_departments_own_making_is_offered_nothing(db):
    offer = DepartmentDriver().api("administrator").get(f"{API}offer/").data
    assert offer == {"added": [], "filled": []}


def test_a_new_departments_quick_pass_asks_the_salient_features(db):
    queue = Queue(DepartmentDriver(scales=DEFAULT_CATALOGUE).department, quick=True)
    assert queue.wanted == [scale.key for scale in DEFAULT_CATALOGUE if scale.salient]
