"""Reading and writing a study folder: features.csv, codings.csv, searches.csv and the rest."""

import csv
import re
import shutil
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from operator import attrgetter
from pathlib import Path
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches, full_descriptions
from analytics.core.named_columns import BadFile, NamedColumns, quoted
from analytics.core.studies import roster_files
from analytics.core.studies.study import Study
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.scale import BLANK, HIGHEST, LEVELS, LOWEST, MAX_FEATURES, Scale
from mugshots.importing.tables import BLANKS
from retrieval.core.records import UNKNOWN_RATER, Codings

MAX_KEY = 64
MAX_TEXT = 200
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png")

_FILES = ("features.csv", "codings.csv", "searches.csv")
_FEATURE_COLUMNS = ("key", "label", "low", "high")
_OPTIONAL_FEATURE_COLUMNS = ("question", "group", "changeable", "salient", "usual_level")
_PHRASE_COLUMNS = ("key", "low", "high")
_CODING_COLUMNS = ("photo", "rater")
_SEARCH_COLUMNS = ("search", "target", "split")
_DEFAULTS = {(each.key, each.low, each.high): each for each in DEFAULT_CATALOGUE}
_YES_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False, "": False}
_CELL_OF_LEVEL = {BLANK: ""} | {level: str(level) for level in LEVELS}
_SPELLED_LEVEL = re.compile(rf"0*([{LOWEST}-{HIGHEST}])(?:,00?|\.0+)?(?:[eE]\+?0+)?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def read_study(path: Path) -> Study:
    """The study in a folder, or a BadFile that says what to mend."""
    if not path.is_dir():
        raise BadFile(f"{path} is not a folder. Give the folder that holds features.csv.")
    for name in _FILES:
        if not (path / name).exists():
            raise BadFile(f"{path} has no {name}. A study needs {', '.join(_FILES)}.")
    scales = _read_scales(path / "features.csv")
    if (path / "phrases.csv").exists():
        scales = with_phrases(scales, path / "phrases.csv")
    keys = [scale.key for scale in scales]
    codings, coded, rater_names = _read_codings(path / "codings.csv", keys)
    files = _find_photos(path / "photos")
    photo_names = (*coded, *(name for name in files if name not in coded))
    if not photo_names:
        raise BadFile("codings.csv has no rows, so the gallery is empty. Add a row per photo.")
    searches, is_test = _read_searches(path / "searches.csv", keys, photo_names)
    searches = roster_files.with_facts(path, searches, list(is_test))
    held_out = np.fromiter(is_test.values(), dtype=np.bool_)
    return Study(
        scales=scales,
        photo_names=photo_names,
        photo_files=files,
        rater_names=rater_names,
        photos=roster_files.read_roster(path, photo_names),
        codings=codings,
        train=searches[~held_out],
        test=searches[held_out],
        train_names=tuple(name for name, test in is_test.items() if not test),
        test_names=tuple(name for name, test in is_test.items() if test),
    )


class _Levels(dict[str, int]):
    """Cell text to level. Each spelling is parsed once, because a gallery has 10^8 cells."""

    def __missing__(self, cell: str) -> int:
        if cell.casefold() in BLANKS:
            return self.setdefault(cell, BLANK)
        if match := _SPELLED_LEVEL.fullmatch(cell):
            return self.setdefault(cell, int(match[1]))
        raise KeyError(cell)

    def of_row(self, table: NamedColumns, keys: list[str], cells: list[str]) -> bytes:
        try:
            return bytes(map(self.__getitem__, cells))
        except KeyError as error:
            cell = error.args[0]
            table.refuse(
                f"{quoted(cell)} is not on the scale. Use a whole number from {LOWEST} to "
                f"{HIGHEST}, or leave the cell empty.",
                keys[cells.index(cell)],
            )


def _text(table: NamedColumns, column: str, text: str, *, needed: bool = True) -> str:
    limit = MAX_KEY if column == "key" else MAX_TEXT
    if needed and not text:
        table.refuse("the cell is empty. Fill it in.", column)
    if len(text) > limit:
        table.refuse(f"{quoted(text)} is over {limit} characters. Shorten it.", column)
    if _CONTROL.search(text):
        table.refuse(f"{quoted(text)} holds a line break or control character. Remove it.", column)
    return text


def _yes(table: NamedColumns, column: str, cell: str) -> bool:
    answer = _YES_NO.get(cell.casefold())
    if answer is None:
        table.refuse(f"{quoted(cell)} is unclear. Use yes or no.", column)
    return answer


def _usual_level(table: NamedColumns, cell: str) -> float | None:
    if not cell:
        return None
    with suppress(ValueError):
        if LOWEST <= (level := float(cell.replace(",", "."))) <= HIGHEST:
            return level
    table.refuse(
        f"{quoted(cell)} is not on the scale. Use a number from {LOWEST} to {HIGHEST}.",
        "usual_level",
    )


def _read_scales(path: Path) -> tuple[Scale, ...]:
    table = NamedColumns(path, _FEATURE_COLUMNS, _OPTIONAL_FEATURE_COLUMNS)
    scales: dict[str, Scale] = {}
    for key, label, low, high, question, group, changeable, salient, usual in table:
        key = _text(table, "key", key)
        if key.casefold() in scales:
            table.refuse(f"{quoted(key)} appears twice. Give each feature its own key.", "key")
        if key.casefold() in _CODING_COLUMNS + _SEARCH_COLUMNS:
            table.refuse(f"{quoted(key)} names another column. Choose a different key.", "key")
        if len(scales) == MAX_FEATURES:
            table.refuse(f"a study holds at most {MAX_FEATURES} features. Remove some.")
        scales[key.casefold()] = Scale(
            key=key,
            label=_text(table, "label", " ".join(label.split())),
            low=_text(table, "low", " ".join(low.split())),
            high=_text(table, "high", " ".join(high.split())),
            question=_text(table, "question", " ".join(question.split()), needed=False),
            group=_text(table, "group", group, needed=False),
            changeable=_yes(table, "changeable", changeable),
            salient=_yes(table, "salient", salient),
            usual_level=_usual_level(table, usual),
        )
    if not scales:
        raise BadFile("features.csv lists no features. Add a row per feature.")
    return tuple(_with_defaults(scale, scales) for scale in scales.values())


def _with_defaults(scale: Scale, keys: Container[str]) -> Scale:
    """A feature of the default catalogue keeps what features.csv has no column for."""
    known = _DEFAULTS.get((scale.key, scale.low, scale.high))
    if known is None:
        return scale
    senseless = tuple(each for each in known.senseless_when if each.feature in keys)
    return scale.model_copy(update={"points": known.points, "senseless_when": senseless})


def with_phrases(scales: Sequence[Scale], path: Path) -> tuple[Scale, ...]:
    """A row may leave one end empty, so that the two ends need not have as many phrases."""
    table = NamedColumns(path, _PHRASE_COLUMNS)
    ends: dict[str, tuple[list[str], list[str]]] = {
        each.key.casefold(): ([], []) for each in scales
    }
    for key, *cells in table:
        if key.casefold() not in ends:
            table.refuse(f"{quoted(key)} is not a feature. Use a key from features.csv.", "key")
        for column, cell, end in zip(("low", "high"), cells, ends[key.casefold()], strict=True):
            phrase = _text(table, column, " ".join(cell.split()), needed=False)
            if phrase and phrase not in end:
                end.append(phrase)
    for key, (low, high) in ends.items():
        if bool(low) != bool(high):
            raise BadFile(f"phrases.csv describes one end of {quoted(key)}. Add the other.")
    return tuple(
        scale.model_copy(update={"low_phrases": tuple(low), "high_phrases": tuple(high)})
        for scale, (low, high) in zip(scales, ends.values(), strict=True)
    )


def _read_codings(path: Path, keys: list[str]) -> tuple[Codings, dict[str, int], tuple[str, ...]]:
    """The codings, the row of each coded photo by name, and the raters' names."""
    table, levels = NamedColumns(path, (*_CODING_COLUMNS, *keys)), _Levels()
    photos: dict[str, int] = {}
    raters: dict[str, tuple[int, str]] = {"": (UNKNOWN_RATER, "")}
    photo, rater, values = [], [], bytearray()
    for row in table:
        name = _text(table, "photo", row[0])
        if "/" in name or "\\" in name or name.startswith("."):
            table.refuse(
                f"{quoted(name)} looks like a path. Give the photo's name alone, such as p0001.",
                "photo",
            )
        who = _text(table, "rater", row[1], needed=False)
        photo.append(photos.setdefault(name, len(photos)))
        # "AL" and "Al" are one rater, under the first spelling.
        number, _ = raters.setdefault(normalize("NFKC", who).casefold(), (len(raters) - 1, who))
        rater.append(number)
        values += levels.of_row(table, keys, row[2:])
    codings = Codings(
        photo=np.array(photo, dtype=np.int64),
        rater=np.array(rater, dtype=np.int64),
        values=_matrix(values, keys),
    )
    return codings, photos, tuple(name for _, name in raters.values() if name)


def _read_searches(
    path: Path, keys: list[str], photo_names: Sequence[str]
) -> tuple[Searches, dict[str, bool]]:
    """All the searches, and by name whether each is a test search."""
    table, levels = NamedColumns(path, (*_SEARCH_COLUMNS, *keys)), _Levels()
    rows = {name: row for row, name in enumerate(photo_names)}
    is_test: dict[str, bool] = {}
    targets, answers = [], bytearray()
    for row in table:
        name, target = _text(table, "search", row[0]), _text(table, "target", row[1])
        split = row[2].casefold()
        if name in is_test:
            table.refuse(f"{quoted(name)} appears twice. Give each search its own name.", "search")
        if target not in rows:
            table.refuse(
                f"{quoted(target)} is not a photo of this study. Use one that has a row in "
                "codings.csv or a file in photos/.",
                "target",
            )
        if split not in ("train", "test"):
            table.refuse(f"{quoted(row[2])} is not a split. Use train or test.", "split")
        given = levels.of_row(table, keys, row[3:])
        if not any(given):
            table.refuse(f"search {quoted(name)} has no answers. Add one, or remove the row.")
        is_test[name] = split == "test"
        targets.append(rows[target])
        answers += given
    return full_descriptions(np.array(targets, dtype=np.int64), _matrix(answers, keys)), is_test


def _matrix(values: bytearray, keys: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer(values, dtype=np.uint8).reshape(-1, len(keys))


def _find_photos(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for file in sorted(folder.iterdir()) if folder.is_dir() else []:
        if file.suffix.lower() not in PHOTO_SUFFIXES or file.name.startswith("."):
            continue
        name = normalize("NFC", file.stem)  # macOS keeps accents apart from their letters
        if files.setdefault(name, file) != file:
            raise BadFile(
                f"photos/ holds both {files[name].name} and {file.name}. Keep one of them."
            )
    return files


def write_study(study: Study, path: Path) -> None:
    """Write a folder that `read_study` reads back. `path` must be new or empty."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise BadFile(f"{path} is already in use. Give a new or empty folder.")
    path.mkdir(parents=True, exist_ok=True)
    keys = [scale.key for scale in study.scales]
    names, codings = study.photo_names, study.codings
    raters = dict(enumerate(study.rater_names)) | {UNKNOWN_RATER: ""}
    columns = _FEATURE_COLUMNS + _OPTIONAL_FEATURE_COLUMNS
    scales = map(attrgetter(*columns), study.scales)
    _write_csv(path / "features.csv", columns, (map(_cell, row) for row in scales))
    phrases = [
        (scale.key, *pair)
        for scale in study.scales
        if scale.read_from_photos
        for pair in zip_longest(scale.low_phrases, scale.high_phrases, fillvalue="")
    ]
    if phrases:
        _write_csv(path / "phrases.csv", _PHRASE_COLUMNS, phrases)
    _write_csv(
        path / "codings.csv",
        (*_CODING_COLUMNS, *keys),
        (
            (names[photo], raters[rater], *_cells(values))
            for photo, rater, values in zip(
                codings.photo, codings.rater, codings.values, strict=True
            )
        ),
    )
    splits = (("train", study.train_names, study.train), ("test", study.test_names, study.test))
    _write_csv(
        path / "searches.csv",
        (*_SEARCH_COLUMNS, *keys),
        (
            (name, names[target], split, *_cells(answers))
            for split, titles, searches in splits
            for name, target, answers in zip(titles, searches.target, searches.answers, strict=True)
        ),
    )
    for name, header, rows in roster_files.tables(study):
        _write_csv(path / name, header, rows)
    for name, file in study.photo_files.items():
        (path / "photos").mkdir(exist_ok=True)
        shutil.copyfile(file, path / "photos" / (name + file.suffix))


def _cell(value: str | float | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _cells(values: NDArray[np.uint8]) -> Iterable[str]:
    return map(_CELL_OF_LEVEL.__getitem__, values.tobytes())


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(chain([header], rows))
