from ledger.registry import Event


class FeedSet(Event, name="feed.set"):
    on: bool
    late_after_hours: int

    def sentence(self) -> str:
        if not self.on:
            return "The feed was turned off."
        return f"The feed was set to run, and to be late after {self.late_after_hours} hours."


class FilesTaken(Event, name="feed.files_taken"):
    files: int

    def sentence(self) -> str:
        return f"Files were taken from the watched folder: {self.files:,}."


class AdministratorsWarned(Event, name="feed.administrators_warned"):
    def sentence(self) -> str:
        return "The administrators were mailed a warning about the feed."
