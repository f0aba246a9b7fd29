from ledger.registry import Event


class PlaceholderServed(Event, name="witnesses.placeholder_served"):
    """The place stays a placeholder for this witness, even if the file is put back."""

    number: int
    place: int

    def sentence(self) -> str:
        return (
            f"The witness was given a placeholder for photo {self.place} of page {self.number}, "
            "because its file was missing or altered."
        )
