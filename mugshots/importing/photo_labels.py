"""Telling what a photo shows from the words of its name, its folders or its column."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from mugshots.core.keys import folded
from mugshots.core.photo_kinds import PhotoKind
from mugshots.importing.photo_names import stem

_TOKEN = re.compile(r"[^\W_]+")
# 412L and scar2 hold a word, whereas a camera's R0012345 and a random x9l2k do not.
_NUMBERED = re.compile(r"(\d*)([^\W\d_]+)(\d{0,2})|(\d*)([^\W\d_]{3,})(\d+)")
_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")
_NOUN = r"views?|shots?|photos?|pics?|pictures?|images?|poses?|faces?|mugs?|mugshots?"
_FRONT = re.compile(rf"(?:front|frontal|frente)(?:{_NOUN})?")
_FACES = re.compile(r"faces?|mugs|mugshots?")
# For each kind: the words that say so anywhere, and those that are also ordinary words or names.
_SIGNS = {
    kind: (re.compile(rf"(?:{sure})(?:{_NOUN})?"), re.compile(rf"(?:{likely})(?:{_NOUN})?"))
    for kind, sure, likely in (
        (
            PhotoKind.MARK,
            "tatt?oo?s?|scars?|smts?|tatuajes?|piercings?|birthmarks?",
            "marks?|tats?",
        ),
        (
            PhotoKind.PROFILE,
            "(?:left|right|side|l|r)?profiles?|perfil|profil|laterals?|oblique|sideviews?",
            "(?:left|right|l|r)?sides?|left|right|[lr][pt]?|prof|angled?|(?:three)?quarter",
        ),
        (
            PhotoKind.OTHER,
            "fingerprints?|palmprints?|signatures?|(?:full|whole)body",
            "back|rear|body",
        ),
    )
}
_FILLER = re.compile(rf"{_NOUN}|\d+|and|or|of|the|all|full|booking|bookings|file|name|path|three")


def kind_of(
    path: str, *, number: str = "", person: str = "", indexes: Collection[str] = ()
) -> PhotoKind:
    """The booking's number and the person's name say nothing of it, nor do folders in `indexes`."""
    folders = PurePosixPath(path.replace("\\", "/")).parts[:-1]

    def telling(text: str) -> list[str]:
        return _without_name(_without(_words(text), _words(number)), _words(person))

    found, from_the_front = set[PhotoKind](), False
    # From the file outwards, so that profiles/front/1.jpg is a face.
    parts = [stem(path), *(folder for folder in reversed(folders) if folder not in indexes)]
    for place, words in enumerate(map(telling, parts)):
        said = _of_heading(words) if place else _kinds(words)
        found |= said - {PhotoKind.PROFILE} if from_the_front else said
        from_the_front |= any(map(_FRONT.fullmatch, words))
    return _gravest(found)


def kind_of_whole(folder: str) -> PhotoKind | None:
    """For the folder that is given to an import, if it is called "side" or the like and no more."""
    return kind_called(folder) if _is_plain(_words(folder)) else None


def kind_called(word: str) -> PhotoKind | None:
    """From a column's header, or a row's word for the view. None leaves it to the file's name."""
    if word.strip().lower() == PhotoKind.OTHER:
        return PhotoKind.OTHER
    words = _words(word)
    if any(map(_FRONT.fullmatch, words)) and not _kinds(words):
        return PhotoKind.FACE
    return _gravest(found) if (found := _of_heading(words)) else None


def alphabet(paths: Iterable[str]) -> set[str]:
    """Folders that file people by initial, among which L and R are not sides."""
    folders = {part for path in paths for part in path.split("/")[:-1]}
    letters = {folder for folder in folders if len(folder) == 1 and folder.isalpha()}
    return letters if {letter.upper() for letter in letters} - set("FLRPST") else set()


def _of_heading(words: list[str]) -> set[PhotoKind]:
    """“Front and side” may hold either, and “East Side Jail” is no side view."""
    if any(map(_FRONT.fullmatch, words)) or ("and" in words and any(map(_FACES.fullmatch, words))):
        return set()
    return _kinds(words, sure_only=not _is_plain(words))


def _is_plain(words: list[str]) -> bool:
    return all(_FILLER.fullmatch(word) or _kinds([word]) for word in words)


def _kinds(words: list[str], *, sure_only: bool = False) -> set[PhotoKind]:
    return {
        kind
        for kind, (sure, likely) in _SIGNS.items()
        for word in words
        if sure.fullmatch(word) or (not sure_only and likely.fullmatch(word))
    }


def _gravest(kinds: Collection[PhotoKind]) -> PhotoKind:
    """A tattoo on the left arm is no profile."""
    return next((kind for kind in _SIGNS if kind in kinds), PhotoKind.FACE)


def _words(text: str) -> list[str]:
    words: list[str] = []
    for token in _TOKEN.findall(_HUMP.sub(" ", unicodedata.normalize("NFC", text))):
        parts = _NUMBERED.fullmatch(token)
        words += map(folded, filter(None, parts.groups()) if parts else [token])
    return words


def _without(words: list[str], run: list[str]) -> list[str]:
    """Leaves a gap, so that the words on either side do not become neighbours."""
    bare, wanted = ([word.lstrip("0") for word in some] for some in (words, run))
    for start in range(len(words)) if run else ():
        if bare[start : start + len(run)] == wanted:
            return [*words[:start], "0", *words[start + len(run) :]]
    return words


def _without_name(words: list[str], name: list[str]) -> list[str]:
    """Each part of the name accounts for one word: itself, or its initial beside another part."""
    rest = list(words)
    written = [part for part in name if len(part) > 1 and part in words]
    for part in written:
        if part in rest:
            rest[rest.index(part)] = ""
    for part in name:
        if part not in written:
            for at, word in enumerate(rest):
                if word == part[:1] and "" in rest[max(at - 1, 0) : at + 2]:
                    rest[at] = ""
                    break
    return [word for word in rest if word]
