from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import DepartmentRecord, User
from mugshots.core.limits import ORDER_REFERENCE_LENGTH


class Order(DepartmentRecord):
    """What was done under a court's or the department's order. It names no offender."""

    class Kind(models.TextChoices):
        SEALED = "sealed"
        UNSEALED = "unsealed"
        DISCLOSED = "disclosed"
        HELD = "held", "Expungement on legal hold"
        EXPUNGED = "expunged"

    kind = models.CharField("action", max_length=16, choices=Kind)
    reference = models.CharField("order's reference", max_length=ORDER_REFERENCE_LENGTH)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The offender or the booking that the order names.
    subject = models.UUIDField(db_index=True)
    bookings = ArrayField(models.UUIDField())
    # The rest of the event, for the certificate.
    details = models.JSONField()

    class Meta(DepartmentRecord.Meta):
        verbose_name_plural = "sealing and expungement"

    def __str__(self) -> str:
        return f"Order {self.reference}"


class Tombstone(DepartmentRecord):
    """Stands under the id of an expunged offender, booking or photo, for the pages that held it."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="+", db_index=False)
