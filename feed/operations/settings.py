from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from feed import queries
from feed.events import FeedSet
from feed.models import Feed
from ledger.validation import changed_fields, check_fields


@operation(Right.MANAGE_DEPARTMENT)
def set_feed(
    act: Act,
    *,
    on: bool | None = None,
    late_after_hours: int | None = None,
    expected_version: int | None = None,
) -> UUID:
    """What is left out stays as it is."""
    feed, id = queries.feed_of(act.department), Feed.id_for(act.department.id)
    act.expect(id, expected_version)
    event = FeedSet(
        on=feed.on if on is None else on,
        late_after_hours=feed.late_after_hours if late_after_hours is None else late_after_hours,
    )
    check_fields(Feed, dict(event))
    return act.append(id, event) if changed_fields(feed, dict(event)) else id
