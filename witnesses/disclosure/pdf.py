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
source, timestamp = sys.argv[1].encode(), int(sys.argv[2])
sys.stdout.buffer.write(typst.compile(source, root="/dev", timestamp=timestamp))
"""
# The report and its photos are one file with no name, on standard input, so that a process that
# is killed leaves nothing behind. These stand in for Typst's functions that read named files.
_READING = """
#let input = read("/stdin", encoding: none)
#let index = json(input.slice({start}))
#let json(name) = std.json(input.slice(..index.at(name)))
#let image(name, ..options) = std.image(input.slice(..index.at(name)), ..options)
"""


def render(report: Mapping[str, Any], images: Mapping[str, bytes], at: datetime) -> bytes:
    contents = {
        f"{name}.jpg": each for name, each in {**images, "placeholder": placeholder()}.items()
    }
    contents["report.json"] = json.dumps(report).encode()
    with TemporaryFile() as file:
        index = {
            name: (file.tell(), file.tell() + file.write(each)) for name, each in contents.items()
        }
        source = _READING.format(start=file.tell())
        source += files(__package__).joinpath("report.typ").read_text("utf-8")
        file.write(json.dumps(index).encode())
        file.seek(0)
        command = [sys.executable, "-c", _COMPILE, source, str(int(at.timestamp()))]
        # Errors are captured too, because one may quote the report, and logs hold no names.
        return subprocess.run(command, stdin=file, check=True, capture_output=True).stdout
