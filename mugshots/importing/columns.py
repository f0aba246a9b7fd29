"""What a roster's columns can mean, and the headers by which each is known."""

import re
from collections.abc import Mapping, Sequence
from itertools import product

from ledger.refusals import Invalid
from mugshots.core.keys import folded


def _each(*parts: str) -> str:
    """Every header that takes one of the choices in each part."""
    return "|".join(map(" ".join, product(*(part.split("|") for part in parts))))


def _photos_of(views: str) -> str:
    return f"{_each(views, _PICTURE, _FILE)}|{_each(_PICTURE, views)}"


_NUMBER = "number|no|num|nbr|id"
_BOOKING = "booking|book|bkg|book in|intake|admit|admission|arrest"
_PICTURE = "photo|photos|photograph|image|img|picture|pic|mugshot|mug"
_FILE = "|file|file name|name|path"
_CODED = "|code|cd|desc|description"

# For each field: its label, then its usual headers, the surest first.
_FIELDS = {
    "booking_number": (
        "Booking number",
        _each("booking|book|bkg|book in", _NUMBER),
        "booking ref|booking reference|booking|book|bkg",
        _each("arrest|custody|intake|admission", _NUMBER),
        "custody record",
    ),
    "person_id": (
        "Person ID",
        _each("person|offender", _NUMBER),
        _each("sid|state id|mni", f"|{_NUMBER}"),
        "master name number|name id",
        _each("inmate|jacket|so|subject|arrestee|defendant|detainee|prisoner", _NUMBER),
        "jacket|spn|pnc id|fps number|2.015",
    ),
    "surname": ("Surname", "last name|family name|lname|name last|last|last nm"),
    "given_names": (
        "Given names",
        "given name|first name|first names|forename|forenames|fname|name first|first|first nm",
        "first middle|first middle name|first and middle names",
    ),
    "middle_names": (
        "Middle names",
        "middle name|middle|mname|name middle|mid name|middle nm|middle initial|middle init|mi",
    ),
    "name": (
        "Whole name (LAST, FIRST)",
        "full name|inmate name|offender name|arrestee name|defendant name|subject name",
        _each("name|", "last first|last first middle|last first mi"),
        "inmate|defendant|arrestee|2.018",
    ),
    "aliases": (
        "Aliases",
        _each("|known|other", "aka|akas|alias|aliases", "|name|names|list"),
        _each("aka|alias|aliases", "|or|and", "aka|alias|nickname|nicknames|moniker|monikers"),
        _each("aka|alias", "last|first|last name|first name|surname|full name"),
        _each("other|former|previous|prior|maiden|alternate|alternative|assumed", "name|names"),
        "also known as|known as|goes by|other names used|nickname|nicknames|moniker|monikers",
        # "Street name" is part of an address.
        "street names|gang name|gang moniker|apodo|2.019",
    ),
    "birth_date": ("Date of birth", "dob|birthday|born|birth|birth dt|date birth|bdate|2.022"),
    "birth_year": ("Year of birth", "yob|year born|birth yr|dob year"),
    "age": (
        "Age at booking",
        _each("age at|age at time of|age on", _BOOKING, "|date"),
        _each(_BOOKING, "age"),
        "age when booked|age booked|stated age|age|age years|age yrs|age in years",
        "age at offense|age at offence|approx age|approximate age|estimated age",
    ),
    "current_age": ("Age when the file was made", "age current|age now|age today|present age"),
    "juvenile": (
        "Juvenile or adult",
        _each("|is", "juvenile|juv|minor", "|flag|ind|indicator|status|yn"),
        _each("adult|a", "|or", "juvenile|juv|j"),
        "juvenile adult|under 18|age group|age range|age category|age band|2.023",
    ),
    "booked_on": (
        "Booking date",
        "date booked|date of booking|booked|booked at",
        _each(f"booked|{_BOOKING}", "date|date time|date and time|dt|dttm|timestamp"),
        _each("date|date time|date of", f"booked|admitted|arrested|{_BOOKING}"),
        "booking time|2.045",
    ),
    "sex": ("Sex", _each("sex|gender", _CODED), "sex gender|2.024"),
    "race": ("Recorded race", "rac", _each("race|race ethnicity|ethnicity", _CODED), "2.025"),
    "height": (
        "Height",
        _each("height|hgt|ht", "|cm|m|ft|feet|ft in|in cm|in feet"),
        "feet|2.027",
    ),
    "height_inches": (
        "Height, inches",
        _each("height|hgt|ht", "in|inch|inches|in inches"),
        "inches",
    ),
    "weight": ("Weight", _each("weight|wgt|wt", "|in", "|kg|lb|lbs|pounds"), "2.029"),
    "hair": ("Hair", _each("hair", "|color|colour", _CODED), "hai|2.032"),
    "eyes": ("Eyes", _each("eye|eyes", "|color|colour", _CODED), "2.031"),
    "build": ("Build", _each("build|body build|body type|physique", _CODED)),
    "complexion": (
        "Complexion",
        _each("complexion|skin tone|skin|skin color|skin colour", _CODED),
        "skn|cmplx|compl",
    ),
    "facial_hair": ("Facial hair", _each("facial hair|face hair", f"{_CODED}|type"), "beard"),
    "glasses": ("Glasses", _each("|wears", "glasses|eyeglasses|spectacles|eyewear", "|yn|flag")),
    "charges": (
        "Charges",
        _each("charge|charges|offense|offence|offenses|offences", "|description|desc|literal"),
        "2.047",
    ),
    "marks": (
        "Scars, marks and tattoos",
        _each("smt|smts|scars marks tattoos|tattoos|tattoo|scars|scar", "|desc|description"),
        _each("scars|marks|tattoos", "|and", "scars|marks|tattoos"),
        "identifying marks|distinguishing marks|2.026",
    ),
    "marks_checked": ("The list of marks is complete", "marks complete"),
    "photo": (
        "Photo's file name",
        _each(_PICTURE, _FILE),
        _photos_of("front|frontal|face"),
        "front view|file name|file",
    ),
    "profile_photo": (
        "Profile photo's file name",
        _photos_of("side|profile|left|right|left profile|right profile|left side|right side"),
        "left profile|right profile|side view",
    ),
    "mark_photo": ("Scar, mark or tattoo photo's file name", _photos_of("tattoo|scar|mark|smt")),
    "other_photo": ("Other photo's file name", _photos_of("other")),
    "photo_kind": ("What the photo shows", _each(_PICTURE, "type|view|kind|pose"), "view|pose"),
}
LABELS = {field: label for field, (label, *_) in _FIELDS.items()}
# These gather every column that is given to them.
MANY = ("aliases", "charges", "marks", "photo", "profile_photo", "mark_photo", "other_photo")


