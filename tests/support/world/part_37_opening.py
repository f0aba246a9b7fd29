from retrieval.particulars import Particulars, SeenMark
from tests.support.drivers import look
from witnesses.operations import opening


def build(dept):
    viewer = dept.start_session().begin("A man in his late 20s, with a tattoo on his neck.")
    said = Particulars(sex="M", age=(25, 30), marks=[SeenMark(kind="tattoo", place="neck")])
    opening.confirm_description(viewer.act, answers=look(2), particulars=said)
    opening.choose_parts(viewer.act, parts=[])
    assert viewer.step.question
    viewer.view().finish()
