"""Setting a report as a PDF. Its text reaches Typst as JSON, so none of it is read as markup."""

import json
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from mugshots.images import placeholder


@cache
def _fonts() -> typst.Fonts:
    """Typst's own fonts cover Europe's scripts. The system's stand in for any other."""
    return typst.Fonts()


def render(report: Mapping[str, Any], images: Mapping[str, bytes], at: datetime) -> bytes:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for stem, content in {**images, "placeholder": placeholder()}.items():
            (folder / f"{stem}.jpg").write_bytes(content)
        (folder / "report.json").write_text(json.dumps(report))
        source = folder / "report.typ"
        source.write_bytes(files(__package__).joinpath(source.name).read_bytes())
        compiler = typst.Compiler(source, root=folder, font_paths=_fonts())
        pdf = compiler.compile(format="pdf", timestamp=int(at.timestamp()))
    assert isinstance(pdf, bytes)
    return pdf
