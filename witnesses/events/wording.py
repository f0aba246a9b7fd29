from ledger.registry import Event, Value


class WordingText(Value):
    """One statement a line."""

    viewing: str = ""
    viewing_in_spanish: str = ""
    lineup: str = ""
    lineup_in_spanish: str = ""


class WordingPublished(Event, name="witnesses.wording_published"):
    number: int
    text: WordingText

    def sentence(self) -> str:
        return f"Wording {self.number} of the department’s own instructions came into use."
