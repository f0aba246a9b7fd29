"""What a witness can reach, by page and by API."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from ledger.refusals import Invalid
from mugshots.models import Photo
from tests.support.addresses import ID, attempt, body, routes
from tests.support.drivers import CONDITIONS, look
from witnesses.operations import credentials, sessions

API = "/api/v1/witness"


def test_the_whole_path_through_the_api(dept):
    target, *_ = dept.book(look(5, 5, 5, 5, 5, 5)), *dept.fill(20)
    staff = dept.api("investigator")
    case = staff.post(
        "/api/v1/cases/", {"number": "1", "offence": "Theft", "occurred_on": "2024-01-02"}
    ).data
    person = staff.post("/api/v1/witnesses/", {"case": case["id"], "name": "W"}).data
    start = {"witness": person["id"], "conditions": CONDITIONS.model_dump(mode="json")}
    session = f"/api/v1/sessions/{staff.post('/api/v1/sessions/', start).data['id']}"
    assert staff.post(f"{session}/coverage/", {"sex": "F"}).data["remaining"] == 21
    assert staff.post(f"{session}/filters/", {"age_from": 40, "age_to": 30}).status_code == 400
    code = staff.post(f"{session}/code/").data["code"]

    token = (
        APIClient().post(f"{API}/token/", {"code": code.lower().replace("-", " ")}).data["token"]
    )
    witness = APIClient(headers={"Authorization": f"Bearer {token}"})
    step = witness.post(f"{API}/statement/", {"text": "Everything large"}).data
    step = witness.post(f"{API}/instructions/", {"version": step["instructions_version"]}).data
    while step["question"]:
        step = witness.post(f"{API}/answers/", {"answers": {step["question"]["feature"]: 5}}).data
    step = witness.post(f"{API}/viewing/").data
    wanted = staff.get(f"/api/v1/photos/{target.id}/image/").content
    (place,) = (p["place"] for p in step["photos"] if witness.get(p["image"]).content == wanted)
    pick, key = {"number": 1, "verdict": "picked", "picked": place}, {"Idempotency-Key": "pick"}
    for _ in range(2):
        assert witness.post(f"{API}/page/", pick, headers=key).data["kind"] == "confidence"
    assert witness.post(f"{API}/page/", pick).status_code == 409
    assert staff.get(f"{session}/").data["outcome"] is None
    assert (
        witness.post(f"{API}/confidence/", {"percent": 80, "words": "Sure"}).data["kind"]
        == "finished"
    )

    outcome = staff.get(f"{session}/").data
    (lead,) = outcome["leads"]
    assert (outcome["outcome"], outcome["confidence"], lead["rank"]) == ("picked", 80, 1)
    assert lead["offender"] == str(target.booking.offender_id)
    assert len(staff.get(f"{session}/why/{lead['id']}/").data) == 6
    finding = {"finding": "confirmed", "basis": "DNA", "independent": True}
    assert staff.post(f"{session}/adjudicate/", finding).data["finding_about"] == str(
        lead["offender"]
    )


def test_rule_5_handing_over_ends_the_staff_sign_in_on_that_device(viewer):
    device = viewer.dept.browser("investigator")
    copied = Client()
    copied.cookies["sessionid"] = device.cookies["sessionid"].value
    assert "Describe the person" in body(
        device.post(f"/sessions/{viewer.id}/hand-over/", follow=True)
    )
    assert device.get("/cases/").status_code == copied.get("/cases/").status_code == 302


def test_rule_5_a_witnesss_credential_opens_no_staff_address_and_staff_none_of_theirs(viewer):
    photo = viewer.view().on_page[0].photo
    token = viewer.token()
    client = Client(headers={"Authorization": f"Bearer {token}"})
    client.cookies["witness"] = token
    assert client.get(f"{API}/step/").status_code == 200
    public = ("/", "/sign-in/", "/witness/", "/healthz", "/api/v1/schema/", "/api/v1/docs/")
    for route in routes():
        if route not in public and not route.startswith(("/witness/", API + "/")):
            for id in (viewer.id, photo):
                assert attempt(client, "get", ID.sub(str(id), route)).status_code != 200, route
    assert viewer.dept.api("everything").get(f"{API}/step/").status_code == 401
    assert viewer.dept.browser("everything").get(f"/witness/{viewer.id}/").status_code == 403


def test_rule_5_codes_work_once_and_credentials_expire_or_are_replaced(viewer):
    act, now = viewer.dept.act("investigator"), timezone.now()
    code = credentials.issue_code(act, session=viewer.id).text
    with pytest.raises(Invalid, match="out of date"):
        credentials.redeem_code(code, at=now + timedelta(minutes=16))
    assert credentials.witness_act(code.replace("-", ""), at=now) is None
    token = credentials.redeem_code(code, at=now).text
    with pytest.raises(Invalid):
        credentials.redeem_code(code, at=now)
    assert credentials.witness_act(token, at=now + timedelta(minutes=89))
    assert credentials.witness_act(token, at=now + timedelta(minutes=91)) is None
    credentials.issue_code(act, session=viewer.id)
    assert credentials.witness_act(token, at=now) is None


def test_rule_6_nothing_a_witness_fetches_holds_a_name_a_number_an_id_a_score_or_a_rank(viewer):
    viewer.dept.book(look(3, 3, 3), charges="Arson")
    token, fetched = viewer.token(), []
    client = Client(headers={"Authorization": f"Bearer {token}"})
    client.cookies["witness"] = token

    def fetch_everything():
        page = f"/witness/{viewer.id}/"
        responses = [
            client.get(a) for a in (page, page + "questions/", f"{API}/step/", f"{API}/questions/")
        ]
        responses.append(client.get(page + "closer/", {"number": 1, "look": 1}))
        responses += [
            client.get(a) for a in re.findall(r'<img[^>]+src="([^"]+)"', body(responses[0]))
        ]
        assert all("no-store" in response["Cache-Control"] for response in responses)
        fetched.extend(f"{r.headers} {body(r)}" for r in responses)

    for move in (
        viewer.begin,
        viewer.view,
        lambda: viewer.answer("picked", picked=1),
        viewer.finish,
        str,
    ):
        fetch_everything()
        move()
    assert sum("image/jpeg" in text for text in fetched) == 12
    secrets = ["Surname", "BK0", "Arson", "rank", "score"]
    for photo in Photo.objects.all():
        secrets += map(
            str, [photo.id, photo.shown_sha256, photo.booking_id, photo.booking.offender_id]
        )
    assert not [secret for secret in secrets for text in fetched if secret in text]


def test_rule_11_the_closing_screen_is_the_same_whatever_happened(viewer):
    dept = viewer.dept
    others = [dept.start_session() for _ in range(2)]
    devices = [(each, each.browser()) for each in (viewer, *others)]
    viewer.view().finish(picked=1)
    others[0].view().finish()
    sessions.abandon_session(dept.act("investigator"), session=others[1].id, reason="Unwell")
    screens = {body(device.get(f"/witness/{each.id}/")) for each, device in devices}
    assert len(screens) == 1
    assert "Thank you" in screens.pop()


def test_rule_13_nothing_from_one_witness_is_reachable_by_another(viewer):
    dept = viewer.dept
    image = viewer.begin("A private memory").view().on_page[0].id
    other = dept.start_session(dept.add_witness(viewer.session.witness.case_id)).view()
    device, before = other.browser(), dept.position
    for route in routes():
        if route.startswith("/witness/<"):
            address = ID.sub(str(image), ID.sub(str(viewer.id), route, count=1))
            for response in (
                device.get(address),
                device.post(address, {"text": "From a stale tab"}),
            ):
                assert response.status_code in (403, 405), address
                assert "private memory" not in body(response)
    assert device.get(f"/witness/{other.id}/images/{image}/").status_code == 404
    assert dept.position == before
    assert other.api().get(f"{API}/images/{image}/").status_code == 404


def test_a_photo_is_served_only_while_its_page_is_open(viewer):
    device, image = viewer.browser(), viewer.view().on_page[0].id
    assert device.get(f"/witness/{viewer.id}/images/{image}/").status_code == 200
    viewer.answer()
    assert device.get(f"/witness/{viewer.id}/images/{image}/").status_code == 404


def test_pages_explain_bad_input_and_keep_what_was_typed(viewer):
    device, page = viewer.begin().browser(), f"/witness/{viewer.id}"
    assert "from 1 to 5" in body(device.post(f"{page}/answer/", {"feature": "nose", "value": "7"}))
    assert "no feature" in body(device.post(f"{page}/answer/", {"feature": "tail", "value": "2"}))
    assert "at least one question" in body(device.post(f"{page}/viewing/"))
    viewer.view()
    double = {"number": 1, "verdict": "none", "request_key": "click"}
    assert [device.post(f"{page}/page/", double).status_code for _ in range(2)] == [302, 302]
    assert "no longer open" in body(
        device.post(f"{page}/page/", double | {"request_key": "old tab"})
    )
    assert viewer.step.page == 2
    viewer.answer(then="stop")
    refused = body(device.post(f"{page}/confidence/", {"words": "<b>Quite</b>", "percent": "150"}))
    assert "&lt;b&gt;Quite" in refused
    assert viewer.session.confidence is None


def test_an_answer_leads_to_the_next_question_with_the_script_or_without(viewer):
    device, folder = viewer.begin().browser(), f"/witness/{viewer.id}"
    plain = device.post(f"{folder}/answer/", {"feature": "nose", "value": 2, "next": 2})
    assert plain.url == f"{folder}/questions/2/"
    scripted = device.post(
        f"{folder}/answer/",
        {"feature": "chin", "value": 4, "next": 3},
        headers={"Prefer": "return=representation"},
    )
    assert scripted["Content-Location"] == f"{folder}/questions/3/"
    assert "Question 3" in body(scripted)
    assert viewer.session.search.answers == {"nose": 2, "chin": 4}
