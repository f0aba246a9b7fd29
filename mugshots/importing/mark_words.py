"""Scars, marks and tattoos from our own "kind, place, description" lines, NCIC codes or words."""

import re

from mugshots.core.limits import MARK_LENGTH
from mugshots.core.marks import KINDS, PLACES, split_mark_line
from mugshots.events.records import Mark
from mugshots.importing.codes import codes, says_nothing

_KIND_WORDS = codes(
    "scar|scars|sc, tattoo|tattoos|tat|tats|tatt|tatoo|tatoos, "
    "mark|marks|nm|mole|birthmark|disc|prcd|piercing|piercings"
)
# "elsewhere" gathers the parts of the body that are in none of our places, or in several.
_PLACE_WORDS = codes(
    "face|cheek|cheeks|chk|chin|lip|nose|forehead|fhd|eye|eyebrow|jaw|temple, head|scalp|ear|ears, "
    "neck|throat, chest|breast|brst, abdomen|abdom|stomach|belly, back, "
    "arm|arms|forearm|forearms|farm|elbow|elb|wrist|wrists|wrs|shoulder|shoulders|shld|bicep, "
    "hand|hands|hnd|finger|fingers|fgr|thumb|knuckles|palm, "
    "leg|legs|thigh|thighs|thgh|knee|knees|calf|calves|shin|ankle|ankles|ankl, foot|feet|ft|toe, "
    "elsewhere|hip|hips|torso|trunk|body|flbody|rib|ribs|ribcage|flank|waist|pelvis|groin|"
    "buttock|buttocks|buttk|butt|collarbone|armpit|spine"
)
_SIDES = {
    *("l", "r", "ul", "ur", "lf", "rf", "ll", "lr", "lt", "rt", "left", "right", "both"),
    *("upper", "lower", "inner", "outer", "front", "full"),
}
_LEADING = {"on", "over", "under", "above", "below", "behind", "across", "around", "near", "to"}
_TOKEN = re.compile(r"[a-z]+|\d+|[^\w\s]")

_KIND = rf"(?:{'|'.join(_KIND_WORDS)}|smts?|markings?)\b"
_NOT = r"(?:no|n|none|not|nothing|nil|neg|negative|false|denies|denied|without|n/a|unknown)\b"
_FILLER = (
    r"(?:visible|vis|known|noted|observed|seen|reported|recorded|listed|found|apparent|obvious|"
    r"noticeable|identifying|identifiable|distinguishing|distinctive|present|stated|claimed|"
    r"documented|checked|any|other|or|nor|and|has|on file|on record|at this time|at booking)\b"
)
# A whole clause that says there are none. "No regrets" on an arm is not one.
_DENIAL = re.compile(
    rf"(?:^|[,.]|\bbut\b)[\s(]*(?:(?:subject|inmate|has)\s+)*"
    rf"(?:{_NOT}(?:[\s,/&]*(?:{_NOT}|{_FILLER}|{_KIND}))*"
    rf"|{_NOT}(?:\s+(?:{_FILLER}|{_KIND}))+\s+on\b[^,.]*"
    rf"|(?:(?:{_KIND}|and\b|or\b)[\s,/&]*)+[:=-]?\s*{_NOT}(?:\s+{_FILLER})*)"
    r"[\s)]*(?=$|[,.]|\bbut\b|\bexcept\b)",
    re.IGNORECASE,
)


def marks(text: str, header: str) -> list[Mark]:
    found = []
    for line in filter(None, map(str.strip, text.splitlines())):
        kind, place, description = split_mark_line(line)
        if kind in KINDS and place in ("", *PLACES):
            found.append(Mark(kind=kind, place=place, description=description))
            continue
        for part in map(str.strip, line.split(";")):
            said = _DENIAL.sub("", part[:MARK_LENGTH]).strip(" ,.")
            if says_nothing(said):
                continue
            # One cell may run several together, and each could then be anywhere.
            kinds = kinds_in(said) or (kinds_in(header) if len(kinds_in(header)) == 1 else ["mark"])
            place = place_in(said) if len(kinds) == 1 else ""
            found += [Mark(kind=kind, place=place, description=part) for kind in kinds]
    return found


def kinds_in(text: str) -> list[str]:
    words = re.findall(r"[a-z]+", text.lower())
    return sorted({_KIND_WORDS[word] for word in words if word in _KIND_WORDS})


def place_in(text: str) -> str:
    """Empty unless exactly one place is named, since a wrong place would mislead a filter.

    A part of the body may also be what a tattoo shows, as in "wolf head" or "hand of God".
    """
    tokens = ["", *_TOKEN.findall(text.lower()), ""]
    places = set()
    for at, word in enumerate(tokens):
        if word in _PLACE_WORDS and _is_a_place(tokens[:at], tokens[at + 1]):
            places.add(_PLACE_WORDS[word])
    return places.pop() if len(places) == 1 and places <= set(PLACES) else ""


def _is_a_place(earlier: list[str], after: str) -> bool:
    before = next(word for word in reversed(earlier) if word not in ("the", "his", "her"))
    if before in _SIDES or before in _LEADING or before in _KIND_WORDS:
        return True
    if before == "of":
        # "Side of the neck", but not "tattoo of the eye".
        return bool({"side", "top", "base", "middle", *_SIDES, *_PLACE_WORDS} & set(earlier[-3:]))
    return _ends_a_phrase(before) and _ends_a_phrase(after)


def _ends_a_phrase(token: str) -> bool:
    return not token.isalnum() or any(
        token in words for words in (("and", "or"), _SIDES, _KIND_WORDS, _PLACE_WORDS)
    )
