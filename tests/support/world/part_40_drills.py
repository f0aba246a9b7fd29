from datetime import timedelta

from tests.support.station import Sitting, look
from witnesses.operations import drills


def build(station):
    sitting = Sitting(station, drills.start_drill(station.act("investigator")))
    earlier = sitting.act
    earlier.at -= timedelta(seconds=11)
    drills.show_target(earlier)
    photo = sitting.view().finish().session.target_photo
    drills.run_study_search(station.system, name="s1", photo=photo, answers=look(4, 4), trains=True)
