from mugshots.events.photos import Framing
from tests.support.station import portrait
from tests.support.world import MARKER
from witnesses.operations import suspect_photos


def build(station):
    act, suspect = station.act("investigator"), station.suspect(station.log_case(), name=MARKER)
    suspect_photos.replace_photo(act, suspect=suspect, image=portrait(9_000), reason=MARKER)
    suspect_photos.reframe_photo(act, suspect=suspect, framing=Framing(zoom=2))
