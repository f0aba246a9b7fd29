from accounts.models import User
from accounts.sign_on import events
from accounts.sign_on.models import AcceptedProvider, SignOnLink
from ledger.registry import Record, projects


@projects(events.SignOnLinked)
def linked(record: Record[events.SignOnLinked]) -> None:
    details = record.event.model_dump(exclude={"user"})
    SignOnLink.objects.create(**SignOnLink.origin(record), user_id=record.event.user, **details)


@projects(events.SignOnLinkUndone)
def link_undone(record: Record[events.SignOnLinkUndone]) -> None:
    SignOnLink.objects.filter(id=record.stream).update(undone_at=record.at)
    User.objects.filter(id=record.event.user).update(sign_in_epoch=record.position)


@projects(events.ProviderFactorDecided)
def provider_factor_decided(record: Record[events.ProviderFactorDecided]) -> None:
    AcceptedProvider.objects.filter(department=record.chain).delete()
    if record.event.accepted:
        AcceptedProvider.objects.create(department_id=record.chain, issuer=record.event.issuer)
