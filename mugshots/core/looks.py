"""The words in which a booking records how someone looked. NCIC's codes, where it has them.

The ranking matrix stores a word by its place, so a new word goes at the end of its list.
"""

LOOKS = {
    "hair": (
        *("BLD", "BLK", "BLN", "BLU", "BRO", "GRN", "GRY"),
        *("ONG", "PLE", "PNK", "RED", "SDY", "WHI"),
    ),
    "eyes": ("BLK", "BLU", "BRO", "GRN", "GRY", "HAZ", "MAR", "MUL", "PNK"),
    "build": ("thin", "medium", "muscular", "stocky", "heavy", "obese"),
    "complexion": (
        *("ALB", "BLK", "DBR", "DRK", "FAR", "LBR", "LGT"),
        *("MBR", "MED", "OLV", "RUD", "SAL", "YEL"),
    ),
    "facial_hair": ("none", "stubble", "moustache", "goatee", "beard", "yes"),
    "glasses": ("no", "yes"),
}
_NAMES = {
    "ALB": "albino",
    "BLD": "bald",
    "BLK": "black",
    "BLN": "blond",
    "BLU": "blue",
    "BRO": "brown",
    "DBR": "dark brown",
    "DRK": "dark",
    "FAR": "fair",
    "GRN": "green",
    "GRY": "grey",
    "HAZ": "hazel",
    "LBR": "light brown",
    "LGT": "light",
    "MAR": "maroon",
    "MBR": "medium brown",
    "MED": "medium",
    "MUL": "multicoloured",
    "OLV": "olive",
    "ONG": "orange",
    "PLE": "purple",
    "PNK": "pink",
    "RED": "red",
    "RUD": "ruddy",
    "SAL": "sallow",
    "SDY": "sandy",
    "WHI": "white",
    "YEL": "yellow",
}


def in_words(word: str) -> str:
    return _NAMES.get(word, word)


def number(field: str, word: str) -> int:
    """The word's place from 1, or 0 if it is blank or unfamiliar."""
    return LOOKS[field].index(word) + 1 if word in LOOKS[field] else 0
