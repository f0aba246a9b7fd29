import numpy as np

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from retrieval.particulars import Particulars
from tests.analytics.test_nightly import evidence_of
from tests.support.drivers import DepartmentDriver
from tests.support.scripted import adjudicate
from witnesses.operations import descriptions, opening

USED = ("build", "skin_tone", "nose_length", "age", "beard")


def test_only_questions_that_everyone_gets_measure_how_often_one_is_answered(db):
    scales = {scale.key: scale for scale in DEFAULT_CATALOGUE}
    dept = DepartmentDriver(scales=[scales[key] for key in USED], set_size=2)
    photo = dept.book(dict.fromkeys(USED, 3))
    viewer = dept.start_session().begin("A man of 30 with a goatee.")
    opening.confirm_description(
        viewer.act, answers={"beard": 3}, particulars=Particulars(age=(30, 30))
    )
    opening.choose_parts(viewer.act, parts=["Nose"])
    assert viewer.step.question.feature == "nose_length"
    while question := viewer.step.question:
        descriptions.give_answers(viewer.act, answers={question.feature: 3})
    adjudicate(viewer.view({"build": 3}).finish(picked=1), photo)

    known = evidence_of(dept.department).searches
    assert known.answers.all()
    blind = {USED[slot] for slot in np.flatnonzero(known.asked_blind[0])}
    assert blind == {"build", "skin_tone"}
