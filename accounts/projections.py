from typing import Any

from django.db.models import F

from accounts import events
from accounts.models import Access, Department, User
from ledger.registry import Record, projects


@projects(events.DepartmentFounded)
def department_founded(record: Record[events.DepartmentFounded]) -> None:
    event = record.event
    Department.objects.create(
        id=record.chain, slug=event.slug, demo=event.demo, **event.policy.model_dump()
    )


@projects(events.PolicyChanged)
def policy_changed(record: Record[events.PolicyChanged]) -> None:
    Department.objects.filter(id=record.chain).update(**record.event.policy.model_dump())


@projects(events.CustomsChanged)
def customs_changed(record: Record[events.CustomsChanged]) -> None:
    Department.objects.filter(id=record.chain).update(**record.event.customs.model_dump())


@projects(events.UserAdded)
def user_added(record: Record[events.UserAdded]) -> None:
    User.objects.create(**User.origin(record), **record.event.details.model_dump())


@projects(events.UserChanged)
def user_changed(record: Record[events.UserChanged]) -> None:
    details = record.event.details
    epoch = F("sign_in_epoch") if details.is_active else record.position
    User.objects.filter(id=record.stream).update(**details.model_dump(), sign_in_epoch=epoch)


@projects(events.SecondFactorReset)
def second_factor_reset(record: Record[events.SecondFactorReset]) -> None:
    User.objects.filter(id=record.stream).update(sign_in_epoch=record.position)


@projects(events.SignedIn, events.AccountUnlocked)
def failures_forgiven(record: Record[Any]) -> None:
    User.objects.filter(id=record.event.user).update(failed_sign_ins=0, locked=False)


@projects(events.SignInFailed)
def sign_in_failed(record: Record[events.SignInFailed]) -> None:
    user = User.objects.filter(id=record.event.user)
    user.update(failed_sign_ins=F("failed_sign_ins") + 1, locked=record.event.locks)


@projects(events.Restored, events.Reopened)
def restored_or_reopened(record: Record[Any]) -> None:
    closed = isinstance(record.event, events.Restored)
    Department.objects.filter(id=record.chain).update(awaiting_journal=closed)


@projects(events.Accessed)
def accessed(record: Record[events.Accessed]) -> None:
    Access.objects.create(**Access.origin(record), user_id=record.actor, **dict(record.event))
