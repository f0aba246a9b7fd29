from witnesses.operations import marks


def build(dept):
    viewer = dept.start_session().view()
    marks.mark_similar(viewer.act, number=1, similar=[1, 2])
    marks.mark_similar(viewer.act, number=1, similar=[2, 3])
    viewer.answer(similar=[3]).finish()
