"""One booking from its rows. A value that cannot be read is flagged, and costs nothing else."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar

from mugshots.core import keys
from mugshots.core.marks import MAX_MARKS
from mugshots.events import BookingDetails, Mark, OffenderDetails
from mugshots.importing import dates, measures, words
from mugshots.importing.columns import LABELS
from mugshots.importing.tables import Row

T = TypeVar("T")
# Jail systems put 1 January 1900 where they know no date.
EARLIEST = date(1900, 1, 2)
YOUNGEST = 5
_LONGEST = {"booking_number": 255, "person_id": 100}
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_WHOLE = re.compile(r"(\d+)(?:[.,]0+)?\s*(?:y|yo|yrs?|years?)?\.?", re.IGNORECASE)
_FOOTER = re.compile(
    r"(?:#\s|(?:grand |sub)?totals?\b|page \d|printed\b|generated\b|exported\b|end of\b|sum\b|"
    r"source:|notes?:|count:|\(?\d+ (?:rows?|records?|bookings?)\b|-{3,}|={3,})",
    re.IGNORECASE,
)
_SPOILT = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|#+)|n/?a|null|none|unknown|\W+", re.I)


@dataclass(frozen=True)
class Layout:
    """How one file is to be read."""

    headers: Sequence[str]
    # The places of each field's columns.
    places: Mapping[str, Sequence[int]]
    date_orders: Mapping[str, dates.Order | None]
    weight_unit: measures.WeightUnit | None
    today: date


@dataclass
class Reading:
    rows: Sequence[Row]
    person: OffenderDetails
    booking: BookingDetails
    flags: list[str] = field(default_factory=list)
    photos: list[str] = field(default_factory=list)
    # Why it cannot be imported. It quotes nothing from the file.
    problem: str = ""

    @property
    def facts(self) -> dict[str, Any]:
        """Null where unknown."""
        said = self.booking.model_dump() | self.person.model_dump() | {"flags": self.flags}
        return {name: None if value == "" else value for name, value in said.items()}


def number_in(text: str) -> str:
    """An identifier, without the ".0" that it gains by passing through a column of decimals."""
    text = text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text
    return "" if _SPOILT.fullmatch(text) else " ".join(text.split())


def read_booking(rows: Sequence[Row], layout: Layout) -> Reading:
    return _Reader(rows, layout).reading()


class _Reader:
    def __init__(self, rows: Sequence[Row], layout: Layout) -> None:
        self.rows, self.layout, self.flags = rows, layout, list[str]()
        # The first value of each field, or "". With a row per charge, most have only one.
        self.first = defaultdict(
            str, {name: rows[0][1][at[0]] for name, at in layout.places.items()}
        )
        self.text = self.first.__getitem__
        for name in layout.places if len(rows) > 1 else ():
            self.first[name] = next(iter(self.values(name)), "")

    def values(self, name: str) -> list[str]:
        """Every distinct one."""
        if not (places := self.layout.places.get(name)):
            return []
        return list(dict.fromkeys(row[at] for _, row in self.rows for at in places if row[at]))

    def reading(self) -> Reading:
        number, person_id = number_in(self.text("booking_number")), self.person_id()
        if problem := self.problem(number, person_id):
            person = OffenderDetails(person_id=person_id)
            return Reading(
                self.rows, person, BookingDetails(booking_number=number), problem=problem
            )
        booked_on = self.read("booked_on", lambda t: self.day("booked_on", t, self.layout.today))
        person = OffenderDetails(
            person_id=person_id,
            **self.names(),
            **self.birth(booked_on or self.layout.today),
            sex=self.code("sex", keep=0),
            race=self.code("race", keep=100),
        )
        booking = BookingDetails(
            booking_number=number,
            booked_on=booked_on,
            age=self.read("age", lambda text: _whole(text, YOUNGEST, 120)),
            height_cm=self.height(),
            weight_kg=self.read("weight", lambda t: measures.weight(t, self.layout.weight_unit)),
            hair=self.code("hair", keep=50),
            eyes=self.code("eyes", keep=50),
            charges=self.cut("charges", "\n".join(self.charges()), 5000),
            marks=self.marks(),
            marks_checked=self.code("marks_checked", keep=0) == "yes",
        )
        names = (re.split(r"\s*[;|\n]\s*", cell) for cell in self.values("photo"))
        photos = [name for some in names for name in some if not words.says_nothing(name)]
        return Reading(self.rows, person, booking, self.flags, photos)

    def problem(self, number: str, person_id: str) -> str:
        width = len(self.layout.headers)
        if any(len(row) > width for _, row in self.rows):
            return "The row has more cells than the header. A comma may have shifted its columns."
        if any("\0" in "".join(row) for _, row in self.rows):
            return "The row holds a null character."
        if not number:
            return "The booking number is missing."
        alone = width > 1 and sum(map(bool, self.rows[0][1])) == 1
        wordy = alone and number.count(" ") > 1
        if wordy or _FOOTER.match(number):
            return "This looks like a title or a total, not a booking."
        for name, text in (("booking_number", number), ("person_id", person_id)):
            if len(text) > _LONGEST[name]:
                return f"{LABELS[name]} is longer than {_LONGEST[name]} characters."
            if _ROUNDED.fullmatch(text):
                return f"{LABELS[name]} was rounded by a spreadsheet. Format its column as text."
        for name in ("person_id", "surname", "name", "birth_date") if len(self.rows) > 1 else ():
            if len({_gist(name, text) for text in self.values(name)}) > 1:
                return f"Rows with this booking number disagree on: {LABELS[name].lower()}."
        return ""

    def person_id(self) -> str:
        """A stand-in such as "unknown" or 000000 would join strangers into one person."""
        text = number_in(self.text("person_id"))
        return "" if re.fullmatch(r"[0\W]*|9{5,}|x+|unk|tbd|pending|new", text.lower()) else text

    def flag(self, name: str, text: str, what: str) -> None:
        self.flags.append(f"{LABELS[name]}: “{text[:200]}” {what}.")

    def read(self, name: str, parse: Callable[[str], T], text: str = "") -> T | None:
        text = text or self.text(name)
        if not text:
            return None
        try:
            return parse(text)
        except (ValueError, OverflowError):
            if not words.says_nothing(text):
                self.flag(name, text, "could not be read")
            return None

    def code(self, name: str, *, keep: int) -> str:
        text = self.text(name)
        if (found := words.code(name, text)) is None:
            self.flag(name, text, "is not a familiar value")
            return text[:keep]
        return found

    def cut(self, name: str, text: str, longest: int) -> str:
        if len(text) > longest:
            self.flags.append(f"{LABELS[name]}: only the first {longest:,} characters were kept.")
        return text[:longest]

    def names(self) -> dict[str, Any]:
        surname, whole = self.text("surname"), self.text("name")
        given = f"{self.text('given_names')} {self.text('middle_names')}"
        if whole and not surname:
            surname, given = (whole, given) if given.strip() else words.split_name(whole)
            if given and "," not in whole and surname != whole:
                self.flag("name", whole, "has no comma, so its end was taken as the surname")
        elif whole and not given.strip():
            given = words.split_name(whole)[1] if surname in whole else whole
        return {
            "surname": self.cut("surname", _tidy(surname), 200),
            "given_names": self.cut("given_names", _tidy(given), 200),
        }

    def day(self, name: str, text: str, latest: date) -> date:
        found = dates.typed(text)
        day = found and found.on(self.layout.date_orders[name], latest)
        if not (day and EARLIEST <= day <= latest):
            raise ValueError
        return day

    def birth(self, booked_on: date) -> dict[str, Any]:
        latest = date(booked_on.year - YOUNGEST, 12, 31)
        text = self.text("birth_date")
        only_year = len(number_in(text)) == 4 and text[:4].isdigit()
        born = (
            None
            if only_year
            else self.read("birth_date", lambda t: self.day("birth_date", t, latest))
        )

        def year(text: str) -> int:
            return dates.Typed(_whole(text, 0, latest.year), 1, 1).on(None, latest).year

        found = None if born else self.read("birth_year", year, text if only_year else "")
        if found and found <= EARLIEST.year:
            self.flag("birth_year", str(found), "could not be read")
            found = None
        return {"birth_date": born, "birth_year": found}

    def height(self) -> int | None:
        text, inches = self.text("height"), self.text("height_inches")
        if inches and len(text) == 1:
            text = f"{text}'{inches}"
        places = self.layout.places.get("height")
        in_cm = bool(text and places and "cm" in self.layout.headers[places[0]].lower())
        return self.read("height", lambda t: measures.height(t, in_cm)[0], text or inches)

    def charges(self) -> list[str]:
        cells = (re.sub(r"\r\n?", "\n", cell) for cell in self.values("charges"))
        return [cell for cell in cells if not words.says_nothing(cell)]

    def marks(self) -> list[Mark]:
        found = [
            mark
            for at in self.layout.places.get("marks", ())
            for _, row in self.rows
            if not words.says_nothing(row[at]) and row[at].lower() not in ("no", "n")
            for mark in words.marks(row[at], self.layout.headers[at])
        ]
        found = list(dict.fromkeys(found))
        if len(found) > MAX_MARKS:
            self.flags.append(f"{LABELS['marks']}: only the first {MAX_MARKS} were kept.")
        return found[:MAX_MARKS]


def _tidy(name: str) -> str:
    return " ".join(name.replace("’", "'").split())


def _whole(text: str, lowest: int, highest: int) -> int:
    found = _WHOLE.fullmatch(text)
    if not (found and lowest <= int(found[1]) <= highest):
        raise ValueError
    return int(found[1])


def _gist(name: str, text: str) -> object:
    if name == "birth_date":
        return dates.typed(text)
    return keys.identifier(text) if name == "person_id" else keys.folded(text.partition(",")[0])
