"""Remembering how a department's files are read, for the next one with the same headers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID, uuid5

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.core.keys import folded
from mugshots.events.imports import MappingSavedWithEncoding
from mugshots.importing import columns, delimited, nist
from mugshots.importing.rosters import Options, Roster, open_roster
from mugshots.importing.staging import ADDED
from mugshots.models import SavedMapping


@operation(Right.EDIT_OFFENDERS)
def save_mapping(act: Act, *, headers: Sequence[str], options: Options) -> UUID:
    """By place alone: a misjudged header row would otherwise put a name in the ledger."""
    fields = dict(zip(headers, columns.mapped(headers, options.columns), strict=True))
    stream, named = _stream(act, headers), nist.is_table_of_transactions(headers)
    if named:
        stream = _transactions_stream(act)
        fields = _transaction_fields(act) | fields
    saved = MappingSavedWithEncoding(
        fields=tuple(fields.values()),
        headers=tuple(fields) if named else (),
        **options.model_dump(exclude={"columns"}),
    )
    return act.append(stream, saved)


@contextmanager
def opened(
    act: Act, path: Path, options: Options, limit: int | None = None
) -> Iterator[tuple[Roster, Options]]:
    """A roster, and the options with whatever is remembered for it. `options` come first."""
    encoding = options.encoding or _saved_encoding(act, path)
    with open_roster(path, encoding, limit) as roster:
        options = options.model_copy(update={"encoding": encoding})
        yield roster, _with_saved(act, roster.table.headers, options)


def _saved_encoding(act: Act, path: Path) -> str:
    saved = SavedMapping.objects.filter(department=act.department).exclude(encoding="")
    if saved and path.is_file() and not delimited.encoding_in(path).startswith("utf"):
        for each in saved:
            with suppress(Invalid), open_roster(path, each.encoding, 1) as roster:
                if _stream(act, roster.table.headers) == each.id:
                    return each.encoding
    return ""


def _with_saved(act: Act, headers: Sequence[str], options: Options) -> Options:
    saved = SavedMapping.objects.filter(id=_stream(act, headers)).first()
    fields = dict(zip(headers, saved.fields, strict=False)) if saved else {}
    if nist.is_table_of_transactions(headers):
        fields |= {
            name: field for name, field in _transaction_fields(act).items() if name in headers
        }
        saved = SavedMapping.objects.filter(id=_transactions_stream(act)).first() or saved
    if saved is None:
        return options
    taken = set(options.columns.values()) - set(columns.MANY)
    chosen = set(map(folded, options.columns))
    earlier = {
        header: "" if field in taken else field
        for header, field in fields.items()
        if folded(header) not in chosen
    }
    units = {
        name: getattr(options, name) or getattr(saved, name) or None
        for name in ("date_order", "weight_unit")
    }
    return options.model_copy(update={"columns": earlier | options.columns, **units})


def _transaction_fields(act: Act) -> dict[str, str]:
    """One mapping serves every transaction, since each leaves out the fields that it lacks."""
    saved = SavedMapping.objects.filter(id=_transactions_stream(act)).first()
    return dict(zip(saved.headers, saved.fields, strict=True)) if saved else {}


def _transactions_stream(act: Act) -> UUID:
    return uuid5(act.department.id, "mapping of transactions")


def _stream(act: Act, headers: Sequence[str]) -> UUID:
    own = (folded(header) for header in headers if header not in ADDED)
    return uuid5(act.department.id, f"mapping {' '.join(own)}")
