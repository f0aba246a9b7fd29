"""Finding a person's names and numbers in text, for expungement and for redacted packs.

Both sides are reduced to plain letters and digits, so case, accents, punctuation and the way that
a number is written make no difference. A match must begin and end with a word of the text.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

# A start and an end in the text.
Span = tuple[int, int]

# Names that are also everyday words, such as Long, Brown and Will.
ORDINARY = frozenset(files(__package__).joinpath("ordinary_words.txt").read_text().split())
_TITLES = frozenset(["mr", "mrs", "ms", "miss", "dr", "sr", "sra", "srta", "senor", "senora"])
GENERATIONS = frozenset(["jr", "sr", "ii", "iii", "iv"])
_SUFFIXES = GENERATIONS | {"nmn", "nmi", "aka", "fnu", "lnu"}
_PARTICLES = frozenset(
    "de del la las los el da das dos di du van von der den bin ibn st mc of the and".split()  # noqa: SIM905
)
# Letters that Unicode does not treat as a plain letter with an accent.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("ʻʼʹʽ", "'")
)
# Scripts in which a name runs into the words around it.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
_PHONE = re.compile(r"\+?\(?\d(?:(?:\)?[\s\u2010-\u2015-]{0,3}\(?|\.)\d){6,}")
# The end of a phone number stays the same with or without its area and country codes.
_PHONE_ENDING = 7
# A shorter number is too often a count, an age or a day.
_SHORTEST_NUMBER = 3
# From this length a name is found however it is broken up: DELACRUZ in "de la Cruz".
_DISTINCT = 5
_LONGEST_GAP = 3
_MOST_WORDS = 12


class NameMatcher:
    def __init__(
        self, *, names: Iterable[str] = (), phrases: Iterable[str] = (), phones: Iterable[str] = ()
    ) -> None:
        """Any part of a name matches. A phrase, such as a booking number, matches only whole."""
        wanted = [*(part for name in names for part in parts(name)), *phrases]
        # For each term, the places within it at which the text may have a space or punctuation.
        self._terms: dict[str, set[int]] = {}
        for text in (*wanted, *(each.lstrip("0") for each in wanted)):
            if _identifies(term := plain(text)):
                self._terms.setdefault(term, set()).update(_Letters.of(text).breaks)
        self._phones = {ending for phone in phones for ending in _endings(phone)}

    def find(self, text: str, *, spare_ordinary: bool = False) -> list[Span]:
        """In order, with neighbours joined: a full name is one span.

        `spare_ordinary` passes over an everyday word in small letters, so that a Mr Long does not
        cost the record "a long nose".
        """
        if not self.may_be_in(text):
            return []
        spans = joined(text, [*self._term_spans(text), *self._phone_spans(text)])
        return [span for span in spans if not (spare_ordinary and _is_ordinary(text, span))]

    def may_be_in(self, text: str) -> bool:
        """A quick test that never misses."""
        letters = plain(text)
        return any(each in letters for each in (*self._terms, *self._phones))

    def _term_spans(self, text: str) -> Iterator[Span]:
        letters = _Letters.of(text)
        for term, breaks in self._terms.items():
            # "Wilsons" is a possessive without its apostrophe, and 00412 is number 412.
            pattern = "0*" * term[0].isdigit() + f"({term})" + "s?" * (len(term) >= _DISTINCT)
            for found in re.finditer(f"(?=({pattern}))", letters.text):
                for end in {found.end(1), found.end(2)}:
                    gaps = {at - found.start(2) for at in letters.gaps(found.start(1), end)}
                    allowed = gaps <= breaks or len(term) >= _DISTINCT
                    # In "Wilson's", the name ends at the apostrophe.
                    if allowed and len(term) not in gaps and letters.is_whole(found.start(1), end):
                        yield letters.spans[found.start(1)][0], letters.spans[end - 1][1]

    def _phone_spans(self, text: str) -> Iterator[Span]:
        for found in _PHONE.finditer(text):
            if any(ending in plain(found[0]) for ending in self._phones):
                yield found.span()


def full_name(surname: str, given_names: str) -> str:
    return ", ".join(filter(None, [surname, given_names]))


def plain(text: str) -> str:
    """Its letters and digits alone, in small letters and without accents."""
    return text.translate(_PLAIN_CHARACTERS)


def words(text: str) -> list[str]:
    """Each one plain."""
    letters = _Letters.of(text)
    breaks = sorted(letters.breaks)
    return [letters.text[start:end] for start, end in pairwise(breaks)]


def parts(name: str) -> list[str]:
    """The ways in which a name is shortened: Garcia Lopez gives Garcia, Lopez and itself."""
    split = [
        piece
        for word in re.split(r"[\s,/()]+", name)
        for piece in ([word] if re.search(r"\d", word) else re.split(r"[\u2010-\u2015.-]", word))
        if plain(piece)
    ][:_MOST_WORDS]
    split = [word for word in split if plain(word) not in _TITLES | _SUFFIXES] or split
    found = [name] * bool(split)
    for last, word in enumerate(split):
        if plain(word) not in _PARTICLES or last == len(split) - 1:
            found += [" ".join(split[first : last + 1]) for first in range(last + 1)]
            found += re.findall(r"^\w['’`]([^\W\d]{3,})$", word)
        if 3 <= len(word) <= 4 and _is_unspaced(word[0]):
            # A surname and a given name of two characters, written as one word.
            found += [word[:-2], word[-2:]]
    return [part for part in dict.fromkeys(found) if _identifies(plain(part))]


def phones_in(text: str) -> list[str]:
    return _PHONE.findall(text)


def joined(text: str, spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap or stand side by side made one."""
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and text[found[-1][1] : start] in ("", " ", "-"):
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return found


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        bare = unicodedata.normalize("NFKD", chr(code)).casefold().translate(_PLAIN)
        self[code] = "".join(str(unicodedata.decimal(c, c)) for c in bare if c.isalnum())
        return self[code]


