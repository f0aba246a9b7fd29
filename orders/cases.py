"""The cases that an expungement touches: those that hold it up, and those that name the person."""

from datetime import datetime

from django.db.models import Q

from ledger import queries as ledger
from ledger.typed_text import typed_texts, types_with_typed_text
from mugshots.events.orders import CaseNote
from orders.erasure.case_copies import copies_of
from orders.erasure.reasons import CASEWORK
from orders.scope import OrderScope
from witnesses.events.cases import CaseClosed
from witnesses.models import Case, Showing, WitnessSession
from witnesses.queries.access import STREAMED
from witnesses.queries.typed_text import Subject, passages
from witnesses.terms import Status


def holds_on(scope: OrderScope, closed_after: datetime | None = None) -> tuple[CaseNote, ...]:
    """The cases that showed one of the photos, and are open or were closed after that time."""
    seen = Q(photo__in=scope.photo_ids) | Q(photo__in=copies_of(scope).values("id"))
    shown = Showing.objects.filter(seen, department=scope.department).values("session__case")
    holding = Q(status=Status.OPEN)
    if closed_after:
        closings = ledger.events(scope.department).filter(type=CaseClosed.event_type)
        holding |= Q(id__in=closings.filter(occurred_at__gt=closed_after).values("stream"))
    return tuple(
        CaseNote(case=case.id, label=_label(scope, case), address=case.get_absolute_url())
        for case in Case.objects.filter(holding, id__in=shown).order_by("position")
    )


def mentions_of(scope: OrderScope) -> tuple[CaseNote, ...]:
    """The places where typed text names the person."""
    return tuple(
        CaseNote(
            case=subject.id,
            label=each.where,
            address=subject.get_absolute_url(),
            spans=tuple((each.envelope.position, each.path, *span) for span in spans),
        )
        for subject in _subjects_naming(scope)
        for each in passages(subject)
        if (spans := scope.matcher.find(each.text))
    )


def _label(scope: OrderScope, case: Case) -> str:
    """The order keeps it for good."""
    if case.restricted:
        return "A restricted case"
    return "A case" if scope.matcher.find(case.number) else str(case)


def _subjects_naming(scope: OrderScope) -> list[Subject]:
    """A given name that is an everyday word, such as "will", does not by itself flag a case."""
    types = [name for name in types_with_typed_text() if name.startswith(CASEWORK)]
    any_part, telling = scope.matcher, scope.identity.matcher(given_names=False)
    streams = {
        record.stream
        for _, record in ledger.records_holding(scope.department, types, any_part.may_be_in)
        for _, text in typed_texts(record.event)
        if telling.find(text) or any_part.find(text, spare_ordinary=True)
    }
    wanted = Q(id__in=streams)
    for model in STREAMED:
        wanted |= Q(id__in=model.objects.filter(id__in=streams).values("case"))
    return [
        *Case.objects.filter(wanted, department=scope.department).order_by("position"),
        *WitnessSession.objects.filter(id__in=streams, case=None).order_by("position"),
    ]
