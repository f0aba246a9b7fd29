"""NCIC codes or words, whole names, and scars, marks and tattoos."""

import re
from functools import lru_cache

from mugshots.core.keys import folded
from mugshots.core.marks import KINDS, PLACES
from mugshots.events import Mark

_NOTHING = {
    *("", "na", "none", "null", "nil", "nan", "unk", "unkn", "unknown", "u", "xxx", "tbd"),
    *("notknown", "notrecorded", "notavailable", "notstated", "0", "000", "00000000"),
}


def _codes(text: str) -> dict[str, str]:
    entries = (entry.split("|") for entry in text.split(", "))
    return {folded(word): words[0] for words in entries for word in words}


CODES = {
    "sex": _codes("M|male|man, F|female|woman, X|other|non-binary|nb"),
    "hair": _codes(
        "BLD|bald|bal, BLK|black, BLN|blond|blonde|blond or strawberry|strawberry, BLU|blue, "
        "BRO|brown|brn, GRN|green, GRY|gray|grey|gray or partially gray|partially gray, "
        "ONG|orange, PLE|purple, PNK|pink, RED|auburn|red or auburn|ginger, SDY|sandy, "
        "WHI|white|wht"
    ),
    "eyes": _codes(
        "BLK|black, BLU|blue, BRO|brown|brn, GRN|green, GRY|gray|grey, HAZ|hazel|hzl, "
        "MAR|maroon, MUL|multicolored|multicoloured, PNK|pink"
    ),
    "race": _codes(
        "W|white|caucasian, B|black|african american|black or african american, "
        "A|asian|asian or pacific islander, H|hispanic|hispanic or latino, NA, O|other, "
        "I|american indian|native american|american indian or alaskan native|"
        "american indian or alaska native, P|pacific islander"
    ),
    "marks_checked": _codes("yes|y|true|1, no|n|false"),
}

_KIND_WORDS = _codes(
    "scar|scars|sc, tattoo|tattoos|tat|tatt, mark|marks|nm|mole|birthmark|disc|prcd|piercing"
)
_PLACE_WORDS = _codes(
    "face|cheek|chk|chin|lip|nose|forehead|fhd|eye|eyebrow|jaw, head|scalp|ear, neck|throat, "
    "chest|breast|brst, abdomen|abdom|stomach|belly, back, "
    "arm|forearm|farm|elbow|elb|wrist|wrs|shoulder|shld|bicep, hand|hnd|finger|fgr|thumb|knuckles, "
    "leg|thigh|thgh|knee|calf|shin|ankle|ankl, foot|ft|toe"
)
_SUFFIX = re.compile(r"(?:jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
_PARTICLES = {"de", "del", "la", "van", "von", "der", "den", "di", "da", "le", "al", "el", "st"}


@lru_cache(4096)
def says_nothing(text: str) -> bool:
    return folded(text) in _NOTHING


@lru_cache(4096)
def code(field: str, text: str) -> str | None:
    """None for an unfamiliar value. "NA" is a race code, though "N/A" is not."""
    if says_nothing(text) and not (field == "race" and text.upper() == "NA"):
        return ""
    return CODES[field].get(folded(text))


def split_name(text: str) -> tuple[str, str]:
    """The surname, then the given names. Without a comma, the surname is taken to come last."""
    parts = [part.strip() for part in text.split(",")]
    if len(parts) > 1:
        cut = 2 if len(parts) > 2 and _SUFFIX.fullmatch(parts[1]) else 1
        return " ".join(parts[:cut]), " ".join(parts[cut:]).strip()
    words = text.split()
    cut = len(words) - 1 - (len(words) > 2 and bool(_SUFFIX.fullmatch(words[-1])))
    while cut > 1 and folded(words[cut - 1]) in _PARTICLES:
        cut -= 1
    return " ".join(words[cut:]), " ".join(words[:cut])


def place_in(text: str) -> str:
    """Empty unless exactly one place is named, since a wrong place would mislead a filter."""
    places = {_PLACE_WORDS.get(word) for word in re.findall(r"[a-z]+", text.lower())} - {None}
    return str(places.pop()) if len(places) == 1 else ""


def mark_line(kind: str, place: str, description: str) -> str:
    return f"{kind}, {place}, {' '.join(description.split())}".rstrip(", ")


def marks(text: str, header: str) -> list[Mark]:
    """From our own "kind, place, description" lines, NCIC codes or plain words."""
    found = []
    for line in filter(None, map(str.strip, text.splitlines())):
        kind, place, description = [*map(str.strip, line.split(",", 2)), "", ""][:3]
        if kind in KINDS and place in ("", *PLACES):
            found.append(Mark(kind=kind, place=place, description=description))
            continue
        for part in filter(None, map(str.strip, line.split(";"))):
            # One cell may run several together, and each could then be anywhere.
            kinds = _kinds(part) or (_kinds(header) if len(_kinds(header)) == 1 else ["mark"])
            place = place_in(part) if len(kinds) == 1 else ""
            found += [Mark(kind=kind, place=place, description=part) for kind in kinds]
    return found


def _kinds(text: str) -> list[str]:
    words = re.findall(r"[a-z]+", text.lower())
    return sorted({_KIND_WORDS[word] for word in words if word in _KIND_WORDS})
