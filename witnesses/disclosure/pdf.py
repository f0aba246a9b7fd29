"""Setting a report as a PDF. Its text reaches Typst as JSON, so none of it is read as markup."""

import json
import subprocess
import sys
from collections.abc import Mapping
from datetime import datetime
from importlib.resources import files
from tempfile import TemporaryFile
from typing import Any

from mugshots.images import placeholder

# In its own process: Typst would keep earlier reports cached, photos and all, in some 800 MB.
# Its own fonts cover Europe's scripts, and the system's stand in for any other.
_COMPILE = """
import sys, typst
source, start, timestamp = sys.argv[1].encode(), sys.argv[2], int(sys.argv[3])
pdf = typst.compile(source, root="/dev", sys_inputs={"start": start}, timestamp=timestamp)
sys.stdout.buffer.write(pdf)
"""


def render(report: Mapping[str, Any], images: Mapping[str, bytes], at: datetime) -> bytes:
    """The photos and then the report go in one file with no name, so a kill leaves none behind."""
    source = files(__package__).joinpath("report.typ").read_text("utf-8")
    with TemporaryFile() as file:
        spans = {
            sha256: (file.tell(), file.tell() + file.write(content))
            for sha256, content in {**images, "": placeholder()}.items()
        }
        arguments = [source, str(file.tell()), str(int(at.timestamp()))]
        file.write(json.dumps({**report, "images": spans}).encode())
        file.seek(0)
        command = [sys.executable, "-c", _COMPILE, *arguments]
        # Errors are captured too, because one may quote the report, and logs hold no names.
        return subprocess.run(command, stdin=file, check=True, capture_output=True).stdout
