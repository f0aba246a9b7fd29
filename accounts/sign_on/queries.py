from django.conf import settings
from django.db.models import Q, QuerySet

from accounts.models import Department, User
from accounts.sign_on.models import AcceptedProvider, FailedSignIn, SignOnLink


def issuer() -> str:
    """Empty without single sign-on. A token from any other issuer is refused before it is read."""
    address = settings.OIDC.get("server_metadata_url", "")
    return address.removesuffix("/.well-known/openid-configuration")


def links_in_force() -> QuerySet[SignOnLink]:
    return SignOnLink.objects.filter(issuer=issuer(), undone_at=None).order_by("created_at")


def linked_user(subject: str) -> User | None:
    link = links_in_force().filter(subject=subject).select_related("user__department").first()
    return link.user if link else None


def acceptances() -> QuerySet[AcceptedProvider]:
    return AcceptedProvider.objects.filter(issuer=issuer())


def accepts_provider_factor(department: Department) -> bool:
    return acceptances().filter(department=department).exists()


def failed_sign_ins(department: Department) -> QuerySet[FailedSignIn]:
    failures = FailedSignIn.objects.select_related("user")
    return failures.filter(Q(user=None) | Q(user__department=department))
