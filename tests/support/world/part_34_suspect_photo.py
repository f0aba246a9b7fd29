from mugshots.events.photos import Framing
from tests.support.drivers import portrait
from tests.support.world import MARKER
from witnesses.operations import suspect_photos


def build(dept):
    act, suspect = dept.act("investigator"), dept.suspect(dept.log_case(), name=MARKER)
    suspect_photos.replace_photo(act, suspect=suspect, image=portrait(9_000), reason=MARKER)
    suspect_photos.reframe_photo(act, suspect=suspect, framing=Framing(zoom=2))
