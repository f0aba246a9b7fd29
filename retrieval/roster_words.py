"""The roster's part in an explanation, in words."""

from collections.abc import Sequence
from datetime import date

from accounts import customs
from mugshots.core import looks
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.records import label
from retrieval.core.particulars import YEAR, Clue
from retrieval.core.records import UNKNOWN_DATE, Photos
from retrieval.core.roster import Roster
from retrieval.filters import day_number
from retrieval.particulars import Particulars, SeenMark, span
from retrieval.past_records import PastRecord

_SEXES = {"M": "male", "F": "female"}


def of_scale(roster: Roster, key: str, photos: Photos, record: PastRecord) -> str:
    """What bore on one scale. `record` is that of the first of the photos."""
    booking, usual = record.booking, customs.current()
    return "; ".join(
        f"{usual.weight(booking.weight_kg)} at {usual.height(booking.height_cm)}"
        if source.field == "weight"
        else f"{label(source.field)}: {looks.in_words(getattr(booking, source.field))}"
        for source in roster.errors.sources
        if source.key == key and source.levels[source.classes(photos)[0]]
    )


def of_clue(clue: Clue, records: Sequence[PastRecord], incident: date) -> str:
    own = records[0].entry
    if clue.topic == "sex":
        return _SEXES.get(own.sex, "")
    if clue.topic == "age":
        oldest, youngest = (int((day_number(incident) - day) / YEAR) for day in own.born)
        return "" if UNKNOWN_DATE in own.born else f"{span((youngest, oldest))} at the incident"
    if clue.topic == "height":
        height = own.height_cm or max(each.booking.height_cm or 0 for each in records)
        return customs.current().height(height)
    marks = (mark for each in records for mark in each.entry.marks if mark[0] == clue.topic)
    found = "; ".join(str(SeenMark(kind=kind, place=place)) for kind, place in dict.fromkeys(marks))
    return found or ("none, on a complete list" if own.marks_checked else "")


def as_said(clue: Clue, said: Particulars) -> tuple[CatalogueEntry, str]:
    """A heading for the particular, as if it were a feature, and the witness's word on it."""
    if clue.topic == "sex":
        key, title, words = "sex", "Sex", _SEXES[said.sex]
    elif clue.topic == "age" and said.age:
        key, title, words = "age", "Age in years", span(said.age)
    elif clue.topic == "height" and said.height_cm:
        key, title, words = "height_cm", "Height", customs.current().heights(said.height_cm)
    else:
        key, title = "marks", clue.topic.capitalize()
        words = str(SeenMark(kind=clue.topic, place="".join(clue.places)))
    return CatalogueEntry(key=f"particulars.{key}", label=title, low="", high=""), words
