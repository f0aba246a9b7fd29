from django.db import models

from accounts.models import Department, DepartmentRecord, User
from ledger.models import Projection

# OpenID Connect's limit on a subject.
CLAIM_LENGTH = 255


class SignOnLink(DepartmentRecord):
    """Ties an account to the provider's lasting name for a person: its issuer and subject."""

    user = models.ForeignKey(User, models.PROTECT, related_name="sign_on_links")
    issuer = models.TextField()
    # Not unique here: departments are replayed in turn, and a subject may have moved between them.
    subject = models.CharField(max_length=CLAIM_LENGTH, db_index=True)
    name = models.CharField("known to the provider as", max_length=CLAIM_LENGTH)
    proof = models.TextField("linked on proof of")
    undone_at = models.DateTimeField("undone", null=True, blank=True)

    class Meta(DepartmentRecord.Meta):
        verbose_name = "single sign-on link"

    def __str__(self) -> str:
        return f"Link of {self.user}"


class AcceptedProvider(Projection):
    """The one provider whose second factor a department takes in place of its own."""

    department = models.OneToOneField(
        Department, models.PROTECT, primary_key=True, related_name="+"
    )
    issuer = models.TextField()

    def __str__(self) -> str:
        return self.issuer


class FailedSignIn(models.Model):
    """Not a projection: a stranger can cause one, and must not be able to fill the ledger."""

    at = models.DateTimeField("when")
    # Empty where no account was reached. Every department's administrators read those.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    reason = models.TextField()

    class Meta:
        verbose_name = "failed sign-in"

    def __str__(self) -> str:
        return self.reason
