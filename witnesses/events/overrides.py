"""An override for a lineup is for its photos as they stood when it was asked for."""

from uuid import UUID

from ledger.registry import Event
from witnesses.events.cases import OverrideRequested


class LineupOverrideRequested(OverrideRequested, name="witnesses.override_requested", schema=2):
    lineup: UUID


class OverrideLapsed(Event, name="witnesses.override_lapsed"):
    def sentence(self) -> str:
        return "The override lapsed unused, because its lineup was changed or discarded."
