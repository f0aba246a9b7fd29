"""One number names Mugbook's own instructions and the department's wording that went with them.

It is 100 times the number of the wording, plus the version of Mugbook's: 2 alone, or 102, 202…
"""

_BASE = 100
# A version is stored as a small integer.
MOST_WORDINGS = 300


def joined(wording: int, standard: int) -> int:
    return wording * _BASE + standard


def parts(version: int) -> tuple[int, int]:
    """The number of the department's wording, or 0 for none, and the version of Mugbook's."""
    return divmod(version, _BASE)


def in_words(version: int) -> str:
    wording, standard = parts(version)
    own = f", with the department’s wording {wording}" if wording else ""
    return f"version {standard}{own}"
