"""Keeping former names in step. This runs after the handlers of what it reads."""

from collections.abc import Sequence
from typing import Any

from ledger.registry import Record, projects_many
from mugshots.events.records import OFFENDER_CORRECTIONS, OffenderReopened
from mugshots.search import former_names


@projects_many(*OFFENDER_CORRECTIONS, OffenderReopened)
def offenders_corrected(records: Sequence[Record[Any]]) -> None:
    former_names.refresh(records[0].chain, {record.stream for record in records})
