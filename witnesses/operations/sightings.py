"""Logging that an officer opened a case or was shown a person, which ends blindness (rule 25).

Each is logged once a day, so that most pages write nothing.
"""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, time
from uuid import UUID, uuid4

from accounts.acts import Act
from accounts.events import Accessed
from accounts.models import Access
from ledger.registry import Event
from ledger.store import Entry
from witnesses.events.presenting import PeopleShown
from witnesses.models import Case, Sighting
from witnesses.queries.access import every


def log_sightings(act: Act, *, cases: Collection[UUID], people: Collection[UUID]) -> None:
    today = {
        "user": act.user,
        "created_at__gte": datetime.combine(act.today, time(), act.department.zone),
    }
    opened: list[UUID] = []
    if cases:
        logged = Access.objects.filter(what=Access.What.OPENED, case__in=cases, **today)
        fresh = every(act, Case).filter(id__in=cases).exclude(id__in=logged.values("case"))
        opened = list(fresh.order_by("position").values_list("id", flat=True))
    shown = set(people)
    if shown:
        seen = Sighting.objects.filter(people__overlap=list(shown), **today)
        shown.difference_update(*seen.values_list("people", flat=True))
    events: list[Event] = [
        Accessed(what=Access.What.OPENED, subject=None, case=case, note="") for case in opened
    ]
    if shown:
        events.append(PeopleShown(people=tuple(sorted(shown))))
    replace(act, idempotency=None).append_all([Entry(uuid4(), event, 0) for event in events])
