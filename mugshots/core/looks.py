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
_ALSO = {"BLN": ("blonde",), "GRY": ("gray",), "RED": ("auburn",)}


def in_words(word: str) -> str:
    return _NAMES.get(word, word)


def _spellings(words: tuple[str, ...]) -> dict[str, int]:
    return {
        spelling: place
        for place, word in enumerate(words, start=1)
        for spelling in (word.lower(), in_words(word), *_ALSO.get(word, ()))
    }


# Each word's place from 1, by its spellings in lower case. Staff type hair and eyes as they like.
NUMBERS = {field: _spellings(words) for field, words in LOOKS.items()}


def number(field: str, word: str) -> int:
    """0 if the word is blank or unfamiliar."""
    return NUMBERS[field].get(word.lower(), 0)
