from typing import Any
from uuid import UUID

from ledger.registry import Event


class ChainOpened(Event, name="ledger.chain_opened"):
    """On the installation's chain, so that the loss of a whole chain shows."""

    def sentence(self) -> str:
        return "A department's chain was opened."


class PayloadsErased(Event, name="ledger.payloads_erased"):
    """The only warrant for a missing payload. The database's trigger reads `positions`."""

    order: str
    streams: tuple[UUID, ...]
    positions: tuple[int, ...]

    def sentence(self) -> str:
        return f"The contents of {len(self.positions)} events were erased under order {self.order}."


class PayloadRestated(Event, name="ledger.payload_restated"):
    """Stands in for an erased payload of its own stream: the same, less an expunged detail."""

    order: str
    position: int
    payload: dict[str, Any]

    def sentence(self) -> str:
        if not self.order:
            return f"Event {self.position} was restated."
        return f"Details were taken out of event {self.position} under order {self.order}."
