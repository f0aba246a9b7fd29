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


@projects(events.UserAdded)
def user_added(record: Record[events.UserAdded]) -> None:
    User.objects.create(**User.origin(record), **record.event.details.model_dump())


@projects(events.UserChanged)
def user_changed(record: Record[events.UserChanged]) -> None:
    User.objects.filter(id=record.stream).update(**record.event.details.model_dump())


@projects(events.Accessed)
def accessed(record: Record[events.Accessed]) -> None:
    Access.objects.create(**Access.origin(record), user_id=record.actor, **dict(record.event))
