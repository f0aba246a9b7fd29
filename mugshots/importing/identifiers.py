"""Booking numbers and person IDs, and the stand-ins typed where there is none.

A stand-in is shared by strangers, so taking it for an identifier would make them one person.
"""

import re

from mugshots.core.keys import folded

_WORDS = (
    "n|no|not|non|none|null|nul|nil|nan|nat|na|nk|nr|np|u|un|unk|unkn|unkown|known|undefined|"
    "available|avail|applicable|assigned|assign|issued|provided|given|listed|found|recorded|"
    "reported|stated|specified|entered|supplied|determined|identified|verified|confirmed|set|"
    "booked|required|needed|used|to|be|yet|on|in|file|record|data|info|information|value|entry|"
    "tbd|tba|tbc|pend|pending|awaiting|progress|process|processing|new|temp|tmp|temporary|"
    "missing|blank|empty|void|invalid|error|default|dummy|placeholder|test|false|other|same|"
    "refused|declined|withheld|redacted|restricted|confidential|sealed|expunged|juvenile|juv|"
    "see|notes|above|ditto|id|sid|mni|state|booking|number|num|nbr|ref|name|div|"
    "desconocido|desconocida|ninguno|sin|numero|sn|nd|pendiente|inconnu|unbekannt"
)
# Words alone, perhaps run together.
_WORDED = rf"(?:(?:{_WORDS}|x){{1,12}}|x+)"
_STAND_IN = re.compile(rf"{_WORDED}?")
# A spreadsheet's error, a negative code, or any phrase such as "not in system".
_OTHER_STAND_IN = re.compile(r"#[a-z/0]+[!?]|-1|-9+|(?:no|not|none|unknown|pending|to be)[ _]\D*")
_FILLER = re.compile(rf"(?:\d{{2,4}}-(?=\d{{4}})|{_WORDED}\W*)?(?:0[0\W]*|9(?:\W?9){{4,}})")
# Losing a real person ID only leaves two records to be merged, so more is doubted.
_PERSON_FILLER = re.compile(
    rf"{_WORDED}?(?:0+|9{{4,}})|(\d)\1{{5,}}|0?123456789?0?|[a-z]{{2,3}}(?:0{{6,}}|9{{6,}})"
)


def number_in(text: str) -> str:
    """The identifier, or "" for words that stand in for one, such as "Not Available"."""
    if text.isalnum() and text[-1].isdigit():
        return text
    # It gains ".0" by passing through a column of decimals.
    text = text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdigit() else text
    if _STAND_IN.fullmatch(folded(text)) or _OTHER_STAND_IN.fullmatch(text.lower()):
        return ""
    return " ".join(text.split())


def is_filler(number: str) -> bool:
    """All zeros or all nines: no booking's number, unless the series really reaches it."""
    return number.endswith(("0", "9")) and bool(_FILLER.fullmatch(number.lower()))


def neighbour(filler: str) -> str:
    """The number beside it in its series."""
    return filler[:-1] + ("1" if filler.endswith("0") else "8")


def person_id_in(text: str) -> str:
    """The person ID, or "" for any stand-in."""
    found = number_in(text)
    if found[:1].isalpha() and found[-1] in "12345678":
        return found
    is_phrase = " " in found and not any(map(str.isdigit, found))
    is_stand_in = is_phrase or is_filler(found) or _PERSON_FILLER.fullmatch(folded(found))
    return "" if is_stand_in else found
