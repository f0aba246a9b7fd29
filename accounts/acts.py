"""The frame of every operation: who acts, for which department, when, and by what right."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts import customs
from accounts.models import Department, DepartmentRecord, Receipt, User
from accounts.roles import Right
from ledger import store
from ledger.refusals import Forbidden, NotFound, Refusal, Repeated, Stale
from ledger.registry import Event
from ledger.store import Entry, Idempotency, Stamp

P = ParamSpec("P")
R = TypeVar("R", bound=DepartmentRecord)


@dataclass
class Act:
    """With neither `user` nor `witness_session`, Mugbook itself acts: a command or a task."""

    department: Department
    user: User | None
    at: datetime
    witness_session: UUID | None = None
    request_id: UUID = field(default_factory=uuid4)
    idempotency: Idempotency | None = None
    # Once the key is on an event: the record that a repeat would be answered with.
    _answer: UUID | None = field(default=None, init=False, repr=False)

    @classmethod
    def by_system(cls, department: Department) -> "Act":
        return cls(department, None, timezone.now())

    @property
    def stamp(self) -> Stamp:
        actor = self.user.id if self.user else self.witness_session
        return Stamp(self.department.id, actor, self.at, self.request_id, self.idempotency)

    @property
    def today(self) -> date:
        return self.department.day_of(self.at)

    def can(self, right: Right) -> bool:
        return self.user.can(right) if self.user else self.witness_session is None

    def require(self, right: Right) -> None:
        if not self.can(right):
            raise Forbidden(f"Your role does not allow you to {right.value}.")

    def find(self, model: type[R], id: UUID) -> R:
        """Another department's record does not exist, as far as this act can tell."""
        found = model._default_manager.filter(department=self.department, id=id).first()
        if found is None:
            raise NotFound(f"There is no such {model._meta.verbose_name}.")
        return found

    def done_before(self) -> UUID | None:
        """The record that this very request concerned, if it has been carried out already."""
        if not (self.idempotency and (stream := store.recall(self.stamp))):
            return None
        receipt = Receipt.objects.filter(key=self.idempotency.key).first()
        return receipt.record if receipt else stream

    def keep_answer(self, key: str, record: UUID) -> None:
        """An operation's first event need not be about the record that it returns."""
        if self._answer not in (None, record):
            Receipt.objects.update_or_create(key=key, defaults={"record": record})
            self._answer = record

    def version_of(self, stream: UUID) -> int:
        return store.version_of(self.department.id, stream)

    def expect(self, stream: UUID, version: int | None) -> None:
        """Refuse early if the record has moved on since the user saw it."""
        if version not in (None, self.version_of(stream)):
            raise Stale

    def append(self, stream: UUID, event: Event, expected_version: int | None = None) -> UUID:
        self.append_all([Entry(stream, event, expected_version)])
        return stream

    def append_all(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        if not (appended := store.append(self.stamp, entries)):
            raise Repeated
        if self.idempotency:
            # A request's key goes on its first event alone.
            self.idempotency, self._answer = None, entries[0].stream
        for reaction in settings.REACTIONS:
            import_string(reaction)(self, appended)

    def create(self, event: Event, id: UUID | None = None) -> UUID:
        return self.append(id or uuid4(), event, expected_version=0)


Operation = Callable[Concatenate[Act, P], UUID]


def operation(right: Right | None) -> Callable[[Operation[P]], Operation[P]]:
    """Check the right, then run under the department's lock, all or nothing.

    An operation returns the id of the record that it concerns. A repeat of a keyed request
    returns the same id without running again. With no `right`, the operation checks for itself.
    """
    return _guarded(right, _locked)


def slow_operation(right: Right | None) -> Callable[[Operation[P]], Operation[P]]:
    """The same without the lock: for slow work that ends in one `operation`, or one append."""
    return _guarded(right, nullcontext)


@contextmanager
def _locked(department: UUID) -> Iterator[None]:
    with transaction.atomic():
        store.lock(department)
        yield


def _guarded(
    right: Right | None, frame: Callable[[UUID], AbstractContextManager[object]]
) -> Callable[[Operation[P]], Operation[P]]:
    def decorate(function: Operation[P]) -> Operation[P]:
        @wraps(function)
        def run(act: Act, /, *args: P.args, **kwargs: P.kwargs) -> UUID:
            if right:
                act.require(right)
            keyed = act.idempotency
            try:
                with frame(act.department.id), customs.override(act.department.customs):
                    record = act.done_before() or function(act, *args, **kwargs)
                    if keyed:
                        act.keep_answer(keyed.key, record)
                    return record
            except Refusal:
                # Without the lock, a twin of this request may have finished meanwhile.
                if earlier := act.done_before():
                    return earlier
                raise

        return run

    return decorate
