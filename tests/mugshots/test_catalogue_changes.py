"""The catalogue changes while a coder is at work, and after."""

from dataclasses import replace
from datetime import timedelta

import pytest

from ledger.refusals import Conflict
from mugshots.events.catalogue import CatalogueEntry
from mugshots.models import Claim, Coding
from mugshots.operations import codings
from mugshots.operations.catalogue import publish_features
from tests.support.addresses import body
from tests.support.drivers import KEYS, look
from workbench import operations

BENCH = "/api/v1/workbench"


def publish(dept, key, **changes):
    usual = {"key": key, "label": key.capitalize(), "low": "small", "high": "large"}
    publish_features(dept.system, features=[CatalogueEntry(**usual | changes)])


def test_a_task_is_saved_in_the_words_it_was_given_in_without_what_was_retired(dept):
    photo, api = dept.book().id, dept.api("coder")
    publish(dept, "lips", retired=True)
    version = api.post(f"{BENCH}/tasks/", {"quick": False})["Catalogue-Version"]
    publish(dept, "nose", retired=True)
    publish(dept, "chin", label="Jaw")
    publish(dept, "lips")
    publish(dept, "neck")
    assert api.post(f"{BENCH}/draft/", {"photo": photo, "values": look(1, 2)}).status_code == 204
    assert Claim.objects.get().draft == {"chin": 2}
    work = {"photo": photo, "values": look(1, 2, 3, 4, 5), "catalogue": version}
    assert [api.post(f"{BENCH}/finish/", work).status_code for _ in range(2)] == [200, 200]
    coding = Coding.objects.get()
    assert coding.values == {"chin": 2, "brows": 3, "hair": 4, "ears": 5}
    assert coding.catalogue.entries["chin"].label == "Chin"
    assert api.post(f"{BENCH}/draft/", {"photo": photo, "values": {"typo": 1}}).status_code == 400


def test_an_old_coding_reads_as_it_was_made_even_after_a_correction(dept):
    coder, api = dept.act("coder"), dept.api("coder")
    coding = codings.record_coding(coder, photo=dept.book().id, values=look(1, 2, 3))
    publish(dept, "nose", retired=True)
    publish(dept, "chin", label="Jaw", low="weak")
    publish(dept, "brows", label="Eyebrows")
    reply = api.patch(f"/api/v1/codings/{coding}/", {"values": look(1, 2, 5)})
    assert reply.data["values"] == look(1, 2, 5)
    assert [each["label"] for each in reply.data["wording"].values()] == [
        "Nose",
        "Chin",
        "Eyebrows",
    ]
    for role in ("coder", "supervisor"):
        page = body(dept.browser(role).get(f"/admin/mugshots/coding/{coding}/change/"))
        assert "Nose: <b>1</b>" in page
        assert "Chin: <b>2</b> (1 small, 5 large)" in page
    told = [each["sentence"] for each in api.get(f"/api/v1/codings/{coding}/history/").data]
    assert told == ["The photo was coded on 3 features.", "A coding was corrected: brows."]
    assert api.patch(f"/api/v1/codings/{coding}/", {"values": look(4)}).status_code == 400


def test_a_witness_can_answer_a_feature_that_was_retired_after_they_began(viewer):
    viewer.begin()
    publish(viewer.dept, "nose", retired=True)
    assert viewer.view(look(4, 2)).step.photos


def test_a_late_draft_takes_a_lapsed_task_again_unless_it_is_held_or_done(dept):
    photo, ann, bo = dept.book().id, dept.act("coder", "ann"), dept.act("coder", "bo")
    operations.take_tasks(ann, quick=False)
    ann, bo = (replace(act, at=act.at + timedelta(hours=1)) for act in (ann, bo))
    operations.take_tasks(bo, quick=False)
    late = {"photo": photo, "features": KEYS}
    with pytest.raises(Conflict):
        operations.save_draft(ann, values=look(1, 2), **late)
    operations.pass_over(bo, photo=photo)
    for values in (look(1, 2), look(1)):
        operations.save_draft(ann, values=values, **late)
    assert [claim.draft for claim in operations.take_tasks(ann, quick=False)] == [look(1, 2)]
    operations.finish(ann, photo=photo, values=look(*[3] * 6))
    operations.save_draft(ann, values=look(1, 2), **late)
    assert not Claim.objects.filter(user=ann.user).exists()
