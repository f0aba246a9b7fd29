from witnesses.operations import picks


def build(dept):
    viewer = dept.start_session().view()
    picks.mark_similar(viewer.act, number=1, similar=[1, 2])
    picks.mark_similar(viewer.act, number=1, similar=[2, 3])
    viewer.answer(similar=[3]).finish()
