"""Remembering how a department's files are read, for the next one with the same headers."""

from collections.abc import Sequence
from uuid import UUID, uuid5

from accounts.acts import Act, operation
from accounts.roles import Right
from mugshots.core.keys import folded
from mugshots.events.imports import MappingSaved
from mugshots.importing import columns
from mugshots.importing.rosters import Options
from mugshots.importing.staging import ADDED
from mugshots.models import SavedMapping


@operation(Right.EDIT_OFFENDERS)
def save_mapping(act: Act, *, headers: Sequence[str], options: Options) -> UUID:
    """By place alone: a misjudged header row would otherwise put a name in the ledger."""
    saved = MappingSaved(
        fields=tuple(columns.mapped(headers, options.columns)),
        date_order=options.date_order,
        weight_unit=options.weight_unit,
    )
    return act.append(_stream(act, headers), saved)


def with_saved(act: Act, headers: Sequence[str], options: Options) -> Options:
    """Whatever `options` says comes first."""
    saved = SavedMapping.objects.filter(id=_stream(act, headers)).first()
    if saved is None:
        return options
    taken = set(options.columns.values()) - set(columns.MANY)
    chosen = set(map(folded, options.columns))
    earlier = {
        header: "" if field in taken else field
        for header, field in zip(headers, saved.fields, strict=False)
        if folded(header) not in chosen
    }
    units = {
        name: getattr(options, name) or getattr(saved, name) or None
        for name in ("date_order", "weight_unit")
    }
    return options.model_copy(update={"columns": earlier | options.columns, **units})


def _stream(act: Act, headers: Sequence[str]) -> UUID:
    own = (folded(header) for header in headers if header not in ADDED)
    return uuid5(act.department.id, f"mapping {' '.join(own)}")
