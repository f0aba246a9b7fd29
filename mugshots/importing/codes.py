"""Sex, race, hair and eyes as NCIC codes or words, and the words that say nothing."""

from functools import lru_cache

from mugshots.core.keys import folded

_NOTHING = {
    *("", "na", "none", "null", "nil", "nan", "unk", "unkn", "unknown", "u", "xxx", "tbd"),
    *("notknown", "notrecorded", "notavailable", "notstated", "notapplicable", "notprovided"),
    *("notlisted", "notreported", "notspecified", "unspecified", "unavailable", "undetermined"),
    *("nodata", "missing", "nat"),
}


def codes(text: str) -> dict[str, str]:
    entries = (entry.split("|") for entry in text.split(", "))
    return {folded(word): words[0] for words in entries for word in words}


CODES = {
    "sex": codes("M|male|man, F|female|woman, X|other|non-binary|nb"),
    "hair": codes(
        "BLD|bald|bal, BLK|black, BLN|blond|blonde|blond or strawberry|strawberry, BLU|blue, "
        "BRO|brown|brn, GRN|green, GRY|gray|grey|gray or partially gray|partially gray, "
        "ONG|orange, PLE|purple, PNK|pink, RED|auburn|red or auburn|ginger, SDY|sandy, "
        "WHI|white|wht"
    ),
    "eyes": codes(
        "BLK|black, BLU|blue, BRO|brown|brn, GRN|green, GRY|gray|grey, HAZ|hazel|hzl, "
        "MAR|maroon, MUL|multicolored|multicoloured, PNK|pink"
    ),
    "race": codes(
        "W|white|wht|caucasian, B|black|blk|african american|black or african american|"
        "black/african american, A|asian|asian or pacific islander|asian/pacific islander, "
        "H|hispanic|latino|hispanic or latino|hispanic/latino, NA, O|other, "
        "I|american indian|native american|american indian or alaskan native|"
        "american indian or alaska native|american indian/alaskan native|"
        "american indian/alaska native, P|pacific islander|"
        "native hawaiian or other pacific islander"
    ),
    "marks_checked": codes("yes|y|true|1, no|n|false"),
}


@lru_cache(4096)
def says_nothing(text: str) -> bool:
    return folded(text).strip("0") in _NOTHING


@lru_cache(4096)
def code(field: str, text: str) -> str | None:
    """None for an unfamiliar value. "NA" is a race code, though "N/A" is not."""
    if says_nothing(text) and not (field == "race" and text.upper() == "NA"):
        return ""
    return CODES[field].get(folded(text))
