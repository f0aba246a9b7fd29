"""Blacking an expunged person out of what staff typed on other records, such as a reason.

Casework is evidence, so there a supervisor decides each mention. Elsewhere no one has to.
"""

from collections import defaultdict
from collections.abc import Iterator

from django.apps import apps
from django.db.models import Q, QuerySet, UUIDField

from accounts.acts import Act
from accounts.models import DepartmentRecord
from ledger import redaction
from ledger.models import Envelope
from ledger.queries import records_holding
from ledger.typed_text import typed_texts, types_with_typed_text
from mugshots.core.names import NameMatcher

CASEWORK = "witnesses."


def black_out_notes(act: Act, matcher: NameMatcher, reference: str) -> None:
    types = [name for name in types_with_typed_text() if not name.startswith(CASEWORK)]
    changes: dict[Envelope, dict[str, str]] = defaultdict(dict)
    for envelope, record in records_holding(act.department.id, types, matcher.may_be_in):
        for path, text in typed_texts(record.event):
            if spans := matcher.find(text, spare_ordinary=True):
                places = {place for span in spans for place in range(*span)}
                changes[envelope][path] = redaction.blacked_out(text, places)
    redaction.black_out(act.stamp, changes, order=reference, rows=_rows_of(act, list(changes)))


def _rows_of(act: Act, envelopes: list[Envelope]) -> Iterator[QuerySet]:
    """An event's text can be in its stream's own row, or in a row that the event created."""
    own = Q(pk__in=[envelope.stream for envelope in envelopes])
    created = Q(department=act.department, position__in=[each.position for each in envelopes])
    for model in apps.get_models():
        if issubclass(model, DepartmentRecord):
            yield model._base_manager.filter(own | created)
        elif isinstance(model._meta.pk, UUIDField) and model is not Envelope:
            yield model._base_manager.filter(own)
