"""The feed as an actor: the ledger names it, although it is no user."""

from dataclasses import replace
from uuid import UUID

from accounts.acts import Act
from ledger.store import Stamp

FEED = UUID("00000000-0000-4000-8000-00000000feed")


class FeedAct(Act):
    @property
    def stamp(self) -> Stamp:
        return replace(super().stamp, actor=FEED)


def user_id(actor: UUID | None) -> UUID | None:
    """For a column that names the member of staff who acted."""
    return None if actor == FEED else actor


def name_of(actor: UUID | None) -> str:
    """Of one who is no member of staff."""
    return {None: "Mugbook", FEED: "The feed"}.get(actor, "The witness")
