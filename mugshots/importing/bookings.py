"""One booking from its rows. A value that cannot be read is flagged, and costs nothing else."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar

from mugshots.core import aliases, keys, limits
from mugshots.core.marks import MAX_MARKS
from mugshots.core.strangers import is_stranger
from mugshots.events.records import BookingDetails, Mark, OffenderDetails
from mugshots.importing import ages, codes, dates, mark_words, measures, person_names
from mugshots.importing.columns import LABELS
from mugshots.importing.identifiers import number_in, person_id_in
from mugshots.importing.tables import Row, is_footer

T = TypeVar("T")
_LONGEST = {"booking_number": limits.BOOKING_NUMBER_LENGTH, "person_id": limits.PERSON_ID_LENGTH}
# The columns in which two people under one booking number would differ.
_WHO = ("given_names", "name", "surname", "sex", "birth_year", "age", "race", "height")
_MOST_COMPARED = 50
# Programs write nan, NaN and NaT for an empty cell.
_NICKNAMES = ("Nan", "NAN", "Nat", "NAT")
_YEAR = re.compile(r"(\d{1,4})(?:[.,]0+)?")
_WHOLE_FEET = re.compile(r"[4-7](?:[.,]0+)?")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """How one file is to be read."""

    headers: Sequence[str]
    # The places of each field's columns.
    places: Mapping[str, Sequence[int]]
    date_styles: Mapping[str, dates.DateStyle]
    weight_unit: measures.WeightUnit | None
    today: date
    # When the column of ages was worked out, if that was not at booking.
    ages_stated_on: date | None
    # Booking numbers such as 000000 that this file uses for none.
    stand_ins: Set[str]


@dataclass
class ParsedBooking:
    rows: Sequence[Row]
    person: OffenderDetails
    booking: BookingDetails
    flags: list[str] = field(default_factory=list)
    # Why it cannot be imported. It quotes nothing from the file.
    problem: str = ""

    @property
    def facts(self) -> dict[str, Any]:
        """Null where unknown."""
        said = self.booking.model_dump(exclude={"weight_lb"}) | self.person.model_dump()
        said["flags"] = self.flags
        return {name: None if value == "" else value for name, value in said.items()}


def read_booking(rows: Sequence[Row], layout: Layout) -> ParsedBooking:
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
        if len(places) == len(self.rows) == 1:
            return [self.first[name]] if self.first[name] else []
        return list(dict.fromkeys(row[at] for _, row in self.rows for at in places if row[at]))

    def reading(self) -> ParsedBooking:
        number = number_in(self.text("booking_number"))
        number = "" if number in self.layout.stand_ins else number
        person_id = next(filter(None, map(person_id_in, self.values("person_id"))), "")
        if problem := self.problem(number, person_id):
            person = OffenderDetails(person_id=person_id)
            return ParsedBooking(
                self.rows, person, BookingDetails(booking_number=number), problem=problem
            )
        booked = self.span("booked_on", self.layout.today)
        booked_on = ages.exact(booked)
        born = self.birth(booked_on or self.layout.today)
        birth_date = ages.exact(born)
        person = OffenderDetails(
            person_id=person_id,
            **self.names(),
            birth_date=birth_date,
            birth_year=born[0].year if born and not birth_date and ages.one_year(born) else None,
            sex=self.code("sex", keep=0),
            race=self.code("race", keep=limits.RACE_LENGTH),
        )
        kilograms, pounds = self.read("weight", self.weight) or (None, None)
        booking = BookingDetails(
            booking_number=number,
            booked_on=booked_on,
            age=self.age(born, booked),
            height_cm=self.height(),
            weight_kg=kilograms,
            weight_lb=pounds,
            hair=self.code("hair", keep=limits.COLOUR_LENGTH),
            eyes=self.code("eyes", keep=limits.COLOUR_LENGTH),
            charges=self.cut("charges", "\n".join(self.charges()), limits.CHARGES_LENGTH),
            marks=self.marks(),
            marks_checked=self.code("marks_checked", keep=0) == "yes",
            build=self.code("build", keep=0),
            complexion=self.code("complexion", keep=0),
            facial_hair=self.code("facial_hair", keep=0),
            glasses=self.code("glasses", keep=0),
            aliases=self.aliases(),
        )
        return ParsedBooking(self.rows, person, booking, self.flags)

    def problem(self, number: str, person_id: str) -> str:
        width = len(self.layout.headers)
        if any(len(row) > width for _, row in self.rows):
            return "The row has more cells than the header. A comma may have shifted its columns."
        if any("\0" in "".join(row) for _, row in self.rows):
            return "The row holds a null character."
        if not number and self.text("booking_number"):
            return "The booking number is missing: the cell holds only a stand-in for one."
        if not number:
            return "The booking number is missing."
        alone = width > 1 and sum(map(bool, self.rows[0][1])) == 1
        wordy = alone and (number.count(" ") > 1 or not any(map(str.isdigit, number)))
        if wordy or is_footer(number):
            return "This looks like a title or a total, not a booking."
        for name, text in (("booking_number", number), ("person_id", person_id)):
            if len(text) > _LONGEST[name]:
                return f"{LABELS[name]} is longer than {_LONGEST[name]} characters."
            if _ROUNDED.fullmatch(text):
                return f"{LABELS[name]} was rounded by a spreadsheet. Format its column as text."
        for name in ("person_id", "surname", "name", "birth_date") if len(self.rows) > 1 else ():
            if len({_gist(name, text) for text in self.values(name)} - {""}) > 1:
                return f"Rows with this booking number disagree on: {LABELS[name].lower()}."
        if len(self.rows) > 1 and self.describes_strangers():
            return "Rows with this booking number describe different people."
        return ""

    def describes_strangers(self) -> bool:
        places = [at for name in _WHO for at in self.layout.places.get(name, ())]
        rows = list({tuple(row[1][at] for at in places): row for row in self.rows}.values())
        if len(rows) == 1:
            return False
        said = (_Reader([row], self.layout).reading() for row in rows[:_MOST_COMPARED])
        facts = [each.person.facts(each.booking) for each in said]
        return any(
            is_stranger(one, facts[:at], today=self.layout.today, same_booking=True)
            for at, one in enumerate(facts)
        )

    def flag(self, name: str, text: str, what: str) -> None:
        self.flags.append(f"{LABELS[name]}: “{text[:200]}” {what}.")

    def read(self, name: str, parse: Callable[[str], T], text: str = "") -> T | None:
        text = text or self.text(name)
        if not text:
            return None
        try:
            return parse(text)
        except (ValueError, OverflowError):
            if not codes.says_nothing(text):
                self.flag(name, text, "could not be read")
            return None

    def code(self, name: str, *, keep: int) -> str:
        text = self.text(name)
        if (found := codes.code(name, text)) is None:
            self.flag(name, text, "is not a familiar value")
            return text[:keep]
        return found

    def cut(self, name: str, text: str, longest: int) -> str:
        if len(text) > longest:
            self.flags.append(f"{LABELS[name]}: only the first {longest:,} characters were kept.")
        return text[:longest]

    def names(self) -> dict[str, Any]:
        parts = map(self.text, ("surname", "given_names", "middle_names", "name"))
        surname, given, guessed = person_names.names(*parts)
        if guessed:
            what = "has no comma, so its end was taken as the surname"
            self.flag("name", self.text("name"), what)
        return {
            "surname": self.cut("surname", surname, limits.NAME_LENGTH),
            "given_names": self.cut("given_names", given, limits.NAME_LENGTH),
        }

    def span(self, name: str, latest: date) -> ages.Span | None:
        """A date. Of one that cannot be read, whatever still bears on the person's age."""
        if not (text := self.text(name)):
            return None
        days = self.layout.date_styles[name].days(text, latest)
        if len(days) > 1:
            self.flag(name, text, f"could be {' or '.join(map(str, days))}")
        if days:
            return days[0], days[-1]
        if not codes.says_nothing(text):
            self.flag(name, text, "could not be read")
        year = dates.year_in(text, self.layout.today)
        return ages.year_span(year) if 0 < year <= latest.year else None

    def birth(self, booked_on: date) -> ages.Span | None:
        latest = date(booked_on.year - limits.YOUNGEST, 12, 31)
        text = self.text("birth_date")
        only_year = len(text) < 7 and _YEAR.fullmatch(text) and text[:4].isdigit()
        born = None if only_year else self.span("birth_date", latest)
        if ages.exact(born):
            return born
        year = self.read("birth_year", lambda t: _year(t, latest), text if only_year else "")
        return ages.year_span(year) if year else born

    def age(self, born: ages.Span | None, booked: ages.Span | None) -> int | None:
        if ages.FIELDS.isdisjoint(self.layout.places) and ages.exact(born) and ages.exact(booked):
            return None
        said = {name: self.values(name) for name in ages.FIELDS}
        age = ages.AgeAtBooking(
            born, booked, self.layout.today, self.layout.ages_stated_on, self.flag
        )
        return age.settled(said)

    def height(self) -> int | None:
        feet, inches = self.text("height"), self.text("height_inches")
        if not (text := measures.joined(feet, inches)):
            return None
        if not inches and "height_inches" in self.layout.places and _WHOLE_FEET.fullmatch(feet):
            self.flag("height", feet, "has no inches beside it, and was taken as whole feet")
        places = self.layout.places.get("height")
        in_cm = bool(feet and places and "cm" in self.layout.headers[places[0]].lower())
        return self.read("height", lambda t: measures.height(t, in_cm)[0], text)

    def weight(self, text: str) -> tuple[int, int | None]:
        """Kilograms, and pounds if it was given in them."""
        value, unit = measures.mass(text)
        in_pounds = (unit or self.layout.weight_unit) == "lb"
        return measures.weight(text, self.layout.weight_unit), round(value) if in_pounds else None

    def aliases(self) -> list[str]:
        if not (cells := self.values("aliases")):
            return []
        found = [
            self.cut("aliases", alias, limits.NAME_LENGTH)
            for alias in aliases.listed_in(cells)
            if alias in _NICKNAMES or not codes.says_nothing(alias)
        ]
        if len(found) > aliases.MOST:
            self.flags.append(f"{LABELS['aliases']}: only the first {aliases.MOST} were kept.")
        return found[: aliases.MOST]

    def charges(self) -> list[str]:
        cells = (cell.replace("\r\n", "\n").replace("\r", "\n") for cell in self.values("charges"))
        return [cell for cell in cells if not codes.says_nothing(cell)]

    def marks(self) -> list[Mark]:
        found = [
            mark
            for at in self.layout.places.get("marks", ())
            for _, row in self.rows
            for mark in mark_words.marks(row[at], self.layout.headers[at])
        ]
        found = list(dict.fromkeys(found))
        if len(found) > MAX_MARKS:
            self.flags.append(f"{LABELS['marks']}: only the first {MAX_MARKS} were kept.")
        return found[:MAX_MARKS]


def _year(text: str, latest: date) -> int:
    if not (found := _YEAR.fullmatch(text)):
        raise ValueError
    year = dates.DateParts(int(found[1]), 1, 1).on(None, latest).year
    if not dates.EARLIEST.year < year <= latest.year:
        raise ValueError
    return year


def _gist(name: str, text: str) -> object:
    if name == "birth_date":
        return "" if codes.says_nothing(text) else dates.typed(text) or text.lstrip("0")
    if name == "person_id":
        return keys.identifier(person_id_in(text))
    return keys.folded(text.partition(",")[0])
