"""Searching a department's gallery: through a worker if one answers, in this process if not."""

import logging
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any
from uuid import UUID

from django.db import connection

from ledger.refusals import Conflict
from messaging import broker
from mugshots.bulk_sql.lookups import Among
from mugshots.models import Catalogue, Offender
from retrieval import service
from retrieval.core.interview import Outlook
from retrieval.filters import SearchFilters, day_number
from retrieval.particulars import Particulars
from retrieval.results import Result, SearchCoverage

WAIT_SECONDS = 1
PATIENT_SECONDS = 120
# After a failure, so that a witness does not sit through the wait at every question.
REST_SECONDS = 5

log = logging.getLogger(__name__)
_resting_until = 0.0


@dataclass(frozen=True)
class Description:
    """A witness's answers by feature key, and the terms of their search."""

    catalogue: Catalogue
    incident: date
    answers: Mapping[str, int] = field(default_factory=dict)
    certain: Collection[str] = ()
    filters: SearchFilters = field(default_factory=SearchFilters)
    excluded: Collection[UUID] = ()
    # Left out like the excluded, and counted in the coverage.
    seen: Collection[UUID] = ()
    seed: int = 0
    by_filters: bool = False
    particulars: Particulars = field(default_factory=Particulars)

    def request(self, kind: str, **more: Any) -> service.Request:
        slot = self.catalogue.slots
        answers = {} if self.by_filters else self.answers
        return service.Request(
            kind=kind,
            department=self.catalogue.department_id,
            answers={slot[key]: value for key, value in answers.items()},
            certain=tuple(slot[key] for key in self.certain if key in answers),
            incident=day_number(self.incident),
            filters=self.filters.on(self.incident),
            excluded=_person_keys(self.excluded),
            seen=_person_keys(self.seen),
            seed=self.seed,
            by_filters=self.by_filters,
            said=self.particulars.said(),
            **more,
        )


def rank(
    description: Description, *, count: int, target: UUID | None = None, patient: bool = False
) -> Result:
    """The best `count` people. A patient caller waits for a worker and never ranks by itself."""
    target_key = next(iter(_person_keys([target] if target else [])), None)
    request = description.request("rank", count=count, target=target_key, patient=patient)
    return Result(**_ask(request))


def order(description: Description, people: Collection[UUID]) -> list[UUID]:
    """These offenders, best first, without any who have no photo to rank."""
    by_key = dict(Offender.objects.filter(Among("id", people)).values_list("position", "id"))
    return [
        by_key[key] for key in _ask(description.request("order", among=tuple(by_key)))["people"]
    ]


def coverage(description: Description) -> SearchCoverage:
    return SearchCoverage(**_ask(description.request("cover"))["coverage"])


def outlook(description: Description) -> Outlook:
    found = Outlook(**_ask(description.request("outlook"))["outlook"])
    # A matrix that is being replaced lacks the newest features, so they would tell nothing yet.
    missing = [0.0] * (len(description.catalogue.keys) - len(found.bits))
    rates = found.answer_rates and found.answer_rates + missing
    return replace(found, bits=found.bits + missing, answer_rates=rates)


def _person_keys(offenders: Collection[UUID]) -> tuple[int, ...]:
    if not offenders:
        return ()
    return tuple(Offender.objects.filter(id__in=offenders).values_list("position", flat=True))


def _ask(request: service.Request) -> dict[str, Any]:
    global _resting_until
    message = request.model_dump(mode="json")
    # A worker cannot see what an open transaction has written.
    if not connection.in_atomic_block and (request.patient or time.monotonic() > _resting_until):
        try:
            seconds = PATIENT_SECONDS if request.patient else WAIT_SECONDS
            return broker.call("retrieval.serve", message, seconds=seconds) | {"by_worker": True}
        except (broker.BrokerDown, broker.WorkerSilent) as error:
            if request.patient:
                raise Conflict("No ranking worker answered.") from error
            log.warning("Ranking in this process: %s", type(error).__name__)
            _resting_until = time.monotonic() + REST_SECONDS
    return service.serve(message) | {"by_worker": False}
