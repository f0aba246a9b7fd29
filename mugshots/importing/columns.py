"""What a roster's columns can mean, and the headers by which each is known."""

import re
from collections.abc import Mapping, Sequence

from ledger.refusals import Invalid
from mugshots.core.keys import folded

# For each field: its label, then its usual headers, the surest first.
_FIELDS = {
    "booking_number": (
        "Booking number",
        "booking no|booking num|booking nbr|booking id|book no|book number|book nbr|bkg no|"
        "booking ref|booking reference|booking|book|bkg|arrest number|arrest no|arrest id|"
        "custody number|custody no|custody record|intake number|intake no",
    ),
    "person_id": (
        "Person ID",
        "person number|person no|offender id|offender number|offender no|sid|sid number|sid no|"
        "state id|mni|mni no|master name number|name id|inmate id|inmate number|inmate no|"
        "jacket|jacket number|jacket no|so number|so no|spn|subject id|pnc id|fps number|2.015",
    ),
    "surname": ("Surname", "last name|family name|lname|name last|last|inmate last name"),
    "given_names": (
        "Given names",
        "given name|first name|first names|forename|forenames|fname|name first|first|"
        "inmate first name",
    ),
    "middle_names": ("Middle names", "middle name|middle|mname|name middle|middle initial|mi"),
    "name": (
        "Whole name (LAST, FIRST)",
        "full name|inmate name|offender name|arrestee name|defendant name|subject name|"
        "name last first|last first|inmate|defendant|arrestee|2.018",
    ),
    "birth_date": ("Date of birth", "dob|birthday|born|birth|2.022"),
    "birth_year": ("Year of birth", "yob|year born"),
    "age": ("Age at booking", "age at arrest|booking age|stated age"),
    "booked_on": (
        "Booking date",
        "date booked|book date|booking date time|book date time|booking dt|booked|booked at|"
        "date of booking|intake date|admit date|admission date|arrest date|date of arrest|"
        "arrest date time|date arrested|2.045",
    ),
    "sex": ("Sex", "gender|2.024"),
    "race": ("Recorded race", "rac|race code|race ethnicity|ethnicity|2.025"),
    "height": ("Height", "hgt|ht|height cm|height m|height ft|height feet|height ft in|2.027"),
    "height_inches": ("Height, inches", "height in|hgt in|ht in"),
    "weight": ("Weight", "wgt|wt|weight kg|weight lb|weight lbs|weight pounds|2.029"),
    "hair": ("Hair", "hair color|hair colour|hai|2.032"),
    "eyes": ("Eyes", "eye|eye color|eye colour|eyes color|eyes colour|2.031"),
    "charges": (
        "Charges",
        "charge|charge description|charge desc|offense|offence|offenses|offences|"
        "offense description|offence description",
    ),
    "marks": ("Scars, marks and tattoos", "smt|scars marks tattoos|tattoos|tattoo|scars|scar"),
    "marks_checked": ("The list of marks is complete", "marks complete"),
    "photo": (
        "Photo's file name",
        "photos|photo file|photo filename|photo path|image|image file|image path|mugshot|"
        "mugshot file|picture|file name|file",
    ),
}
LABELS = {field: label for field, (label, _) in _FIELDS.items()}
# These gather every column that is given to them.
MANY = ("charges", "marks", "photo")

_RANKED = {
    folded(header): (rank, field)
    for field, (label, headers) in _FIELDS.items()
    for rank, header in enumerate([field, label, *headers.split("|")])
}
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|\s\d+$")


def meaning(header: str) -> tuple[int, str] | None:
    """How doubtful the match is, and the field. "DOB (mm/dd/yyyy)" and "Charge 2" count."""
    bare = _ASIDE.sub("", header).replace("#", " no")
    return _RANKED.get(folded(header)) or _RANKED.get(folded(bare))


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
