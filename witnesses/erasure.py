"""What casework has to say when a person is expunged: legal holds, and text that names them."""

import json
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import Q

from ledger import queries as ledger
from ledger.registry import TYPES
from mugshots import erasure
from mugshots.erasure import Scope
from mugshots.events import CaseNote
from witnesses.models import Case, Showing
from witnesses.queries.access import STREAMED
from witnesses.terms import Status


def open_cases(scope: Scope) -> Iterator[CaseNote]:
    own, photos = Q(department=scope.department), scope.photo_ids
    shown = Showing.objects.filter(own, photo__in=photos).values("session__case")
    for case in Case.objects.filter(id__in=shown, status=Status.OPEN).order_by("position"):
        label = "A restricted case" if case.restricted else str(case)
        yield CaseNote(case=case.id, label=label, address=case.get_absolute_url())


def mentions(scope: Scope) -> Iterator[CaseNote]:
    """From the ledger, which also holds wording that was later corrected."""
    pattern, likely = erasure.naming(scope.words), Q(id__in=[])
    for word in scope.words:
        likely |= Q(payload__text__icontains=json.dumps(word, ensure_ascii=False)[1:-1])
    types = [name for name, _ in TYPES if name.startswith("witnesses.")]
    for event in ledger.events(scope.department).filter(likely, type__in=types).iterator():
        if any(map(pattern.search, _texts(json.loads(event.payload.text)))):
            case = _case_of(scope.department, event.stream)
            what = event.type.partition(".")[2].replace("_", " ")
            yield CaseNote(
                case=case.id if case else None,
                label=f"Event {event.position} ({what})",
                address=case.get_absolute_url() if case else "",
            )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _case_of(department: UUID, stream: UUID) -> Case | None:
    below = (model.objects.filter(id=stream).values_list("case", flat=True) for model in STREAMED)
    ids = [stream, *(id for some in below for id in some if id)]
    return Case.objects.filter(department=department, id__in=ids).first()


erasure.HOLDS.append(open_cases)
erasure.MENTIONS.append(mentions)