_PLAIN_CHARACTERS = _PlainCharacters()


@dataclass(frozen=True)
class _Letters:
    """A text made plain, with the way back to it."""

    text: str
    # Where in the original each letter stands.
    spans: list[Span]
    # The places in `text` at which a word begins or ends.
    breaks: set[int]

    @classmethod
    def of(cls, original: str) -> "_Letters":
        spans: list[Span] = []
        breaks, previous = {0}, ""
        for place, character in enumerate(original):
            if letters := plain(character):
                if not previous or _word_ends(previous, character):
                    breaks.add(len(spans))
                spans += [(place, place + 1)] * len(letters)
                previous = character
            elif previous and unicodedata.category(character) in ("Mn", "Mc", "Cf"):
                # A separate accent, or a character that does not print, belongs to its letter.
                spans[-1] = spans[-1][0], place + 1
            else:
                previous = ""
        return cls(plain(original), spans, breaks | {len(spans)})

    def gaps(self, start: int, end: int) -> list[int]:
        return [at for at in range(start + 1, end) if self._gap_before(at) > 0]

    def is_whole(self, start: int, end: int) -> bool:
        close = all(self._gap_before(at) <= _LONGEST_GAP for at in range(start + 1, end))
        return close and {start, end} <= self.breaks

    def _gap_before(self, at: int) -> int:
        return self.spans[at][0] - self.spans[at - 1][1]


def _word_ends(before: str, after: str) -> bool:
    """Without a space between them, as in JohnWilson and wilson84."""
    return (
        before.isdigit() != after.isdigit()
        or (before.islower() and after.isupper())
        or _is_unspaced(before)
        or _is_unspaced(after)
    )


@cache
def _is_unspaced(character: str) -> bool:
    return unicodedata.name(character, "").startswith(_UNSPACED)


def _identifies(term: str) -> bool:
    """An initial does not."""
    if term.isdigit():
        return len(term) >= _SHORTEST_NUMBER
    return len(term) > 1 or any(map(_is_unspaced, term))


def _endings(phone: str) -> Iterator[str]:
    """More than one where an extension or a second number follows with only a space between."""
    digits, groups = "", re.findall(r"\d+", phone)
    for count, group in enumerate(groups, start=1):
        digits += plain(group)
        if len(digits) >= _PHONE_ENDING and (len(group) >= 4 or count == len(groups)):
            yield digits[-_PHONE_ENDING:]


def _is_ordinary(text: str, span: Span) -> bool:
    word, before = text[slice(*span)], words(text[max(0, span[0] - 12) : span[0]])
    everyday = {plain(word), plain(word).removesuffix("s")} & ORDINARY
    return bool(everyday) and word.islower() and not _TITLES.intersection(before[-1:])