def _ranked() -> dict[str, tuple[int, str]]:
    ranked: dict[str, tuple[int, str]] = {}
    for field, usual in _FIELDS.items():
        for rank, header in enumerate("|".join(usual).split("|"), start=1):
            ranked.setdefault(folded(header), (rank, field))
        ranked.setdefault(folded(field), (0, field))
    return ranked


_RANKED = _ranked()
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|['’]s\b|(?<=[^\d.])\d\d?$")
# "Inmate DOB" is the offender's, whereas "Officer name", "Victim age" and "Inmate file" are not.
_WHOSE = re.compile(
    r"^(?:inmate|offender|arrestee|defendant|detainee|prisoner|subject|suspect|person|booking)"
    r"(?!file)"
)


def meaning(header: str) -> tuple[int, str] | None:
    """How doubtful the match is, and the field. "DOB (mm/dd/yyyy)" and "Charge 2" count."""
    header = header[:200].lstrip("# ").replace("#", " no")
    forms = [folded(header), folded(_ASIDE.sub("", header))]
    for doubt, tried in ((0, forms), (len(_RANKED), [_WHOSE.sub("", form) for form in forms])):
        for form in filter(_RANKED.__contains__, tried):
            rank, field = _RANKED[form]
            return doubt + rank, field
    return None


def is_known(header: str) -> bool:
    return meaning(header) is not None


def mapped(headers: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    """The field of each column, or "" for one that is ignored. `chosen` goes by header."""
    fields: dict[int, str] = {}
    places = {folded(header): index for index, header in enumerate(headers)}
    for header, field in chosen.items():
        index = headers.index(header) if header in headers else places.get(folded(header))
        if index is None:
            raise Invalid(f"The file has no column “{header}”. It has: {', '.join(headers)}.")
        if field and field not in LABELS:
            raise Invalid(f"A column cannot mean “{field}”. Choose from: {', '.join(LABELS)}.")
        if field and field not in MANY and field in fields.values():
            raise Invalid(f"Two columns are both given as “{LABELS[field]}”. Choose one.")
        fields[index] = field
    guesses = ((*found, i) for i, header in enumerate(headers) if (found := meaning(header)))
    for _, field, index in sorted(guesses):
        if index not in fields and (field in MANY or field not in fields.values()):
            fields[index] = field
    return [fields.get(index, "") for index in range(len(headers))]
