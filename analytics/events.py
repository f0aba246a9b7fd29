from datetime import date
from typing import Any

from ledger.registry import Event


class RunStarted(Event, name="analytics.run_started"):
    night: date

    def sentence(self) -> str:
        return f"The nightly run for {self.night} started."


class RunCompleted(Event, name="analytics.run_completed"):
    summary: str
    # The evidence was read as of this position.
    ledger_position: int
    feature_keys: list[str]
    report: dict[str, Any]
    selection: dict[str, Any]
    model_trial: dict[str, Any]

    def sentence(self) -> str:
        return f"The nightly run completed. {self.summary}"


class RunFailed(Event, name="analytics.run_failed"):
    summary: str

    def sentence(self) -> str:
        return f"The nightly run failed. {self.summary}"
