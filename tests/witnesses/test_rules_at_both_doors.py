"""A witness meets the same rules in the pages as in the API."""

import pytest

from tests.support.addresses import body
from tests.support.drivers import look


@pytest.fixture(params=["pages", "api"])
def door(request, dept):
    """Sends one step, and returns the refusal's text or None."""
    dept.set_policy(page_size=2, viewing_cap=3)
    dept.fill(4)
    viewer = dept.start_session()
    client = viewer.browser() if request.param == "pages" else viewer.api()

    def send(step, **data):
        if request.param == "pages":
            response = client.post(f"/witness/{viewer.id}/{step}/", data)
        elif step == "answer":
            answers = {data["feature"]: data["value"]}
            response = client.post("/api/v1/witness/answers/", {"answers": answers})
        else:
            response = client.post(f"/api/v1/witness/{step}/", data)
        return body(response) if response.status_code >= 400 else None

    send.viewer = viewer
    return send


def test_rule_1_and_rule_3_words_then_instructions_then_questions(door):
    assert "earlier step" in door("instructions", version=1)
    assert door("statement", text="Tall") is None
    assert "earlier step" in door("answer", feature="nose", value=2)
    assert "earlier step" in door("viewing")
    assert door("instructions", version=1) is None
    assert door("answer", feature="nose", value=2) is None


def test_rule_8_and_rule_12_a_page_is_answered_once_answers_lock_and_the_cap_holds(door):
    viewer = door.viewer.view(look(3))
    assert "locked" in door("answer", feature="nose", value=1)
    assert door("page", number=1, verdict="none") is None
    assert "first answer to it is kept" in door("page", number=1, verdict="picked", picked=1)
    assert door("page", number=2, verdict="cannot_say") is None
    assert (viewer.session.photos_seen, viewer.session.stage) == (3, "confidence")


def test_rule_9_and_rule_10_no_pick_is_an_outcome_and_confidence_is_then_locked(door):
    viewer = door.viewer.view()
    assert "earlier step" in door("confidence", percent=90, words="Early")
    assert door("page", number=1, verdict="none", then="stop") is None
    assert door("confidence", percent=40, words="Unsure") is None
    assert "has finished" in door("confidence", percent=99, words="Sure now")
    assert (viewer.session.outcome, viewer.session.confidence) == ("no_pick", 40)
