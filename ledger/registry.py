"""Event types by their stable names, and the table of handlers that project them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from pkgutil import iter_modules
from typing import Any, ClassVar, Generic, TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """A frozen, typed part of a payload."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Event(Value):
    """A fact, named in the past tense. A change of shape is a new class with the next `schema`."""

    event_type: ClassVar[str]
    event_schema: ClassVar[int]

    def __init_subclass__(cls, *, name: str, schema: int = 1) -> None:
        super().__init_subclass__()
        if (name, schema) in TYPES:
            raise TypeError(f"Two event classes are named {name}, schema {schema}.")
        cls.event_type, cls.event_schema = name, schema
        TYPES[name, schema] = cls

    def sentence(self) -> str:
        """What happened, for a record's history."""
        raise NotImplementedError


E = TypeVar("E", bound=Event, covariant=True)


@dataclass(frozen=True, slots=True)
class Record(Generic[E]):
    """An event in its place in a chain. The stream is the id of the record that it is about."""

    chain: UUID
    position: int
    stream: UUID
    version: int
    actor: UUID | None
    at: datetime
    event: E


One = Callable[[Record[Any]], None]
Many = Callable[[Sequence[Record[Any]]], None]

TYPES: dict[tuple[str, int], type[Event]] = {}
HANDLERS: dict[type[Event], list[Many]] = defaultdict(list)
LAST_HANDLERS: dict[Many, frozenset[type[Event]]] = {}


def projects_many(*types: type[Event]) -> Callable[[Many], Many]:
    """Register a handler for runs of consecutive events of one type, such as an import's."""

    def register(handler: Many) -> Many:
        for event_type in types:
            HANDLERS[event_type].append(handler)
        return handler

    return register


def projects(*types: type[Event]) -> Callable[[One], One]:
    """Register a handler. It may read the record, other projections and earlier envelopes alone."""

    def register(handler: One) -> One:
        @wraps(handler)
        def each(records: Sequence[Record[Any]]) -> None:
            for record in records:
                handler(record)

        projects_many(*types)(each)
        return handler

    return register


def projects_last(*types: type[Event]) -> Callable[[Many], Many]:
    """Register a handler that runs once, after all others, for a whole append or batch of a replay.

    It gets the events of these types together, and must derive its rows from other projections.
    """

    def register(handler: Many) -> Many:
        LAST_HANDLERS[handler] = frozenset(types)
        return handler

    return register


def load_events(apps: Iterable[str]) -> None:
    """Every process must be able to read every event, including those that have no handler."""
    for app in apps:
        if find_spec(name := f"{app}.events"):
            for module in iter_modules(getattr(import_module(name), "__path__", []), f"{name}."):
                import_module(module.name)


def load_projections(modules: Sequence[str]) -> None:
    """Handlers run in the order of these modules, whichever of them is imported first."""
    for module in modules:
        import_module(module)
    for handlers in HANDLERS.values():
        handlers.sort(key=lambda handler: modules.index(handler.__module__))


def project(records: Iterable[Record[Event]]) -> None:
    records = list(records)
    for event_type, run in groupby(records, key=lambda record: type(record.event)):
        batch = list(run)
        for handler in HANDLERS[event_type]:
            handler(batch)
    for handler, types in LAST_HANDLERS.items():
        if batch := [record for record in records if type(record.event) in types]:
            handler(batch)
