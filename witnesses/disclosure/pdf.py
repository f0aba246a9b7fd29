"""Setting a report as a PDF. Its text reaches Typst as JSON, so none of it is read as markup."""

import json
import subprocess
import sys
from collections.abc import Mapping
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mugshots.images import placeholder

# In its own process: Typst would keep earlier reports cached, photos and all, in some 800 MB.
# Its own fonts cover Europe's scripts, and the system's stand in for any other.
_COMPILE = (
    "import sys, typst; typst.compile('report.typ', 'report.pdf', timestamp=int(sys.argv[1]))"
)


def render(report: Mapping[str, Any], images: Mapping[str, bytes], at: datetime) -> bytes:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for stem, content in {**images, "placeholder": placeholder()}.items():
            (folder / f"{stem}.jpg").write_bytes(content)
        (folder / "report.json").write_text(json.dumps(report))
        source = folder / "report.typ"
        source.write_bytes(files(__package__).joinpath(source.name).read_bytes())
        command = [sys.executable, "-c", _COMPILE, str(int(at.timestamp()))]
        # Captured, because an error may quote the report, and logs hold no names.
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return (folder / "report.pdf").read_bytes()
