from witnesses.operations.damaged_photos import record_placeholder


def build(dept):
    viewer = dept.start_session().view()
    record_placeholder(viewer.act, image=viewer.step.photos[0].image)
    viewer.finish()
