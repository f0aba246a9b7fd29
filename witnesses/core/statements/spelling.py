"""Words as they are compared, and the slips of typing that are forgiven."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from mugshots.core.names import plain

# Without its accent, each of these is another word: "the", "short", "if".
_ACCENTED = {"él", "bajó", "sí"}
# Letters that sound alike in Spanish, and the one that stands for them.
_SOUNDS = {"v": "b", "z|c(?=[ei])": "s", "qu|c(?!h)": "k", "ll": "y", "g(?=[ei])": "j", "^h": ""}
# A shorter word with letters swapped, or one missing, is too often another word.
_SWAPS_FROM, _GAPS_FROM = 4, 7


def spelt(word: str) -> str:
    """Without case, accents or apostrophes."""
    small = normalize("NFC", word).casefold()
    return small if small in _ACCENTED else plain(word)


def as_heard(word: str, language: str) -> str:
    """The same for "talll" and "tall", and for "vigote" and "bigote"."""
    if language == "es":
        for letters, sound in _SOUNDS.items():
            word = re.sub(letters, sound, word)
    return re.sub(r"(.)\1+", r"\1", word)


def mistypings(word: str) -> Iterator[str]:
    """With two letters swapped, or one left out. The first letter is seldom wrong."""
    for at in range(1, len(word)):
        if len(word) >= _SWAPS_FROM and at > 1:
            yield word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
        if len(word) >= _GAPS_FROM:
            yield word[:at] + word[at + 1 :]
