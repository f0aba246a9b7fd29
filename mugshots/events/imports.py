"""Counts alone. Rows, reports and file names stay out of the ledger."""

from datetime import datetime

from ledger.registry import Event


class ImportUploaded(Event, name="mugshots.import_uploaded"):
    kind: str

    def sentence(self) -> str:
        return (
            f"Files were uploaded, to import {'a roster' if self.kind == 'roster' else self.kind}."
        )


class ImportArrived(Event, name="mugshots.import_arrived"):
    written_at: datetime
    # A keyed hash of a roster, by which a repeat of it is known. Empty for photos.
    digest: str

    def sentence(self) -> str:
        return f"{'A file' if self.digest else 'Photos'} came through the feed."


class ImportInterrupted(Event, name="mugshots.import_interrupted"):
    def sentence(self) -> str:
        return "An expungement interrupted the import, which the feed will start again."


class ImportConfirmed(Event, name="mugshots.import_confirmed"):
    def sentence(self) -> str:
        return "The import was started."


class ImportStopped(Event, name="mugshots.import_stopped"):
    def sentence(self) -> str:
        return "The import stopped before its end."


class ImportDiscarded(Event, name="mugshots.import_discarded"):
    def sentence(self) -> str:
        return "The import was discarded, and its files were deleted."


class ImportFinished(Event, name="mugshots.import_finished"):
    kind: str
    counts: dict[str, int]

    def sentence(self) -> str:
        return f"The import finished: {summary(self.counts)}."


class MappingSaved(Event, name="mugshots.mapping_saved"):
    fields: tuple[str, ...]
    date_order: str | None
    weight_unit: str | None

    def sentence(self) -> str:
        return f"A way to read rosters of {len(self.fields)} columns was saved."


class MappingSavedWithEncoding(MappingSaved, name="mugshots.mapping_saved", schema=2):
    encoding: str
    # For ANSI/NIST alone: the fields' numbers or elements' names, which never name anyone.
    headers: tuple[str, ...]


def summary(counts: dict[str, int]) -> str:
    def said(prefix: str, *outcomes: str) -> str:
        return ", ".join(f"{n:,} {word}" for word in outcomes if (n := counts.get(prefix + word)))

    rows = said("", "created", "updated", "unchanged", "rejected", "flagged")
    photos = said("photos_", "added", "unchanged", "rejected")
    if others := counts.get("photos_other"):
        rest = said("photos_", "unchanged", "rejected")
        kept = f"{others:,} kept out of searches as profiles, marks or other pictures"
        photos = ", ".join(filter(None, [f"{counts.get('photos_added', 0):,} added", rest, kept]))
    return "; ".join(filter(None, [rows, photos and f"photos: {photos}"])) or "nothing to import"
