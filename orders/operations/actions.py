"""Carrying out an order by the name of its action, for the admin and the API alike."""

from uuid import UUID

from accounts.acts import Act
from orders.operations import expungement, sealing

_WITHOUT_A_REASON = {"seal": sealing.seal, "unseal": sealing.unseal, "disclose": sealing.disclose}
ACTIONS = (*_WITHOUT_A_REASON, "hold", "expunge")


def carry_out(act: Act, *, action: str, subject: UUID, reference: str, reason: str) -> UUID:
    """`reason` is for a hold, or for expunging in spite of one."""
    if action == "hold":
        return expungement.hold(act, subject=subject, reference=reference, reason=reason)
    if action == "expunge":
        return expungement.expunge(act, subject=subject, reference=reference, despite_hold=reason)
    return _WITHOUT_A_REASON[action](act, subject=subject, reference=reference)
