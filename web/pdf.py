"""Setting a document as a PDF. Its text reaches Typst as JSON, so none of it is read as markup."""

import json
import re
import string
import subprocess
import sys
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.template.loader import get_template
from fontTools.unicodedata import script, script_name

from accounts import customs
from accounts.customs import PaperSize
from ledger.refusals import Conflict

# In its own process: Typst would keep earlier reports cached, photos and all, in some 800 MB.
# Its own fonts cover Europe's scripts, and the system's stand in for any other. PDF/A, the form
# for archives, forbids a character with no glyph, so Typst names those instead of drawing boxes.
_COMPILE = """
import sys, typst
source, start, paper, timestamp = sys.argv[1:]
try:
    sys.stdout.buffer.write(typst.compile(
        source.encode(), root="/dev", sys_inputs={"start": start, "paper": paper},
        timestamp=int(timestamp), pdf_standards="a-2b",
    ))
except typst.TypstError as error:
    sys.stdout.buffer.write(error.diagnostic.encode())
"""
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_PAPERS: dict[str, str] = {PaperSize.A4: "a4", PaperSize.LETTER: "us-letter"}
_NOT_SCRIPTS = {"Zyyy", "Zinh", "Zzzz"}
_FONTS = {
    **dict.fromkeys(("Hani", "Hang", "Hira", "Kana", "Bopo"), "Noto Sans CJK"),
    **dict.fromkeys(("Latn", "Grek", "Cyrl"), "Noto Sans"),
}


def render(
    templates: str | Sequence[str],
    report: Mapping[str, Any],
    images: Mapping[str, bytes],
    at: datetime,
) -> bytes:
    """`templates` are Typst files in a templates folder. They are set after `prelude.typ`.

    A symbol that no font has, such as an emoji, is printed as its code: [U+1F600].
    """
    names = [templates] if isinstance(templates, str) else templates
    source = "\n".join(
        Path(get_template(name).origin.name).read_text("utf-8")  # type: ignore[attr-defined]
        for name in ("prelude.typ", *names)
    )
    # Fonts put ornaments of their own at the codes for private use.
    report = _spelt_out(report, _PRIVATE_USE)
    result = _compile(source, report, images, at)
    # Symbols come first, since an accent with no glyph takes its letter with it.
    if symbols := [each for each in _without_glyphs(result) if script(each) in _NOT_SCRIPTS]:
        report = _spelt_out(report, re.compile("|".join(map(re.escape, symbols))))
        result = _compile(source, report, images, at)
    _refuse_missing_scripts(_without_glyphs(result))
    if not result.startswith(b"%PDF"):
        # Typst's message may quote the report, and logs hold no names.
        raise RuntimeError(f"Typst could not set {names[-1]}.")
    return result


def _compile(
    source: str, report: Mapping[str, Any], images: Mapping[str, bytes], at: datetime
) -> bytes:
    """The PDF, or Typst's errors. The input has no name on disk, so a kill leaves none behind."""
    with TemporaryFile() as file:
        spans = {
            sha256: (file.tell(), file.tell() + file.write(content))
            for sha256, content in images.items()
        }
        paper = _PAPERS[customs.current().paper_size]
        arguments = [source, str(file.tell()), paper, str(int(at.timestamp()))]
        file.write(json.dumps({**report, "images": spans}).encode())
        file.seek(0)
        command = [sys.executable, "-c", _COMPILE, *arguments]
        return subprocess.run(command, stdin=file, check=True, capture_output=True).stdout


def _without_glyphs(result: bytes) -> set[str]:
    if result.startswith(b"%PDF"):
        return set()
    quoted = "".join(_NO_GLYPH.findall(result.decode()))
    found = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), quoted)
    return set(found) - set(string.printable)


def _refuse_missing_scripts(characters: Collection[str]) -> None:
    if scripts := sorted({script(each) for each in characters} - _NOT_SCRIPTS):
        names = ", ".join(script_name(code) for code in scripts)
        fonts = (_FONTS.get(code, f"Noto Sans {script_name(code)}") for code in scripts)
        raise Conflict(
            f"This cannot be printed, because the server has no font for some of its text "
            f"({names}). Ask its operator to install {', '.join(dict.fromkeys(fonts))}. On Debian "
            "or Ubuntu, the Noto fonts are in the packages fonts-noto-core and fonts-noto-cjk."
        )


def _spelt_out(value: Any, symbols: re.Pattern[str]) -> Any:
    if isinstance(value, str):
        return symbols.sub(lambda found: f"[U+{ord(found[0]):04X}]", value)
    if isinstance(value, Mapping):
        return {key: _spelt_out(each, symbols) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_spelt_out(each, symbols) for each in value]
    return value
