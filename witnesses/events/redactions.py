from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText


class Blackout(Value):
    """Characters of one text in a row, by offset. The words themselves are never kept."""

    row: UUID
    # The column, then any keys within it, with dots between.
    path: str
    places: tuple[int, ...]


class TextRedacted(Event, name="witnesses.text_redacted"):
    """In the stream of a case or a drill. It settles the order's flag there."""

    # The same when it is carried out again after a restore.
    id: UUID
    reference: str
    removed: int
    kept: int
    # Why any mention was kept.
    reason: TypedText
    # Only in events that Mugbook 0.1 wrote.
    blackouts: tuple[Blackout, ...] = ()

    def sentence(self) -> str:
        kept = f" Kept: {self.kept}, for this reason: “{self.reason}”" * bool(self.kept)
        return (
            f"Text was redacted under expungement order {self.reference}. "
            f"Mentions of a name blacked out: {self.removed}.{kept}"
        )


class PackWordsHidden(Event, name="witnesses.pack_words_hidden"):
    """The words that the case's redacted packs hide from now on, beside witnesses' details."""

    words: tuple[TypedText, ...]

    def sentence(self) -> str:
        words = ", ".join(f"“{word}”" for word in self.words)
        return f"Further words to hide in a redacted pack were chosen: {words or 'none'}."
