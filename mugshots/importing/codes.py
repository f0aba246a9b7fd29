"""Sex, race and looks as NCIC codes or words, and the words that say nothing."""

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
    "build": codes(
        "thin|thn|slim|slm|slender|slight|skinny|small|sml|light|lean|petite, "
        "medium|med|average|avg|normal|regular|proportionate, muscular|mus|musc|athletic|ath, "
        "stocky|stk|stky|husky|stout|broad, heavy|hvy|heavyset|large|lrg|lge|big|fat|overweight, "
        "obese|obs|very heavy|extra large"
    ),
    "complexion": codes(
        "ALB|albino, BLK|black, DBR|dark brown, DRK|dark|dk, FAR|fair|pale, LBR|light brown, "
        "LGT|light|lt, MBR|medium brown|med brown|brown, MED|medium, OLV|olive, RUD|ruddy, "
        "SAL|sallow, YEL|yellow"
    ),
    "facial_hair": codes(
        "none|no|n|false|clean shaven|clean|shaven|cln|no facial hair, "
        "stubble|unshaven|unshaved|scruff|five o'clock shadow, "
        "moustache|mustache|mus|must|mustache only|moustache only|fu manchu, "
        "goatee|goat|gte|van dyke|goatee and mustache|mustache and goatee|goatee/mustache|"
        "mustache/goatee|goatee and moustache|moustache and goatee, "
        "beard|brd|bearded|full beard|beard only|beard and mustache|mustache and beard|"
        "beard/mustache|mustache/beard|beard and moustache|moustache and beard, yes|y|true"
    ),
    "glasses": codes(
        "no|n|false|0|none|no glasses|contacts|contact lenses|con lenses, "
        "yes|y|true|1|glasses|eyeglasses|wears glasses|prescription"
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
    if field in ("facial_hair", "glasses") and folded(text) in CODES[field]:
        # Here "none" is an observation.
        return CODES[field][folded(text)]
    if says_nothing(text) and not (field == "race" and text.upper() == "NA"):
        return ""
    return CODES[field].get(folded(text))
