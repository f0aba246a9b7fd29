from datetime import timedelta

from tests.support.drivers import WitnessDriver, look
from witnesses.operations import drills


def build(dept):
    viewer = WitnessDriver(dept, drills.start_drill(dept.act("investigator")))
    earlier = viewer.act
    earlier.at -= timedelta(seconds=11)
    drills.show_target(earlier)
    photo = viewer.view().finish().session.target_photo
    drills.run_study_search(dept.system, name="s1", photo=photo, answers=look(4, 4), trains=True)
