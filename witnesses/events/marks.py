from ledger.registry import Event


class MarksChanged(Event, name="witnesses.marks_changed"):
    """The "Looks similar" ticks of a page that has no answer yet. Its answer has the last word."""

    number: int
    # Places on the page.
    ticked: tuple[int, ...]
    unticked: tuple[int, ...]

    def sentence(self) -> str:
        changes = " and ".join(
            f"{did} photo {', '.join(map(str, places))}"
            for did, places in (
                ("ticked “Looks similar” under", self.ticked),
                ("took the “Looks similar” tick off", self.unticked),
            )
            if places
        )
        return f"On page {self.number}, the witness {changes}."
