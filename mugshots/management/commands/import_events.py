from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.management.base import CommandParser

from accounts.acts import Act
from accounts.queries import department_named
from mugshots.importing.staging import Folder
from mugshots.management.reading import ReadingCommand
from mugshots.operations.imports.exported_events import import_events
from mugshots.operations.imports.runs import Run


class Command(ReadingCommand):
    help = "Bring another department's exported events, and so its gallery, into this one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--department", required=True)
        parser.add_argument("--photos", type=Path, metavar="DIR_OR_ZIP")

    def read(self, **given: Any) -> None:
        department = department_named(given["department"])
        run = Run(Act.by_system(department), Folder.of(department.id, uuid4()))
        import_events(run, given["file"], given["photos"])
        self.report_import(run.counts, run.folder)
