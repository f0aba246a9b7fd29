from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from studies.core.paper.tables import compare_with_paper
from web.commands import MugbookCommand, whole_number


class Command(MugbookCommand):
    help = "Print the paper's Tables 1 and 2 beside simulated ones, and draw the tolerance plots."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("out", type=Path, help="a folder for the plots")
        parser.add_argument("--seed", type=whole_number(0, 2**64), default=0)

    def handle(self, *, out: Path, seed: int, **_: Any) -> None:
        tables = compare_with_paper(seed=seed, out=out)
        self.report({"tables": tables}, tables)
