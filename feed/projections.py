from feed import events
from feed.models import Feed
from ledger.registry import Record, projects


@projects(events.FeedSet)
def feed_set(record: Record[events.FeedSet]) -> None:
    feed, said = Feed.objects.filter(id=record.stream), dict(record.event)
    feed.filter(on=False).update(on_since=record.at)
    if not feed.update(**said):
        Feed.objects.create(**Feed.origin(record), **said, on_since=record.at)


@projects(events.FilesTaken)
def files_taken(record: Record[events.FilesTaken]) -> None:
    Feed.objects.filter(id=Feed.id_for(record.chain)).update(last_arrival=record.at)


@projects(events.AdministratorsWarned)
def administrators_warned(record: Record[events.AdministratorsWarned]) -> None:
    Feed.objects.filter(id=Feed.id_for(record.chain)).update(warned_at=record.at)
