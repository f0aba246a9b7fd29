from accounts.actors import FeedAct
from feed.events import AdministratorsWarned
from feed.models import Feed
from feed.operations.settings import set_feed
from mugshots.events.imports import ImportArrived, ImportDiscarded, ImportInterrupted
from tests.support.jail import Jail
from tests.support.world import MARKER


def build(dept):
    jail, act = Jail(dept), FeedAct.by_system(dept.department)
    jail.send({"tonight.csv": f"Booking,Last name,Photo\nFED-1,{MARKER},later.jpg\n"})
    job = act.create(
        ImportArrived(written_at=act.at, digest="0"),
    )
    act.append(job, ImportInterrupted())
    act.append(job, ImportDiscarded())
    act.append(Feed.activity_of(dept.department.id), AdministratorsWarned())
    set_feed(dept.act("administrator"), on=False, late_after_hours=74)
